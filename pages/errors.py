"""Errors: for every wrong parse, the word where it went wrong, and why."""

import streamlit as st

from incparse.ui.page import open_page, shown_errors

open_page("Errors")
st.title("Errors")
st.caption("For every wrong parse: the word where it went wrong, why, and what that cost.")

# These import pandas, so the title is painted first.
from incparse.ui.errors import cases, runs, totals  # noqa: E402

with shown_errors():
    inspections = runs.choose_inspections()
if not inspections:
    st.stop()

totals.show_headline(inspections)
view = totals.choose_view(inspections[0], compared=len(inspections) > 1)
left, right = st.columns([7, 5])
with left:
    choice = totals.choose_cases(view, inspections)
with right:
    place = cases.choose_case(inspections, choice)
if place is not None:
    cases.show_case(inspections, place, choice.words.get(place))
