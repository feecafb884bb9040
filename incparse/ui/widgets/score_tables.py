"""Tables of scores, in which the user can click a cell."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

_ROW_HEIGHT = 35  # pixels


class Cell(NamedTuple):
    row: int
    column: str


def show_table(
    table: pd.DataFrame,
    key: str | None = None,
    decimals: int = 2,
    most_rows: int = 100,
    widths: Mapping[str, int] | None = None,
    selected: Cell | None = None,
) -> Cell | None:
    """If `key` is given, return the clicked cell. The key must change whenever the data does.

    `selected` counts as clicked when the table is first drawn.
    """
    formats = {
        str(name): st.column_config.NumberColumn(
            format="%d" if (column.dropna() % 1 == 0).all() else f"%.{decimals}f"
        )
        for name, column in table.select_dtypes("float").items()
    }
    formats |= {
        name: st.column_config.Column(width=width) for name, width in (widths or {}).items()
    }
    at_first: Any = {"selection": {"cells": [selected]}} if selected else None
    state: Any = st.dataframe(
        table,
        key=key,
        hide_index=True,
        column_config=formats,
        placeholder="",
        height=_ROW_HEIGHT * (1 + max(1, min(len(table), most_rows))) + 3,
        on_select="rerun" if key else "ignore",
        selection_mode="single-cell",
        selection_default=at_first,
    )
    cells = state["selection"]["cells"] if key else []
    return Cell(*cells[0]) if cells and cells[0][0] < len(table) else None
