"""Errors: for every wrong parse, the word where it went wrong, and why."""

import streamlit as st

from incparse.ui.page import open_page, shown_errors
from incparse.ui.widgets.choices import read_url
from incparse.ui.widgets.links import settings_from_url

if open_page("Errors"):
    read_url()
    settings_from_url({"model": str, "beam": int, "second model": str, "second beam": int})
st.title("Errors")
st.caption("For every wrong parse: the word where it went wrong, why, and what that cost.")

# These import pandas, which is slow, so the title is shown first.
from incparse.ui.errors import parsers, sentences, totals  # noqa: E402

with shown_errors():
    runs = parsers.choose_runs()
if not runs:
    st.stop()

totals.show_headline(runs)
view = totals.choose_view(runs[0], compared=len(runs) > 1)
left, right = st.columns([7, 5])
with left:
    selection = totals.choose_cases(view, runs)
with right:
    chosen = sentences.choose_case(runs, selection)
if chosen:
    sentences.show_case(runs, *chosen)
