"""Rows of text cells from delimited files, and the header among any rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from incparse.errors import InputError
from incparse.tables.stimulus import NOT_UTF8, Cells

SAMPLE_ROWS = 200
MAX_COLUMNS = 1_000
_TITLE_ROWS = 30  # how far down the header may lie
_STOPS = (".", "!", "?")
_CELL_LINES = 50  # how many lines a quoted cell may span


class Row(NamedTuple):
    line: int
    cells: Cells
    problem: str = ""


class Table(NamedTuple):
    columns: Cells
    sample: list[Row]  # the first rows; `rows` gives them too
    rows: Iterator[Row]


def column_key(name: str) -> str:
    """What is left of a column's name when case, spaces and punctuation are ignored."""
    return re.sub(r"[\W_]", "", name.casefold())


def looks_like_sentence(cell: str) -> bool:
    words = cell.replace("|", " ").split(maxsplit=3)
    return len(words) > 3 or (len(words) > 1 and cell.rstrip().endswith(_STOPS))


def named_delimiter(lines: list[str], names: Collection[str], delimiters: str) -> str | None:
    """The delimiter under which one of the first lines is a header with one of `names`."""
    for delimiter in delimiters:
        for line in lines[:_TITLE_ROWS]:
            cells = _cells_of_line(line, delimiter)
            if len(cells) > 1 and _is_header(cells, names):
                return delimiter
    return None


def regular_delimiter(lines: list[str], delimiters: str) -> str | None:
    """The first delimiter that cuts nearly all of `lines` into equally many cells."""
    for delimiter in delimiters:
        rows = [_cells_of_line(line.strip(), delimiter) for line in lines if line.strip()]
        width = _usual_width(rows)
        regular = [cells for cells in rows if len(cells) == width]
        is_regular = width > 1 and len(regular) >= max(2, 0.6 * len(rows))
        if is_regular and not all(map(_is_cut_prose, regular)):
            return delimiter
    return None


def _usual_width(rows: Iterable[Cells]) -> int:
    widths = Counter(len(cells) for cells in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_cut_prose(cells: Cells) -> bool:
    """In "When she left, he cried", the space shows that the comma is the sentence's own."""
    has_spaced_cut = any(cell.startswith(" ") for cell in cells[1:])
    return has_spaced_cut and (" " in cells[0] or cells[-1].rstrip().endswith(_STOPS))


def _is_header(cells: Cells, names: Collection[str]) -> bool:
    is_named = any(column_key(cell) in names and not cell.endswith(_STOPS) for cell in cells)
    return is_named and not (_is_cut_prose(cells) and cells[-1].rstrip().endswith(_STOPS))


def _quoted_cells(text: str, delimiter: str) -> Cells | None:
    """None if the quotation marks are not those of CSV."""
    padded = delimiter != "\t" and f'{delimiter} "' in text
    try:
        reader = csv.reader([text], delimiter=delimiter, strict=True, skipinitialspace=padded)
        return tuple(next(reader))
    except csv.Error:
        return None


def _cells_of_line(line: str, delimiter: str) -> Cells:
    return _quoted_cells(line, delimiter) or tuple(line.rstrip("\n").split(delimiter))


def delimited_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """A stray quotation mark spoils its own row at most, and never swallows the next ones."""
    numbered = enumerate(lines, 1)
    ahead = deque(islice(numbered, _CELL_LINES))
    while ahead:
        number, line = ahead[0]
        cells, spanned = _quoted_cells(line, delimiter), 1
        if cells is None:
            cells, spanned = _spanning_cells([text for _, text in ahead], delimiter)
        if cells is not None:
            yield Row(number, cells)
        elif delimiter != "\t" and line.count('"') % 2:
            yield Row(number, _cells_of_line(line, delimiter), "a quotation mark is not closed")
        else:
            yield Row(number, _cells_of_line(line, delimiter))
        for _ in range(spanned):
            ahead.popleft()
        ahead.extend(islice(numbered, spanned))


def _spanning_cells(lines: list[str], delimiter: str) -> tuple[Cells | None, int]:
    """The row whose quoted cell holds a line break, and how many lines it takes."""
    if delimiter == "\t" and len({line.count("\t") for line in lines[:2]}) == 1:
        return None, 1  # two whole rows of a file that does not quote
    for count in range(2, len(lines) + 1):
        if '"' in lines[count - 1] and (cells := _quoted_cells("".join(lines[:count]), delimiter)):
            return cells, count
    return None, 1


def table_from_rows(rows: Iterable[Row], file: str, names: Collection[str]) -> Table:
    """Pass over titles and blank rows. The header is best known by one of `names`."""
    filled = filter(_is_filled, rows)
    first = list(islice(filled, SAMPLE_ROWS))
    header, start = _header(first, names)
    if any(header[MAX_COLUMNS:]):
        raise InputError(f"{file}, line {first[start - 1].line}: over {MAX_COLUMNS:,} columns")
    header = header[:MAX_COLUMNS]
    # Joined files repeat their header. But alone in its row, "word" is a word of the text.
    repeated = header if sum(map(bool, header)) > 1 else None
    body = (
        _fitted(row, len(header)) for row in chain(first[start:], filled) if row.cells != repeated
    )
    sample = list(islice(body, SAMPLE_ROWS))
    return Table(distinct_names(header), sample, chain(sample, body))


def _is_filled(row: Row) -> bool:
    return any(cell.strip() for cell in row.cells)


def _header(rows: list[Row], names: Collection[str]) -> tuple[Cells, int]:
    """The header, blank if there is none, and the index of the first row of data."""
    if not rows:
        return (), 0
    counts = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    typical = sorted(counts)[len(counts) // 2]
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        # A title has fewer cells than the header, and a row of data has no more.
        is_widest = counts[index] > max(counts[:index], default=0)
        expected = names if is_widest else ["sentence"]
        if counts[index] >= min(typical, 2) and _is_header(row.cells, expected):
            return row.cells, index + 1
    if len(rows[0].cells) == 1 and column_key(rows[0].cells[0]) in names:
        return rows[0].cells, 1
    index = next(at for at, count in enumerate(counts) if count * 2 > typical)
    first, below = rows[index].cells, rows[index + 1 :]
    if any(_is_data(cell, at, below) for at, cell in enumerate(first)):
        return ("",) * max(len(first), _usual_width(row.cells for row in below)), index
    return first, index + 1


def _is_data(cell: str, index: int, below: list[Row]) -> bool:
    """Whether the cell is a sentence above other sentences, and so not a column's name."""
    column = [row.cells[index] for row in below if index < len(row.cells)]
    return looks_like_sentence(cell) and 2 * sum(map(looks_like_sentence, column)) >= len(column)


def _fitted(row: Row, width: int) -> Row:
    cells, problem = row.cells[:width] + ("",) * (width - len(row.cells)), row.problem
    if any(cell.strip() for cell in row.cells[width:]):
        cells = (*cells[:-1], ",".join(row.cells[width - 1 :]))
        problem = problem or (
            f"the row has {len(row.cells)} cells and the header {width}; "
            "a cell that holds the separator needs quotation marks round it"
        )
    if any("\ufffd" in cell for cell in cells):
        problem = NOT_UTF8
    return Row(row.line, cells, problem)


def distinct_names(header: Iterable[str]) -> Cells:
    """A blank name becomes column_5, and a repeated one Answer_2."""
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        name = stem = cell.strip() or f"column_{position}"
        while name in names:
            copies[stem] += 1
            name = f"{stem}_{copies[stem] + 1}"
        names[name] = None
    return tuple(names)
