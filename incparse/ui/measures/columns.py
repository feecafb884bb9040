"""Choosing a column on the Measures page, starting from a guess by its name."""

import re
from collections.abc import Iterable, Sequence

import streamlit as st

from incparse.tables.table import column_key
from incparse.ui.measures.measuring import Results


def columns_named(columns: Iterable[str], *names: re.Pattern[str]) -> list[str]:
    """Those that match the first pattern come first."""
    found = (column for name in names for column in columns if name.fullmatch(column_key(column)))
    return list(dict.fromkeys(found))


def choose_column(label: str, columns: Sequence[str], guesses: Sequence[str]) -> str:
    return st.selectbox(label, columns, columns.index(guesses[0]) if guesses else 0)


def choose_measure(results: Results, label: str) -> str:
    measures = results.measures
    usual = [name for name in ("surprisal", "attachment_cost") if name in measures]
    return choose_column(label, measures, usual)
