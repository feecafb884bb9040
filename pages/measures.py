"""Measures: a stimulus file goes in, and one row a word comes out."""

import streamlit as st

from incparse.ui.measures import layouts, measuring
from incparse.ui.page import open_page, shown_errors
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.models import choose_beam, choose_model

open_page("Measures")
st.title("Measures")
st.caption("Surprisal, reanalysis and more for each word of your stimuli, ready for a regression.")

left, right = st.columns([3, 2], gap="medium")
with left, shown_errors():
    source = measuring.choose_source()
with right:
    model_column, beam_column = st.columns(2)
    with model_column:
        model = choose_model()
    with beam_column:
        beam = choose_beam()
    request, running_text = measuring.choose_request(beam)
    st.caption(
        f"This page takes {measuring.word_limit(request):,} words. For more, use the command "
        "**incparse measure**."
    )

with shown_errors():
    layout = layouts.choose_layout(source, running_text)
    results = measuring.measure(source, layout, model, request)

# These import torch, so the controls above are painted first.
from incparse.ui.measures import checks, conditions, mixed_model, reading_times, tables  # noqa: E402

tables.show_warnings(results)
names = ["Table", "Conditions", "Check the stimuli", "Reading times", "Mixed model"]
table_tab, conditions_tab, stimuli_tab, times_tab, model_tab = st.tabs(names, key="measures tab")
with table_tab, turn():
    tables.show_words(results)
with conditions_tab, turn():
    conditions.show_conditions(results)
with stimuli_tab, turn():
    checks.show_checks(results)
with times_tab:
    trials = reading_times.show_reading_times(results)
with model_tab:
    mixed_model.show_mixed_model(results, trials)
