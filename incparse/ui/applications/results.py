"""How a task did on its benchmark, with a warning where the parser does not beat a baseline."""

import streamlit as st

from incparse.applications.calibration.tuning import results_for
from incparse.applications.calibration.verdicts import Doubt, doubts, rows_with
from incparse.ui.applications.tables import show_listing
from incparse.ui.page import plain


def show_measured(task: str, model: str) -> None:
    st.subheader("On a benchmark")
    rows = rows_with(model, results_for(task))
    if not rows:
        st.caption(f"The model {plain(model)} has not been measured on this task.")
        return
    systems = list(dict.fromkeys([model, *(name for row in rows for name in row["scores"])]))
    show_listing(
        "Benchmark results",
        ["Data", "Measure", "Items", *systems],
        (
            [
                row["data"] + ", a sample" * row["sample"],
                f"{row['metric']} ({row['better']} is better)",
                row["items"],
                *map(row["scores"].get, systems),
            ]
            for row in rows
        ),
    )
    found = list(doubts(model, rows))
    if behind := [_told(each, model) for each in found if each.behind]:
        st.warning(f"Here {model} does not beat the baseline: {'; '.join(behind)}.")
    if close := [_told(each, model) for each in found if not each.behind]:
        st.caption(f"Ahead, but by less than its own 95% interval: {'; '.join(close)}.")


def _told(doubt: Doubt, model: str) -> str:
    row, scores = doubt.row, doubt.row["scores"]
    return plain(
        f"{scores[model]:.2f} against {scores[doubt.baseline]:.2f} for “{doubt.baseline}” "
        f"in {row['metric']} on {row['data']}"
    )
