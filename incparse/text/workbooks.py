"""Rows of text cells from an xlsx workbook."""

from collections.abc import Iterator
from datetime import datetime, time
from typing import Any, BinaryIO

from incparse.errors import InputError
from incparse.text.tables import MAX_COLUMNS, Row
from incparse.trees.archives import uncompressed

MAX_SHEETS = 100
XLSX_ROWS, _XLSX_CHARACTERS = 1_048_576, 32_767  # Excel's limits on a sheet and on a cell
_MOST_DIGITS = 30  # to which a number is padded


def workbook_rows(file: BinaryIO, name: str) -> dict[str, Iterator[Row]]:
    """The rows of each visible sheet."""
    import openpyxl

    plain = uncompressed(name, file.read())
    try:
        sheets = openpyxl.load_workbook(plain, read_only=True, data_only=True).worksheets
    except Exception as error:  # openpyxl lets through whatever its XML parser raises
        raise InputError(f"{name} is not an xlsx workbook, or is damaged") from error
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if not 1 <= len(visible) <= MAX_SHEETS:
        raise InputError(f"{name} must show 1 to {MAX_SHEETS} sheets, not {len(visible):,}")
    return {sheet.title: _sheet_rows(sheet, name) for sheet in visible}


def _sheet_rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    place = f"{name}: the sheet {sheet.title[:40]!r}"
    try:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            texts = tuple(map(_text_of_cell, cells))
            if any(texts[MAX_COLUMNS:]):
                raise InputError(f"{place} has over {MAX_COLUMNS:,} columns in row {number}")
            if number > XLSX_ROWS or max(map(len, texts), default=0) > _XLSX_CHARACTERS:
                raise ValueError("no spreadsheet holds this")
            yield Row(number, texts[:MAX_COLUMNS])
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{place} is damaged") from error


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
    return str(value)
