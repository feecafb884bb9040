"""Join reading times to a table of measures.

A *trial* is one row of the user's times: one reader at one word or region.
"""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from incparse.errors import InputError
from incparse.tables.cells import bare, identifier

READER, TIME, ROW = "reader", "rt", "row"
_MOST_EXAMPLES = 3


class Matching(NamedTuple):
    """How the user's trials are matched to the words or regions that were measured."""

    keys: Mapping[str, str]  # a column of the trials, and the column of ours that it must equal
    position: str = ""  # the one of those keys that counts words or regions as ours do
    first: int = 1  # the number from which it counts
    word: str = ""  # a column with the trial's word, which must agree with ours
    reader: str = ""


class Joined(NamedTuple):
    trials: pd.DataFrame  # READER, TIME, and ROW, the row of the table; indexed like the input
    unmatched: pd.Index  # the trials that have a time, but no word of ours
    other_words: pd.Index  # the trials whose word is not ours; they are left out too
    examples: list[tuple[str, str]]  # a few of those words, each with ours


def join_times(
    units: pd.DataFrame, trials: pd.DataFrame, times: pd.Series, matching: Matching
) -> Joined:
    """`units` are what readers were timed at. Their column ROW is the table's row for each, and
    "word" is their text.

    If several units share a row, as a region's words do, each reader's times for them are added.
    """
    unit = _unit_of_trials(units, trials, matching)[times.notna()]
    unmatched, unit = unit.index[unit.isna()], unit.dropna().astype(int)
    differs, examples = pd.Series(False, unit.index), []
    if matching.word:
        theirs, ours = trials[matching.word][unit.index], unit.map(units["word"])
        differs = theirs.map(bare) != ours.map(bare)
        examples = list(dict.fromkeys(zip(theirs[differs], ours[differs], strict=True)))
    unit = unit[~differs]
    if unit.empty:
        raise InputError(_nothing_matches(matching, examples))
    readers = trials[matching.reader] if matching.reader else ""
    found = pd.DataFrame({READER: readers, TIME: times, "unit": unit}).loc[unit.index]
    found[ROW] = unit.map(units[ROW])
    if units[ROW].duplicated().any():
        found = _added_by_row(found, units[ROW].value_counts())
    other_words = differs.index[differs]
    return Joined(found[[READER, TIME, ROW]], unmatched, other_words, examples[:_MOST_EXAMPLES])


def first_position(units: pd.DataFrame, trials: pd.DataFrame, matching: Matching) -> int:
    """Whether the trials count from 0 or from 1: by their words if they have any."""
    if not matching.word:
        return 0 if (trials[matching.position].map(identifier) == "0").any() else 1
    sample = trials.head(10_000)

    def agreement(first: int) -> int:
        ours = _unit_of_trials(units, sample, matching._replace(first=first)).map(units["word"])
        return int((ours.fillna("").map(bare) == sample[matching.word].map(bare)).sum())

    return max((1, 0), key=agreement)


def _unit_of_trials(units: pd.DataFrame, trials: pd.DataFrame, matching: Matching) -> pd.Series:
    """For each trial, its index in `units`; missing if there is none."""
    if not matching.keys:
        raise InputError("Choose the columns that identify a word, such as its item and position.")
    ours = _identities(units, list(matching.keys.values()))
    if ours.duplicated().any():
        raise InputError(
            f"Several of the measured words have the same {' and '.join(matching.keys.values())}. "
            "Match on more columns, such as the item, the condition and the position."
        )
    if matching.position:
        numbers = pd.to_numeric(trials[matching.position].map(identifier), errors="coerce")
        trials = trials.assign(**{matching.position: numbers + 1 - matching.first})
    return _identities(trials, list(matching.keys)).map(pd.Series(units.index, ours))


def _identities(frame: pd.DataFrame, keys: list[str]) -> pd.Series:
    def spelled(key: str) -> pd.Series:
        cells = frame[key].astype(str).fillna("")
        return cells.map({cell: identifier(cell.casefold()) for cell in cells.unique()})

    return pd.Series(list(zip(*map(spelled, keys), strict=True)), frame.index).map(repr)


def _added_by_row(found: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    """A reader who has no time for one of a row's units gets none for the row."""
    by_unit = found.groupby([READER, ROW, "unit"], sort=False)[TIME].mean()
    rows = by_unit.groupby([READER, ROW], sort=False).agg(["sum", "size"]).reset_index()
    return rows[rows["size"] == rows[ROW].map(sizes)].rename(columns={"sum": TIME})


def _nothing_matches(matching: Matching, examples: list[tuple[str, str]]) -> str:
    if examples:
        theirs, ours = examples[0]
        return f"No word of the times is the measured one: “{theirs}” falls on “{ours}”."
    return f"No time matches a measured word by {' and '.join(matching.keys)}."
