"""Controls that start from a guess, and keep the user's choice while other pages are open."""

from collections.abc import Sequence
from typing import Literal, TypedDict

import streamlit as st

from incparse.ui.measures.results import Results

GUESS = "Guess"
NO_COLUMN = "(none)"


class Kept(TypedDict):
    key: str
    persist_state: Literal["session"]


def kept(label: str, *context: object) -> Kept:
    """Arguments for a widget. Its value is kept until `context`, such as its options, changes."""
    return {"key": f"measures {label} {hash(repr(context))}", "persist_state": "session"}


def choose_one(label: str, options: Sequence[str], guesses: Sequence[str] = ()) -> str:
    start = options.index(guesses[0]) if guesses else 0
    return st.selectbox(label, options, start, **kept(label, options, start))


def choose_column(label: str, columns: Sequence[str], guesses: Sequence[str]) -> str:
    """One of the columns, or "" for none."""
    chosen = choose_one(label, [NO_COLUMN, *columns], guesses)
    return "" if chosen == NO_COLUMN else chosen


def choose_several(label: str, options: Sequence[str], guesses: Sequence[str]) -> list[str]:
    return st.multiselect(label, options, guesses, **kept(label, options, guesses))


def choose_measure(results: Results, label: str) -> str:
    measures = results.measures
    usual = [name for name in ("surprisal", "attachment_cost") if name in measures]
    return choose_one(label, measures, usual)
