"""What the Measures page has measured, in the forms that its tabs need."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from incparse.measures.request import Request
from incparse.tables import column_names
from incparse.tables.table import column_key

if TYPE_CHECKING:
    from incparse.measures.columns import Value
    from incparse.measures.table import SentenceRows

_LOOSE_CONDITION = re.compile(".*(?<!se)cond.*")  # but not "second"
_LOOSE_ITEM = re.compile(".*item(?!type|kind|cond).*")


@dataclass(frozen=True)
class Results:
    model: str
    request: Request
    sentences: list[SentenceRows]
    rows: list[list[Value]]  # in the order of the user's file
    table: pd.DataFrame  # as it is downloaded
    ours: pd.DataFrame  # our columns, under our names
    theirs: pd.DataFrame  # the user's
    names: dict[str, str]  # what the table calls each of our columns
    notes: list[str]

    @property
    def measures(self) -> list[str]:
        """The columns that can be plotted."""
        measured = self.ours.loc[:, "surprisal":"log_frequency"].select_dtypes("number")
        return [str(name) for name in measured if measured[name].notna().any()]

    @property
    def item_columns(self) -> list[str]:
        """A guess: the user's column of items, if there is one."""
        return columns_named(self.theirs.columns, column_names.ITEM, _LOOSE_ITEM)[:1]

    @property
    def condition_columns(self) -> list[str]:
        """A guess: the user's columns that tell an item's sentences apart."""
        columns = self.theirs.columns
        named = columns_named(columns, column_names.CONDITION, _LOOSE_CONDITION)[:1]
        return named + [name for name in columns if name == "sentence_column"]


def columns_named(columns: Iterable[str], *names: re.Pattern[str]) -> list[str]:
    """Those that match the first pattern come first."""
    found = (column for name in names for column in columns if name.fullmatch(column_key(column)))
    return list(dict.fromkeys(found))
