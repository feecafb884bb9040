"""Rows of text cells from an xlsx workbook."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from functools import partial
from typing import Any

from incparse.errors import InputError
from incparse.inputs.archives import uncompressed
from incparse.tables.table import MAX_COLUMNS, Row, Rows

MAX_SHEETS = 100
XLSX_ROWS, _XLSX_CHARACTERS = 1_048_576, 32_767  # Excel's limits on a sheet and on a cell
_MOST_DIGITS = 30  # to which a number is padded
_ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")

Merges = dict[int, list[tuple[int, int]]]  # by first row: the column and the last row


def workbook_rows(content: bytes, name: str) -> dict[str, Rows]:
    """The rows of each visible sheet."""
    import openpyxl

    plain = uncompressed(name, content)
    try:
        sheets = openpyxl.load_workbook(plain, read_only=True, data_only=True).worksheets
        visible = {sheet: _merges(sheet) for sheet in sheets if sheet.sheet_state == "visible"}
    except Exception as error:  # openpyxl lets through whatever its XML parser raises
        raise InputError(f"{name} is not an xlsx workbook, or is damaged") from error
    if not 1 <= len(visible) <= MAX_SHEETS:
        raise InputError(f"{name} must show 1 to {MAX_SHEETS} sheets, not {len(visible):,}")
    return {sheet.title: partial(_sheet_rows, sheet, visible[sheet], name) for sheet in visible}


def _sheet_rows(sheet: Any, merges: Merges, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    place = f"{name}: the sheet {sheet.title[:40]!r}"
    try:
        for number, texts in enumerate(_texts(sheet, merges), 1):
            if any(texts[MAX_COLUMNS:]):
                raise InputError(f"{place} has over {MAX_COLUMNS:,} columns in row {number}")
            if number > XLSX_ROWS or max(map(len, texts), default=0) > _XLSX_CHARACTERS:
                raise ValueError("no spreadsheet holds this")
            yield Row(number, texts[:MAX_COLUMNS])
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{place} is damaged") from error


def _texts(sheet: Any, merges: Merges) -> Iterator[tuple[str, ...]]:
    """A cell that is merged over several rows stands in each, unless the row is otherwise blank."""
    carried: dict[int, tuple[str, int]] = {}  # by column: the text, and its last row
    for number, cells in enumerate(sheet.iter_rows(), 1):
        texts = list(map(_text_of_cell, cells))
        if any(texts):
            carried = {column: each for column, each in carried.items() if each[1] >= number}
            for column, (text, _) in carried.items():
                texts += [""] * (column + 1 - len(texts))
                texts[column] = texts[column] or text
        for column, last in merges.get(number, ()):
            if column < min(len(texts), MAX_COLUMNS):
                carried[column] = texts[column], last
        yield tuple(texts)


def _merges(sheet: Any) -> Merges:
    """openpyxl does not offer these for a sheet that it streams, so they are read from the XML.

    `_get_source` is private, which is why pyproject.toml bounds openpyxl's version.
    """
    from openpyxl.utils import column_index_from_string

    merges: Merges = {}
    with sheet._get_source() as source:
        for letters, first, last in _MERGE.findall(source.read()):
            column = column_index_from_string(letters.decode()) - 1
            merges.setdefault(int(first), []).append((column, int(last)))
    return merges


def _text_of_cell(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float) and value % 1 == 0:
        digits = 0 if cell.number_format.strip("0") else len(cell.number_format)  # "00" shows 01
        return str(int(value)).zfill(min(digits, _MOST_DIGITS))
    # A workbook stores a control character as its code: a carriage return is _x000D_.
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), str(value))
