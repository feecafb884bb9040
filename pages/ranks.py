"""Ranks: the paper's Table 1, measured on test data."""

import streamlit as st

from incparse.ui.page import open_page, plain
from incparse.ui.widgets.choices import read_url

if open_page("Ranks"):
    read_url()
st.title("Ranks")
st.caption(
    "At each word the parser ranks a forest of candidate trees. How often does the right one come "
    "first? This is Table 1 of Costa, Lombardo, Frasconi and Soda (2001), measured on test data."
)

# These import pandas and Altair, so the title is painted first.
from incparse.evaluation.ranks import rank_report  # noqa: E402
from incparse.ui.ranks import views  # noqa: E402

records = views.current_records()
record, genre, bins = views.choose_record(records)
ranks = rank_report(record.rank_counts(genre), bins)
st.markdown(f"**{plain(record.model)}** on {plain(views.text_name(record, genre))}")
views.show_overall(record.model, ranks)
if ranks["bins"]:
    views.show_charts(record.model, ranks)
    views.show_table_1(record, genre, ranks)

st.header("Whole sentences")
views.show_parse_scores(record, genre)

st.header("Across genres")
views.show_genres(records)
