"""The table of measures as CSV, TSV or xlsx."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import chain
from typing import BinaryIO, TextIO

from incparse.errors import InputError
from incparse.inputs.decoding import printable
from incparse.measures.columns import Value
from incparse.progress import report_progress
from incparse.tables.workbooks import XLSX_ROWS

MISSING = "NA"

# What a spreadsheet would run. Labels and words such as "+wh", "-5", "=" and "@jo" are not that.
_FORMULA = re.compile(r"\s*(?:=.|[-+@][^(|]*[(|])", re.DOTALL)

Rows = Iterable[Sequence[Value]]


def write_delimited(file: TextIO, header: Sequence[str], rows: Rows, delimiter: str = ",") -> None:
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(_inert, row) for row in chain([header], rows))


def _inert(value: Value) -> Value:
    if isinstance(value, str) and _FORMULA.match(value):
        return "'" + value
    return MISSING if value is None else value


def write_workbook(file: BinaryIO, header: Sequence[str], rows: Rows) -> None:
    """Text is stored as text, so a spreadsheet shows "01" and "=1" as they were typed."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("measures")

    def cell(value: Value) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, printable(value))
        text.data_type = "s"
        return text

    try:
        for number, row in enumerate(chain([header], rows), 1):
            report_progress()
            if number > XLSX_ROWS:
                raise InputError(f"A workbook holds at most {XLSX_ROWS:,} rows; write CSV instead.")
            sheet.append([cell(value) for value in row])
    finally:  # a sheet that is left open prints a traceback when Python exits
        with suppress(StopIteration):  # raised if the sheet's own temporary file failed
            sheet.close()
    book.save(content := BytesIO())  # so would a zip file that fails half-way, on a full disk
    file.write(content.getbuffer())
