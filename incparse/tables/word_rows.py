"""Tables with a word a row, as reading-time corpora are kept, or with a region a row."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby

from incparse.tables import column_names
from incparse.tables.cells import (
    bare,
    is_placeholder,
    most,
    sentence_openers,
    starts_sentence,
    starts_small,
)
from incparse.tables.layout import NONE, Layout
from incparse.tables.reading_order import passages_of
from incparse.tables.roles import Roles, roles_of
from incparse.tables.shapes import prose_columns
from incparse.tables.stimulus import (
    MAX_REGION,
    NO_ROW,
    Stimuli,
    Stimulus,
    checked_stimulus,
    join_parts,
    stimulus_from_region_rows,
)
from incparse.tables.table import Row, Table
from incparse.tables.whole_texts import words_from_text
from incparse.text.sentences import sentence_lengths

Entry = tuple[str, Row]  # a word or a region, and the row that it stands in


def stimuli_from_word_rows(table: Table, word: int, layout: Layout) -> Stimuli:
    """Rows that agree on `layout.group_by`, or on a column such as sentence_id, are one sentence.

    Without such columns, the words of each item are split into sentences as running text is.
    """
    text = _text_column(table, word, layout.text_column)
    roles = roles_of(table, layout, word, [column_names.POSITION], text)
    sentence_ids = set(roles.groups) & set(table.find(column_names.SENTENCE_ID))
    are_sentences = bool(roles.groups and (layout.group_by or sentence_ids))
    stories = table.find(column_names.STORY)
    has_phrases = most(lambda cell: " " in cell, table.values(word))  # then each row is a region
    region = next(iter(table.find(column_names.REGION)), word if has_phrases else None)
    passages, reordered = passages_of(table, roles)

    def stimuli() -> Iterator[Stimulus]:
        last_story: list[str] = []
        for words in _words_of_passages(passages, roles, text):
            follows = False
            for sentence in [list(words)] if are_sentences else _sentences(words):
                if is_listed := any(row.line != NO_ROW for _, row in sentence):
                    cells = next(row.cells for _, row in sentence if row.line != NO_ROW)
                    story = [cells[column] for column in (*stories, *roles.readers)]
                    follows |= are_sentences and bool(stories) and story == last_story
                    yield _stimulus(sentence, region)._replace(continues=follows)
                follows, last_story = is_listed, story if is_listed else []

    notes = _notes(table, "word", roles, are_sentences)
    if text is not None:
        notes.append(f"punctuation and missing words from {table.names([text])}")
    shown = table.columns[word] if text is None else ""
    checked = _doubting_fragments(stimuli(), table.values(word))
    return Stimuli(table.name, table.columns, checked, shown, notes, reordered)


def stimuli_from_region_rows(table: Table, content: int, layout: Layout) -> Stimuli:
    """A region's number may be skipped, as where one condition has no "that"."""
    roles = roles_of(table, layout, content, [column_names.REGION, column_names.POSITION])
    are_sentences = bool(roles.groups) or roles.position is not None
    first = 0 if any(roles.position_of(row) == 0 for row in table.sample) else 1
    passages, reordered = passages_of(table, roles)

    def regions(rows: Iterable[Row]) -> Iterator[Entry]:
        expected = first
        for row in rows:
            number = min(roles.position_of(row) or 0, MAX_REGION)
            if number > expected == first and starts_small(row.cells[content]):
                problem = f"the sentence starts at region {number}, so its beginning is missing"
                row = row._replace(problem=row.problem or problem)
            yield from [("", Row(NO_ROW, row.cells))] * (number - expected)
            yield "" if is_placeholder(row.cells[content]) else row.cells[content], row
            expected = max(number, expected) + 1

    stimuli = (
        stimulus_from_region_rows(sentence)
        for rows in passages
        for sentence in ([list(regions(rows))] if are_sentences else _sentences(regions(rows)))
    )
    notes = _notes(table, "region", roles, are_sentences)
    checked = _doubting_fragments(stimuli, table.values(content))
    return Stimuli(table.name, table.columns, checked, "", notes, reordered)


def _text_column(table: Table, word: int, name: str) -> int | None:
    """The column that the user named, or else one that holds the text of each row's word."""
    if name:
        return None if name == NONE else table.index_of(name)

    def holds_words(text: int) -> bool:
        rows = [row.cells for row in table.sample[:200] if row.cells[text].strip()]
        return text != word and most(lambda cells: bare(cells[word]) in bare(cells[text]), rows)

    return next(filter(holds_words, prose_columns(table)), None)


def _doubting_fragments(stimuli: Iterable[Stimulus], words: list[str]) -> Iterator[Stimulus]:
    """Among sentences that start with capitals, one that does not may have been cut wrongly."""
    has_capitals = most(starts_sentence, sentence_openers(words))
    for stimulus in stimuli:
        is_fragment = has_capitals and starts_small(stimulus.sentence)
        if is_fragment and not (stimulus.problem or stimulus.doubt):
            stimulus = stimulus._replace(doubt="it starts with a small letter, so it may be cut")
        yield stimulus


def _notes(table: Table, unit: str, roles: Roles, are_sentences: bool) -> list[str]:
    order = "the file" if roles.position is None else table.names([roles.position])
    causes = [f"a change in {table.names(roles.groups)}"] if roles.groups else []
    causes += [] if roles.position is None else ["a new start of the positions"]
    causes += [] if are_sentences else ["closing punctuation"]
    return [
        f"a {unit} a row in {table.names([roles.content])}, in the order of {order}",
        f"a sentence ends at {', or '.join(causes)}",
    ]


def _words_of_passages(
    passages: Iterable[Iterable[Row]], roles: Roles, text: int | None
) -> Iterator[Iterable[Entry]]:
    """A word that has no row comes from the column `text`, or else the next row gets a problem."""
    gaps = _Gaps(roles)
    for rows in passages:
        if text is not None:
            rows = list(rows)
            if words := words_from_text(rows, roles, rows[0].cells[text]):
                yield words
                continue
        yield ((row.cells[roles.content], row) for row in gaps.marked(rows))


class _Gaps:
    """Finds the missing words of a table's passages, which must be given in order."""

    def __init__(self, roles: Roles) -> None:
        self.roles = roles
        self.first = 1  # or 0, once a position 0 has been seen
        self.end: int | None = None  # of the passage before; the next may count on from there

    def marked(self, rows: Iterable[Row]) -> Iterator[Row]:
        last = None
        for row in rows:
            position, problem = self.roles.position_of(row), ""
            if position is not None:
                self.first = min(self.first, position)
                if last is not None and position != last + 1:
                    problem = (
                        f"word {position} follows word {last}, so a word is missing or repeated"
                    )
                elif last is None and position > self.first and position - 1 != self.end:
                    problem = f"the text starts at word {position}, so its first word is missing"
                last = position
            yield row._replace(problem=row.problem or problem)
        self.end = last


def _sentences(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    waiting: deque[Entry] = deque()

    def words() -> Iterator[str]:
        # The splitter must not cut inside a row, nor start a sentence at a blank row.
        for entry in entries:
            waiting.append(entry)
            yield "_".join(entry[0].split()) or ","

    for count in sentence_lengths(words()):
        yield [waiting.popleft() for _ in range(count)]


def _stimulus(entries: list[Entry], region: int | None) -> Stimulus:
    sentence, words = join_parts(entries)
    regions = []
    for _, run in groupby(words, lambda word: region is None or word.cells[region]):
        members = list(run)
        listed = next((word for word in members if word.line != NO_ROW), members[0])
        regions.append(listed._replace(start=members[0].start, end=members[-1].end))
    return checked_stimulus(sentence, words, regions, [row for _, row in entries])
