"""Which columns of a table hold the stimuli, and what one cell of them is."""

from collections import defaultdict
from difflib import SequenceMatcher
from enum import Enum, auto
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from incparse.tables import column_names
from incparse.tables.cells import (
    bare,
    ends_sentence,
    identifier,
    is_whole_number,
    looks_like_sentence,
    most,
    sentence_openers,
    starts_sentence,
    starts_small,
    word_count,
)
from incparse.tables.layout import AmbiguityError, Layout
from incparse.tables.region_columns import columns_of_sentence, numbered_regions
from incparse.tables.table import Cells, Table, column_key

_ADVICE = (
    "Name the sentences (--column), the regions (--region-column) or the words (--word-column)."
)


class Shape(Enum):
    SENTENCE_ROWS = auto()
    REGION_COLUMNS = auto()
    REGION_ROWS = auto()
    WORD_ROWS = auto()


class TextColumns(NamedTuple):
    shape: Shape
    columns: list[int]


def text_columns(table: Table, layout: Layout) -> TextColumns:
    """Those that the user named, or else those that the table shows."""
    if layout.columns:
        return TextColumns(Shape.SENTENCE_ROWS, list(map(table.index_of, layout.columns)))
    if layout.word_column:
        return TextColumns(Shape.WORD_ROWS, [table.index_of(layout.word_column)])
    if regions := list(map(table.index_of, layout.region_columns)):
        return TextColumns(Shape.REGION_COLUMNS if regions[1:] else Shape.REGION_ROWS, regions)
    if words := _word_column(table):
        return TextColumns(Shape.WORD_ROWS, words)
    if regions := _region_row_column(table):
        return TextColumns(Shape.REGION_ROWS, regions)
    if regions := _region_columns(table):
        return TextColumns(Shape.REGION_COLUMNS, regions)
    return TextColumns(Shape.SENTENCE_ROWS, _sentence_columns(table))


def holds_stimuli(table: Table) -> bool:
    """False for a sheet of notes or of results."""
    is_named = table.find(column_names.any_of(column_names.SENTENCE, column_names.WORD))
    has_text = prose_columns(table) or numbered_regions(table) or _region_row_column(table)
    return bool(table.sample and (is_named or (has_text and table.find(column_names.IDENTIFIER))))


def prose_columns(table: Table) -> list[int]:
    """The columns that are named as sentences, or else those that look like sentences."""
    return _named_sentences(table) or sentence_like_columns(table)


def sentence_like_columns(table: Table) -> list[int]:
    """Questions, comments and the like are left out."""
    others = table.find(column_names.OTHER_PROSE)
    return [
        column
        for column in range(len(table.columns))
        if column not in others and most(looks_like_sentence, table.values(column))
    ]


def _named_sentences(table: Table) -> list[int]:
    """A column called "sentence" may also hold just the sentence's number."""
    named = table.find(column_names.SENTENCE)
    return [column for column in named if any(map(_is_text, table.values(column)))]


def _is_text(cell: str) -> bool:
    return " " in cell or "|" in cell or looks_like_sentence(cell)


def _word_column(table: Table) -> list[int]:
    """The column of a table with a word a row. A sentence's target word is not that."""
    named = table.find(column_names.WORD)
    named.sort(key=lambda column: column_key(table.columns[column]) != "word")
    named = [column for column in named if not most(is_whole_number, table.values(column))]
    if not named:
        return []
    prose = [column for column in prose_columns(table) if column != named[0]]
    is_listed = not prose or any(_lists_words_of(table, named[0], text) for text in prose)
    return named[:1] if is_listed else []


def _lists_words_of(table: Table, word: int, text: int) -> bool:
    """Whether the rows give a run of each text's words, and not just a target word or two."""
    words: dict[str, dict[str, None]] = defaultdict(dict)  # without repeats, in their order
    latest = ""
    for row in table.sample:
        latest = row.cells[text].strip() or latest
        words[latest][bare(row.cells[word])] = None

    def is_listed(text: str) -> bool:
        found = list(words[text])
        return len(found) > 3 or (len(found) > 1 and "".join(found) in bare(text))

    return most(is_listed, words)


def _region_row_column(table: Table) -> list[int]:
    """The text of a table with a region a row, where an item's rows each have another region."""
    others = table.find(column_names.OTHER_PROSE)
    named = table.find(column_names.any_of(column_names.REGION_TEXT, column_names.SENTENCE))
    candidates = named or range(len(table.columns))
    columns = [at for at in candidates if at not in others and any(map(_is_text, table.values(at)))]
    if not columns or numbered_regions(table):
        return []
    text = max(columns, key=lambda column: fmean(map(word_count, table.values(column))))
    keys = [column for column in table.find(column_names.IDENTIFIER) if column != text]
    items: dict[Cells, list[str]] = defaultdict(list)
    for row in table.sample:
        items[tuple(identifier(row.cells[column]) for column in keys)].append(row.cells[text])
    cells = table.values(text)
    # Sentences all end with a full stop, or at least all start alike. Regions do not.
    are_parts = fmean(map(ends_sentence, cells)) <= 0.75 and (
        any(map(ends_sentence, cells)) or len(set(map(starts_sentence, cells))) > 1
    )
    is_divided = 2 * len(items) <= sum(len(set(regions)) for regions in items.values())
    labels = table.find(column_names.any_of(column_names.REGION, column_names.POSITION))
    has_labels = any(len(set(table.values(label))) > 1 for label in labels if label != text)
    return [text] if are_parts and is_divided and (has_labels or _run_on(cells)) else []


def _run_on(cells: list[str]) -> bool:
    """Whether the cells read as running text, in which capitals follow only full stops."""
    after_stop = sentence_openers(cells)
    after_other = [cell for before, cell in pairwise(cells) if not ends_sentence(before)]
    is_cut = len(after_other) >= len(after_stop) > 1 and most(starts_small, after_other)
    return is_cut and all(map(starts_sentence, after_stop))


def _region_columns(table: Table) -> list[int]:
    """Numbered columns that hold all of the sentence, even if another column repeats it whole."""
    if not (regions := numbered_regions(table)):
        return []
    if whole := _named_sentences(table):
        rows = [row.cells for row in table.sample[:50]]
        are_equal = most(
            lambda cells: bare("".join(cells[at] for at in regions)) == bare(cells[whole[0]]), rows
        )
        return regions if are_equal else []
    _refuse_if_incomplete(table, regions)
    return regions


def _refuse_if_incomplete(table: Table, columns: list[int]) -> None:
    if set(regions := columns_of_sentence(table, columns)) != set(columns):
        cause = f"the columns {table.names(regions)} look like the regions of one sentence"
        raise AmbiguityError(f"{table.name}: {cause}.", _ADVICE)


def _sentence_columns(table: Table) -> list[int]:
    if len(table.columns) == 1:
        return [0]
    found = _named_sentences(table)
    if not found:
        found = prose_columns(table)
        # Prefer whole sentences to labels, and to the distractors of a Maze task.
        found = [column for column in found if _is_whole(table, column)] or found
        if found:
            _refuse_if_incomplete(table, found[:1])
    if len(found) == 1 or (found and _are_versions(table, found)):
        return found
    cause = (
        f"the columns {table.names(found)} could each hold the sentences"
        if found
        else f"none of the columns {table.names(range(len(table.columns)))} seems to hold sentences"
    )
    raise AmbiguityError(f"{table.name}: {cause}.", _ADVICE)


def _is_whole(table: Table, column: int) -> bool:
    return most(lambda cell: starts_sentence(cell) and ends_sentence(cell), table.values(column))


def _are_versions(table: Table, columns: list[int]) -> bool:
    """Whether the sentences of a row share most of their words, as an item's conditions do."""

    def is_version(cells: Cells) -> bool:
        first, *others = (list(map(bare, cells[column].split()[:100])) for column in columns)
        return all(SequenceMatcher(None, first, other).ratio() > 0.6 for other in others)

    return most(is_version, [row.cells for row in table.sample[:50]])
