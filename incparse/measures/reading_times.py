"""Reading times, matched to the rows of a table of measures."""

from collections.abc import Sequence
from itertools import islice
from typing import BinaryIO

import numpy as np
import pandas as pd

from incparse.errors import InputError
from incparse.tables.stimuli import read_table
from incparse.tables.table import column_key

MAX_ROWS, MAX_CELLS = 1_000_000, 10_000_000

_SPACES = " \u00a0\u202f"
# A separator of thousands that cannot be a decimal mark: 1,280.5 or 1.280,5 or 1 280.
_THOUSANDS = rf"\d{{1,3}}(?:,\d{{3}}\.\d+|\.\d{{3}},\d+|[{_SPACES}]\d{{3}}(?:[.,]\d+)?)"
_SEPARATOR = f"[.,{_SPACES}]"


def read_times(file: BinaryIO, name: str, known: Sequence[str]) -> pd.DataFrame:
    """Text cells. A column that is one of the `known` ones, apart from case, takes its name."""
    table = read_table(file, name, known)
    most = min(MAX_ROWS, MAX_CELLS // max(len(table.columns), 1))
    rows = list(islice(table.rows, most + 1))
    if len(rows) > most:
        raise InputError(f"{name} has over {most:,} rows. Give each word's mean time instead.")
    if not rows:
        raise InputError(f"{name} has no rows")
    if bad := next((row for row in rows if row.problem), None):
        raise InputError(f"{name}, line {bad.line}: {bad.problem}")
    spellings = {column_key(each): each for each in known if each not in table.columns}
    columns = [spellings.pop(column_key(each), each) for each in table.columns]
    return pd.DataFrame([row.cells for row in rows], columns=columns, dtype=str)


def numbers(cells: pd.Series) -> pd.Series:
    """Whatever is not a finite number is missing.

    Other cells tell what 1,250 is: 312,5 or 0,312 shows decimal commas, and 312 shows thousands.
    """
    grouped = cells.str.fullmatch(_THOUSANDS)
    cells = cells.mask(grouped, cells[grouped].str.replace(_SEPARATOR, "", n=1, regex=True))
    if cells.str.fullmatch(r"\s*(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+)\s*").any():
        cells = cells.str.replace(",", ".")
    elif cells.str.fullmatch(r"\s*\d{2,3}(?:\.\d+)?\s*").any():
        cells = cells.str.replace(r"^\s*(\d{1,2}),(\d{3})\s*$", r"\1\2", regex=True)
    found = pd.to_numeric(cells, errors="coerce").astype(float)
    return found.where(np.isfinite(found))


def mean_times(
    table: pd.DataFrame, times: pd.DataFrame, keys: Sequence[str], column: str
) -> pd.Series:
    """For each row of `table`, the mean of `column` over the rows of `times` with its keys."""
    if not keys:
        raise InputError(
            "The reading times need columns that the table has too, and that together identify a "
            "word: for instance sentence_id and word_index, or item, condition and word_index."
        )
    ours = _identities(table, keys)
    if ours.duplicated().any():
        raise InputError(
            f"Several rows of the table have the same {' and '.join(keys)}. "
            "Match on more columns, such as the item, the condition and word_index."
        )
    found = ours.map(numbers(times[column]).groupby(_identities(times, keys)).mean())
    if found.isna().all():
        raise InputError(f"No number in {column} matches a row by {' and '.join(keys)}.")
    return found


def _identities(frame: pd.DataFrame, keys: Sequence[str]) -> pd.Series:
    """01, 1 and 1.0 are one item."""

    def spelled(key: str) -> pd.Series:
        text = frame[key].astype(str).fillna("").str.strip().str.casefold()
        return text.str.replace(r"^0*(\d+)(?:\.0+)?$", r"\1", regex=True)

    return pd.Series(list(zip(*map(spelled, keys), strict=True)), index=frame.index).map(repr)
