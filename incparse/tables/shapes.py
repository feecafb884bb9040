"""Which columns of a table hold the stimuli, and what one cell of them is."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from enum import Enum, auto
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
    starts_sentence,
    word_count,
)
from incparse.tables.layout import AmbiguityError, Layout
from incparse.tables.table import Cells, Table, column_key

_NUMBER = re.compile(r"[\d.,]+|NA")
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
    if not _named_sentences(table) and (regions := _numbered_regions(table)):
        return TextColumns(Shape.REGION_COLUMNS, regions)
    return TextColumns(Shape.SENTENCE_ROWS, _sentence_columns(table))


def holds_stimuli(table: Table) -> bool:
    """False for a sheet of notes or of results."""
    is_named = table.find(column_names.any_of(column_names.SENTENCE, column_names.WORD))
    has_text = prose_columns(table) or _numbered_regions(table) or _region_row_column(table)
    return bool(table.sample and (is_named or (has_text and len(table.columns) > 1)))


def prose_columns(table: Table) -> list[int]:
    """The columns that are named as sentences, or else those that look like sentences."""
    others = table.find(column_names.OTHER_PROSE)
    return _named_sentences(table) or [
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
    """Whether the rows give many of each text's words, and not just a target word or two."""
    words = defaultdict(set)
    latest = ""
    for row in table.sample:
        latest = row.cells[text].strip() or latest
        words[latest].add(bare(row.cells[word]))
    return most(lambda text: len(words[text]) >= max(2, min(4, word_count(text) - 1)), words)


def _region_row_column(table: Table) -> list[int]:
    """The text of a table with a region a row, where an item's rows each have another region."""
    labels = table.find(column_names.any_of(column_names.REGION, column_names.POSITION))
    if not labels:
        return []
    others = table.find(column_names.OTHER_PROSE)
    named = table.find(column_names.any_of(column_names.REGION_TEXT, column_names.SENTENCE))
    candidates = named or range(len(table.columns))
    columns = [at for at in candidates if at not in others and any(map(_is_text, table.values(at)))]
    if not columns:
        return []
    text = max(columns, key=lambda column: fmean(map(word_count, table.values(column))))
    if fmean(map(ends_sentence, table.values(text))) > 0.75:
        return []
    keys = [column for column in table.find(column_names.IDENTIFIER) if column != text]
    items: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for row in table.sample:
        items[tuple(identifier(row.cells[column]) for column in keys)].add(row.cells[text])
    has_labels = any(len(set(table.values(label))) > 1 for label in labels if label != text)
    # Sentences that lack their full stops all start alike. Regions do not.
    are_parts = any(map(ends_sentence, table.values(text))) or (
        len(set(map(starts_sentence, table.values(text)))) > 1
    )
    is_divided = 2 * len(items) <= sum(map(len, items.values()))
    return [text] if has_labels and are_parts and is_divided else []


def _numbered_regions(table: Table) -> list[int]:
    """Columns of text such as region1, region2 and region3, in the order of their numbers."""
    series = defaultdict(list)
    for column, name in enumerate(table.columns):
        match = column_names.NUMBERED_REGION.fullmatch(column_key(name))
        if match and not most(_NUMBER.fullmatch, table.values(column)):
            series[match[1]].append((int(match[2]), column))
    longest = max(series.values(), key=len, default=[])
    return [column for _, column in sorted(longest)] if len(longest) > 1 else []


def _sentence_columns(table: Table) -> list[int]:
    if len(table.columns) == 1:
        return [0]
    found = _named_sentences(table)
    if not found:
        found = prose_columns(table)
        # Beside whole sentences, a Maze's distractors and labels are no rivals.
        found = [column for column in found if _is_whole(table, column)] or found
        if found and (regions := _sentence_across_columns(table, found[0])):
            cause = f"the columns {table.names(regions)} look like the regions of one sentence"
            raise AmbiguityError(f"{table.name}: {cause}.", _ADVICE)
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


def _sentence_across_columns(table: Table, inside: int) -> range:
    """The columns round `inside`, from a capital letter to a full stop, if those are several."""
    columns = range(len(table.columns))
    starts = [at for at in columns[: inside + 1] if most(starts_sentence, table.values(at))]
    ends = [at for at in columns[inside:] if most(ends_sentence, table.values(at))]
    if not starts or not ends or starts[-1] == ends[0]:
        return range(0)
    return columns[starts[-1] : ends[0] + 1]


def _are_versions(table: Table, columns: list[int]) -> bool:
    """Whether the sentences of a row share most of their words, as an item's conditions do."""

    def is_version(cells: Cells) -> bool:
        first, *others = (list(map(bare, cells[column].split()[:100])) for column in columns)
        return all(SequenceMatcher(None, first, other).ratio() > 0.6 for other in others)

    return most(is_version, [row.cells for row in table.sample[:50]])
