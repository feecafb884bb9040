"""The one reader of tables. Stimuli, reading times and lists of candidates all come through it."""

import re
from pathlib import PurePath

from incparse.errors import InputError
from incparse.inputs.decoding import Decoded, decode
from incparse.tables.delimited import delimited_rows, first_lines, lines_of, separator_of_table
from incparse.tables.headers import table_from_rows
from incparse.tables.layout import SEPARATORS, TableFormat
from incparse.tables.table import Table, listed
from incparse.tables.workbooks import workbook_rows

_SEPARATOR_NAMES = {character: f"{name}s" for name, character in SEPARATORS.items()}


def read_tables(
    content: bytes, file: str, names: re.Pattern[str], stored: TableFormat
) -> dict[str, Table]:
    """A workbook's tables by sheet, or the one table of a text file under the key "".

    `names` are those that a column is likely to have; they help to find the header.
    """
    if not is_workbook(content, file):
        return {"": table_from_text(read_text(content, file, stored), file, names, stored)}
    if stored.encoding or stored.separator:
        raise InputError(f"{file} is a workbook, so it has no encoding or separator to choose")
    sheets = workbook_rows(content, file)
    titles = {title.casefold(): title for title in sheets}
    if unknown := [title for title in stored.sheet if title.casefold() not in titles]:
        raise InputError(f"{file} has no sheet {unknown[0]!r}; it has {listed(list(sheets))}")
    return {
        title: table_from_rows(
            f"{file}, sheet {title!r}" if len(sheets) > 1 else file,
            sheets[title],
            names,
            stored.header,
        )
        for title in [titles[title.casefold()] for title in stored.sheet] or sheets
    }


def sheet_names(content: bytes, file: str) -> list[str]:
    """Empty if the file is not a workbook."""
    return list(workbook_rows(content, file)) if is_workbook(content, file) else []


def is_workbook(content: bytes, file: str) -> bool:
    return PurePath(file).suffix.lower() in (".xlsx", ".xlsm") or content.startswith(b"PK\3\4")


def read_text(content: bytes, file: str, stored: TableFormat) -> Decoded:
    if stored.sheet:
        raise InputError(f"{file} is not an xlsx workbook, so it has no sheets")
    decoded = decode(content, file, stored.encoding)
    if decoded.text.count("\0", 0, 1_000) > 2:
        raise InputError(f"{file} is not text; save it as UTF-8 text, as CSV or as xlsx")
    return decoded


def encoding_notes(decoded: Decoded) -> list[str]:
    return [] if decoded.encoding == "utf-8" else [f"the encoding {decoded.encoding}"]


def table_from_text(
    decoded: Decoded, file: str, names: re.Pattern[str], stored: TableFormat
) -> Table:
    separator = SEPARATORS.get(stored.separator.lower(), stored.separator.replace("\\t", "\t"))
    if len(separator) > 1 or separator in ('"', "\n", "\r"):
        raise InputError(f"A separator is one character, or one of {', '.join(SEPARATORS)}.")
    separator = separator or separator_of_table(first_lines(decoded.text), names)
    table = table_from_rows(
        file, lambda: delimited_rows(lines_of(decoded.text), separator), names, stored.header
    )
    cells = f"cells separated by {_SEPARATOR_NAMES.get(separator, repr(separator))}"
    table.notes[:0] = [*encoding_notes(decoded), cells if len(table.columns) > 1 else "one column"]
    return table
