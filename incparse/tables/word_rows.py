"""Tables with a word a row, as reading-time corpora are kept."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from incparse.tables.stimulus import Part, Stimuli, Stimulus, problem_with
from incparse.tables.table import Row, Table, column_key
from incparse.text.abbreviations import word_set
from incparse.text.sentences import sentence_lengths

_SENTENCE_IDS = word_set(
    "sentence sent sentenceid sentid sentencenumber sentencenum sentnum sentenceindex sentenceno"
)
_STORY_IDS = word_set("story storyid textid passage paragraph article")
_TEXT_IDS = _STORY_IDS | word_set("item itemid itemnumber trial condition subject participant list")
_POSITIONS = word_set("zone position wordindex wordnumber wordnum wordposition wordpos wordno")


class _Columns(NamedTuple):
    word: int
    groups: Sequence[int]
    stories: Sequence[int]
    position: int | None
    region: int | None


def stimuli_from_word_rows(table: Table, name: str, word: int, groups: Sequence[int]) -> Stimuli:
    """Rows that agree on `groups` make one sentence.

    With no groups, a column such as sentence_id serves. Failing that, the words of each item are
    split into sentences as running text is.
    """
    keys = [column_key(column) for column in table.columns]

    def found(names: Iterable[str]) -> list[int]:
        return [index for index, key in enumerate(keys) if key in names and index != word]

    are_sentences = bool(groups or found(_SENTENCE_IDS))
    columns = _Columns(
        word,
        groups or found(_SENTENCE_IDS | _TEXT_IDS),
        found(_STORY_IDS),
        next(iter(found(_POSITIONS)), None),
        next(iter(found({"region", "regionnumber"})), None),
    )
    stimuli = _stimuli(table.rows, columns, are_sentences)
    causes = [f"a change of {table.columns[index]!r}" for index in columns.groups]
    causes += [] if are_sentences else ["closing punctuation"]
    note = f"a word a row in {table.columns[word]!r}; a sentence ends at {' or '.join(causes)}"
    return Stimuli(name, table.columns, stimuli, table.columns[word], [note])


def _stimuli(rows: Iterable[Row], columns: _Columns, are_sentences: bool) -> Iterator[Stimulus]:
    last_story: list[str] = []
    for text in _texts(rows, columns):
        sentences = [list(text)] if are_sentences else _sentences(text, columns.word)
        for place, sentence in enumerate(sentences):
            story = [sentence[0].cells[index] for index in columns.stories]
            in_one_story = are_sentences and bool(story) and story == last_story
            yield _stimulus(sentence, columns)._replace(continues=place > 0 or in_one_story)
            last_story = story


def _position(row: Row, columns: _Columns) -> int | None:
    cell = "" if columns.position is None else row.cells[columns.position].strip()
    cell = cell.removesuffix(".0")
    return int(cell) if cell.isdecimal() and len(cell) < 10 else None


def _texts(rows: Iterable[Row], columns: _Columns) -> Iterator[Iterator[Row]]:
    """Runs of rows that agree on the grouping columns, and whose positions do not start again."""
    restarts, last_position, identity = 0, -1, [""] * len(columns.groups)

    def text_of(row: Row) -> tuple[int, list[str]]:
        nonlocal restarts, last_position, identity
        if not row.problem:
            # A blank cell, as under a merged one, continues the value above it.
            cells = (row.cells[index].strip() for index in columns.groups)
            identity = [cell or above for cell, above in zip(cells, identity, strict=True)]
        if (position := _position(row, columns)) is not None:
            restarts += position < last_position
            last_position = position
        return restarts, identity

    return (text for _, text in groupby(rows, text_of))


def _sentences(rows: Iterable[Row], word: int) -> Iterator[list[Row]]:
    waiting: deque[Row] = deque()

    def words() -> Iterator[str]:
        for row in rows:
            waiting.append(row)
            yield "_".join(row.cells[word].split()) or ","  # a row is never cut, nor a blank first

    for count in sentence_lengths(words()):
        yield [waiting.popleft() for _ in range(count)]


def _stimulus(rows: list[Row], columns: _Columns) -> Stimulus:
    texts = [row.cells[columns.word].strip() for row in rows]
    words, start = [], 0
    for row, text in zip(rows, texts, strict=True):
        words.append(Part(start, start + len(text), row.cells))
        start += len(text) + bool(text)
    regions = []
    for _, run in groupby(words, lambda part: columns.region is None or part.cells[columns.region]):
        members = list(run)
        regions.append(members[0]._replace(end=members[-1].end))
    sentence = " ".join(filter(None, texts))
    line, problem = next(_problems(rows, columns), (rows[0].line, problem_with(sentence)))
    return Stimulus(sentence, line, words, regions, problem)


def _problems(rows: list[Row], columns: _Columns) -> Iterator[tuple[int, str]]:
    yield from ((row.line, row.problem) for row in rows if row.problem)
    for above, row in pairwise(rows):
        before, position = _position(above, columns), _position(row, columns)
        if before is not None and position is not None and position != before + 1:
            yield (
                row.line,
                f"word {position} follows word {before}, so a word is missing or repeated",
            )
