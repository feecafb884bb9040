"""Reading times, matched to the rows of a table of measures."""

from collections.abc import Sequence

import pandas as pd

from incparse.errors import InputError
from incparse.tables.cells import identifier


def mean_times(
    table: pd.DataFrame, trials: pd.DataFrame, keys: Sequence[str], times: pd.Series
) -> pd.Series:
    """For each row of `table`, the mean of `times` over the rows of `trials` with its keys."""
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
    found = ours.map(times.groupby(_identities(trials, keys)).mean())
    if found.isna().all():
        raise InputError(f"No number in {times.name} matches a row by {' and '.join(keys)}.")
    return found


def _identities(frame: pd.DataFrame, keys: Sequence[str]) -> pd.Series:
    def spelled(key: str) -> pd.Series:
        return frame[key].astype(str).fillna("").str.casefold().map(identifier)

    return pd.Series(list(zip(*map(spelled, keys), strict=True)), index=frame.index).map(repr)
