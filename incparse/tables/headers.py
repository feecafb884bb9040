"""From a file's rows to a Table: pass over titles and blank rows, and find the header."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

from incparse.errors import InputError
from incparse.progress import report_progress
from incparse.tables.cells import ends_sentence, is_whole_number, looks_like_sentence, most
from incparse.tables.layout import NONE
from incparse.tables.table import (
    MAX_COLUMNS,
    Cells,
    Row,
    Rows,
    Table,
    column_key,
    distinct_names,
)

TITLE_ROWS = 30  # how far down the header may lie
_FIRST_ROWS = 200
_SURE_NAME = re.compile("sentence")  # no row of data has this alone in a cell


def table_from_rows(name: str, rows: Rows, names: re.Pattern[str], header: str = "") -> Table:
    """`names` are those that a column is likely to have. `header` is as in TableFormat."""

    def filled() -> Iterator[Row]:
        for row in rows():
            report_progress()
            if any(map(str.strip, row.cells)):
                yield row

    first = list(islice(filled(), _FIRST_ROWS))
    if not first:
        return Table(name, (), filled)
    start, end = _given_header(name, first, header) if header else _found_header(first, names)
    heading, below = first[start:end], first[end:]
    columns = _column_names(heading) if heading else ("",) * _width(below)
    if heading and below and all(_has_row_name(row, len(columns)) for row in below):
        columns = ("", *columns)
    if any(columns[MAX_COLUMNS:]):
        raise InputError(f"{name}, line {heading[0].line}: over {MAX_COLUMNS:,} columns")
    columns = columns[:MAX_COLUMNS]
    # Joined files repeat their header. With one column, a row "word" may be data, so it stays.
    repeated = [row.cells for row in heading if _filled_cells(row) > 1]

    def body() -> Iterator[Row]:
        data = (row for row in islice(filled(), end, None) if row.cells not in repeated)
        return (_fitted(row, len(columns)) for row in data)

    return Table(name, distinct_names(columns), body, [_note(heading, start)])


def _has_row_name(row: Row, width: int) -> bool:
    """R's write.table starts each row with its number, and gives that column no heading."""
    is_one_longer = len(row.cells) == width + 1 and bool(row.cells[-1].strip())
    return is_one_longer and is_whole_number(row.cells[0]) and not row.cells[-1].startswith(" ")


def _note(heading: list[Row], titles: int) -> str:
    lines = " and ".join(str(row.line) for row in heading)
    header = f"a header in line{'s' * (len(heading) > 1)} {lines}" if heading else "no header"
    return header + (f", under {titles} line{'s' * (titles > 1)} of title" if titles else "")


def _given_header(name: str, rows: list[Row], header: str) -> tuple[int, int]:
    """The header is rows[start:end]."""
    if header.lower() in (NONE, "0"):
        return 0, 0
    lines = [str(row.line) for row in rows]
    top, _, bottom = header.replace(" ", "").partition("-")
    if top not in lines or (bottom and lines[lines.index(top) + 1 :][:1] != [bottom]):
        raise InputError(
            f"{name}: {header!r} is not a header. Give one of the first lines that is not blank, "
            f"such as 1, or two such as 1-2, or {NONE}."
        )
    return lines.index(top), lines.index(bottom or top) + 1


def _found_header(rows: list[Row], names: re.Pattern[str]) -> tuple[int, int]:
    """The header is rows[start:end], which is empty if the table has none."""
    counts = [_filled_cells(row) for row in rows]
    typical = sorted(counts)[len(counts) // 2]
    for index, row in enumerate(rows[:TITLE_ROWS]):
        # A title has fewer cells than the header, and a row of data has no more.
        expected = names if counts[index] > max(counts[:index], default=0) else _SURE_NAME
        if counts[index] >= min(typical, 2) and names_a_column(row.cells, expected):
            return _with_second_row(rows, index)
    if len(rows[0].cells) == 1 and names.fullmatch(column_key(rows[0].cells[0])):
        return 0, 1
    index = next(at for at, count in enumerate(counts) if count * 2 > typical)
    return (index, index) if _is_data(rows[index:]) else _with_second_row(rows, index)


def _with_second_row(rows: list[Row], index: int) -> tuple[int, int]:
    """The header at `index`, with the row below or above it if the two are one header."""
    if _are_one_header(rows[index:]):
        return index, index + 2
    names = [cell.strip() for cell in rows[index].cells]
    is_incomplete = not names[0] or len(set(filter(None, names))) < _filled_cells(rows[index])
    if index and is_incomplete and _filled_cells(rows[index - 1]) > 1:
        return index - 1, index + 1
    return index, index + 1


def _are_one_header(rows: list[Row]) -> bool:
    """Whether the first two rows are a header in which one name spans several:

    Item   Factors          Sentence
           Comma   Length
    """
    if len(rows) < 3 or not _has_values(rows[2]):
        return False
    pairs = _stacked(rows[0], rows[1])
    lower_cells = [lower for _, lower in pairs if lower]
    counting = [str(number + 1) for number in range(len(lower_cells))]
    counts_columns = len(lower_cells) > 1 and lower_cells == counting
    if _has_values(rows[1]) and not counts_columns:
        return False
    spans_columns = any(lower and not upper for upper, lower in pairs)
    spans_rows = [bool(upper) and lower in ("", upper) for upper, lower in pairs[:2]]
    # Under R1 and R2, a row may name the regions. Unlike an item, it has no number.
    names_regions = all(spans_rows) and is_whole_number(rows[2].cells[0])
    return names_regions or (spans_columns and any(spans_rows))


def _column_names(heading: list[Row]) -> Cells:
    """The lower of two rows names a column. The upper one is added if it is needed."""
    if len(heading) == 1:
        return heading[0].cells
    pairs = _stacked(*heading)
    repeats = Counter(lower for _, lower in pairs)
    names, group = [], ""
    for upper, lower in pairs:
        group = upper or group
        is_unclear = repeats[lower] > 1 or is_whole_number(lower) or upper[-1:].isdigit()
        names.append(f"{group} {lower}" if lower and is_unclear else lower or upper)
    return tuple(names)


def _stacked(upper: Row, lower: Row) -> list[tuple[str, str]]:
    pairs = zip_longest(upper.cells, lower.cells, fillvalue="")
    return [(above.strip(), below.strip()) for above, below in pairs]


def names_a_column(cells: Cells, names: re.Pattern[str]) -> bool:
    is_named = any(names.fullmatch(column_key(cell)) and not ends_sentence(cell) for cell in cells)
    return is_named and not (is_cut_prose(cells) and ends_sentence(cells[-1].strip()))


def is_cut_prose(cells: Cells) -> bool:
    """In "When she left, he cried", the space shows that the comma is the sentence's own."""
    has_spaced_cut = any(cell.startswith(" ") for cell in cells[1:])
    return has_spaced_cut and (" " in cells[0] or ends_sentence(cells[-1].strip()))


def _has_values(row: Row) -> bool:
    return any(is_whole_number(cell) or looks_like_sentence(cell) for cell in row.cells)


def _is_data(rows: list[Row]) -> bool:
    """Whether the first row has a sentence above sentences, or a number above numbers."""
    for at, cell in enumerate(rows[0].cells[:MAX_COLUMNS]):
        for test in (looks_like_sentence, is_whole_number):
            if test(cell) and most(test, [row.cells[at] for row in rows if at < len(row.cells)]):
                return True
    return False


def _filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _width(rows: list[Row]) -> int:
    """Of a table with no header. A row that is wider only by its sentence's commas is ignored."""
    uncut = [row for row in rows if not any(cell.startswith(" ") for cell in row.cells[1:])]
    return max(len(row.cells) for row in uncut or rows[:1])


def _fitted(row: Row, width: int) -> Row:
    cells, problem = row.cells[:width] + ("",) * (width - len(row.cells)), row.problem
    if any(cell.strip() for cell in row.cells[width:]):
        cells = (*cells[:-1], ",".join(row.cells[width - 1 :]))
        problem = problem or (
            f"the row has {len(row.cells)} cells and the header {width}; "
            "a cell that holds the separator needs quotation marks round it"
        )
    return Row(row.line, cells, problem)
