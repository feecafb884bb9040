"""Rows from CSV, TSV and the like, and which character separates their cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from incparse.tables.cells import most
from incparse.tables.headers import TITLE_ROWS, is_cut_prose, names_a_column
from incparse.tables.table import Cells, Row, column_key

_SAMPLE_LINES = 200
_CELL_LINES = 50  # how many lines a quoted cell may span
_LINE = re.compile(r".*\n|.+")
# "adv;1;The nurse left." starts with a label. "Yes, she left" and "1,000 left" do not.
_LEADING_LABEL = re.compile(r"(?!\d+,\d{3}\b)[^\s,;]*[,;]\S")
_MAZE_ITEM = re.compile(r'[^\s;]+; ?"?\d+"?;')  # A-maze's rows differ in their number of cells


def lines_of(text: str) -> Iterator[str]:
    """Each line with its line feed. No copy of the whole text is made."""
    return (match[0] for match in _LINE.finditer(text))


def first_lines(text: str) -> list[str]:
    """The first lines that are not blank."""
    return list(islice(filter(str.strip, lines_of(text)), _SAMPLE_LINES))


def separator_of_table(lines: list[str], names: re.Pattern[str]) -> str:
    """For a file that is known to be a table. One with a single column is read with tabs."""
    is_one_column = any(names.fullmatch(column_key(line)) for line in lines[:5])
    return (
        separator_of_header(lines, names, "\t,;")
        or ("\t" if is_one_column else "")
        or separator_of_header(lines[:1], names, "|")
        or (";" if most(_MAZE_ITEM.match, lines) else "")
        or _regular_separator(lines, "\t;,")
        or "\t"
    )


def separator_if_table(lines: list[str], names: re.Pattern[str]) -> str:
    """For a file that may be plain text. In that case the result is ""."""
    if lines[0].strip().lower() in ("sentence", "sentences", "word"):
        return "\t"
    if most(_MAZE_ITEM.match, lines):
        return ";"
    if '" "' in lines[0] and separator_of_header(lines[:1], names, " "):  # from R's write.table
        return " "
    unlike_prose = [line for line in lines[:5] if ", " not in line and "; " not in line]
    has_labels = sum(bool(_LEADING_LABEL.match(line)) for line in lines) >= 0.6 * len(lines)
    return separator_of_header(unlike_prose, names, "\t,;") or _regular_separator(
        lines, "\t;," if has_labels else "\t"
    )


def is_quoted_column(lines: list[str]) -> bool:
    """Whether the lines with a comma are all in quotation marks, as a spreadsheet saves them."""
    quoted = [line.startswith('"') and _quoted_cells(line, "\t") for line in lines if "," in line]
    return bool(quoted) and all(quoted)


def separator_of_header(lines: list[str], names: re.Pattern[str], separators: str) -> str:
    """The separator under which one of the first lines is a header with one of `names`."""
    for separator in separators:
        for line in lines[:TITLE_ROWS]:
            cells = _cells_of_line(line, separator)
            if len(cells) > 1 and names_a_column(cells, names):
                return separator
    return ""


def _regular_separator(lines: list[str], separators: str) -> str:
    """The first separator that cuts most of the lines into equally many cells."""
    for separator in separators:
        rows = [_cells_of_line(line.strip(), separator) for line in lines]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        regular = [cells for cells in rows if len(cells) == width]
        is_regular = width > 1 and len(regular) >= max(2, 0.6 * len(rows))
        if is_regular and not all(map(is_cut_prose, regular)):
            return separator
    return ""


def delimited_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """A stray quotation mark spoils its own row at most, and never swallows the next ones."""
    numbered = enumerate(lines, 1)
    ahead = deque(islice(numbered, _CELL_LINES))
    while ahead:
        number, line = ahead[0]
        cells, spanned = _quoted_cells(line, separator), 1
        if cells is None:
            cells, spanned = _spanning_cells([text for _, text in ahead], separator)
        if cells is not None:
            yield Row(number, cells)
        elif separator != "\t" and line.count('"') % 2:
            yield Row(number, _cells_of_line(line, separator), "a quotation mark is not closed")
        else:
            yield Row(number, _cells_of_line(line, separator))
        for _ in range(spanned):
            ahead.popleft()
        ahead.extend(islice(numbered, spanned))


def _quoted_cells(text: str, separator: str) -> Cells | None:
    """None if the quotation marks are not those of CSV."""
    padded = separator != "\t" and f'{separator} "' in text
    try:
        reader = csv.reader([text], delimiter=separator, strict=True, skipinitialspace=padded)
        return tuple(next(reader))
    except csv.Error:
        return None


def _cells_of_line(line: str, separator: str) -> Cells:
    return _quoted_cells(line, separator) or tuple(line.rstrip("\n").split(separator))


def _spanning_cells(lines: list[str], separator: str) -> tuple[Cells | None, int]:
    """The row whose quoted cell holds a line break, and how many lines it takes."""
    if separator == "\t" and len({line.count("\t") for line in lines[:2]}) == 1:
        return None, 1  # two whole rows of a file that does not quote
    for count in range(2, len(lines) + 1):
        if '"' in lines[count - 1] and (cells := _quoted_cells("".join(lines[:count]), separator)):
            return cells, count
    return None, 1
