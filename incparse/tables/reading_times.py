"""Tables of reading times, and their numbers as different countries write them."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from incparse.errors import InputError
from incparse.tables.cells import without_thousands
from incparse.tables.layout import AmbiguityError, TableFormat
from incparse.tables.reader import read_tables
from incparse.tables.table import Table, column_key, listed

MAX_ROWS, MAX_CELLS = 1_000_000, 10_000_000
DECIMAL_MARKS = ".,"

_SHORTEST_MS = 50  # no reading time is shorter than this, nor longer than as many seconds
_AMBIGUOUS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # 1,250 is 1250 in London, and 1.25 in Berlin


def read_times(
    content: bytes, name: str, known: Sequence[str], stored: TableFormat
) -> pd.DataFrame:
    """Text cells. A column that is one of the `known` ones, apart from case, takes its name.

    The frame's attrs["notes"] say how the file was read.
    """
    names = re.compile("|".join(re.escape(key) for key in map(column_key, known) if key))
    table = _only_sheet(read_tables(content, name, names, stored), name, names)
    most = min(MAX_ROWS, MAX_CELLS // max(len(table.columns), 1))
    rows = list(islice(table.rows(), most + 1))
    if len(rows) > most:
        raise InputError(f"{name} has over {most:,} rows. Give each word's mean time instead.")
    if not rows:
        raise InputError(f"{name} has no rows")
    if bad := next((row for row in rows if row.problem), None):
        raise InputError(f"{name}, line {bad.line}: {bad.problem}")
    spellings = {column_key(each): each for each in known if each not in table.columns}
    columns = [spellings.pop(column_key(each), each) for each in table.columns]
    frame = pd.DataFrame([row.cells for row in rows], columns=columns, dtype=str)
    frame.attrs["notes"] = table.notes
    return frame


def _only_sheet(sheets: dict[str, Table], name: str, names: re.Pattern[str]) -> Table:
    filled = [title for title, table in sheets.items() if table.sample]
    titles = [title for title in filled if sheets[title].find(names)] or filled or [*sheets][:1]
    if len(titles) > 1:
        raise AmbiguityError(f"{name}: choose the sheet with the times, one of {listed(titles)}")
    return sheets[titles[0]]


def numbers(cells: pd.Series, decimal_mark: str = "") -> pd.Series:
    """Whatever is not a finite number is missing.

    Without `decimal_mark`, the other cells tell what 1,250 or 1.250 is. If they do not, this
    raises AmbiguityError.
    """
    is_ambiguous = cells.str.strip().str.fullmatch(_AMBIGUOUS)
    cells = cells.map({cell: without_thousands(cell) for cell in cells.unique()})
    values = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").astype(float)
    values = values.where(np.isfinite(values))
    plain = values[~is_ambiguous].dropna()
    for mark in DECIMAL_MARKS:
        doubtful = is_ambiguous & cells.str.contains(mark, regex=False)
        if not doubtful.any():
            continue
        if decimal_mark:
            is_decimal = mark == decimal_mark
        else:
            is_decimal = _is_decimal(mark, cells[doubtful], cells[plain.index], plain)
        if not is_decimal:
            values[doubtful] = (values[doubtful] * 1000).round()
    return values


def _is_decimal(mark: str, doubtful: pd.Series, others: pd.Series, values: pd.Series) -> bool:
    """The mark separates thousands if no other cell has it, and the others are milliseconds."""
    if others.str.contains(mark, regex=False).any():
        return True
    if not (values > 0).any():
        example = doubtful.iloc[0]
        raise AmbiguityError(
            f"In the column {doubtful.name}, does {example} mean {example.replace(mark, '')}, or "
            f"{float(example.replace(',', '.')):g}? Choose the decimal mark."
        )
    as_decimal = doubtful.str.replace(",", ".").astype(float).median()
    return not as_decimal < _SHORTEST_MS <= values[values > 0].median()
