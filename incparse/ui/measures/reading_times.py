"""The Measures page's Reading times tab: the user's times against one of our measures."""

import re
from functools import partial

import altair as alt
import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.measures.reading_times import mean_times
from incparse.tables.reader import sheet_names
from incparse.tables.reading_times import DECIMAL_MARKS, numbers, read_times
from incparse.ui.measures.columns import choose_column, choose_measure, columns_named
from incparse.ui.measures.layouts import GUESS, choose_table_format, show_notes
from incparse.ui.measures.measuring import Results
from incparse.ui.page import remembered, shown_errors
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.uploads import uploaded_file

_MOST_POINTS = 5_000
_TIME_NAMES = re.compile(".*(?:rts?|time|duration|ms)(?<!start)(?<!part)(?<!items)")


def show_reading_times(results: Results) -> None:
    """From an upload, or else from a column of the stimulus file."""
    with shown_errors(stop=False), turn():
        upload = uploaded_file(
            "Reading times, a row for each word or for each reader and word, with columns that "
            "identify the word, such as sentence_id and word_index"
        )
        times = _choose_times(results, upload)
        if times is not None:
            measure = choose_measure(results, "Against")
            points = pd.DataFrame({"word": results.ours["word"], "time": times})
            _show_scatter(points.assign(value=results.ours[measure].astype(float)), measure)


def _choose_times(results: Results, upload: UploadedFile | None) -> pd.Series | None:
    """A time for each row of the table of measures; None if there are no times."""
    known = list(results.table.columns)
    trials = _read_upload(upload, known) if upload else results.theirs
    columns = list(trials.columns)
    guesses = columns_named(columns, _TIME_NAMES)
    if not upload and not guesses:
        return None
    left, right = st.columns([3, 1])
    with left:
        column = choose_column("Column of times", columns, guesses or columns[-1:])
    decimal_mark = right.selectbox(
        "Decimal mark", DECIMAL_MARKS, None, "312{}5".format, placeholder=GUESS
    )
    times = numbers(trials[column], decimal_mark or "")
    if unread := int(times.isna().sum()):
        st.warning(f"{unread:,} of its cells are not numbers such as 312.5, and are left out.")
    if not upload:
        return times
    shared = [name for name in columns if name in known and name != column]
    keys = st.multiselect("Match on", shared, [name for name in shared if name != "word"])
    return mean_times(results.table, trials, keys, times)


def _read_upload(upload: UploadedFile, known: list[str]) -> pd.DataFrame:
    content, notes = upload.getvalue(), st.empty()
    sheets = remembered(
        "sheets of times", upload.file_id, partial(sheet_names, content, upload.name)
    )
    with st.expander("Change how the times are read", type="compact"):
        stored = choose_table_format(sheets, upload.file_id)
    read = partial(read_times, content, upload.name, known, stored)
    trials = remembered("reading times", (upload.file_id, known, stored), read)
    with notes:
        show_notes(trials.attrs["notes"])
    return trials


def _show_scatter(points: pd.DataFrame, measure: str) -> None:
    known = points.dropna()
    if known["value"].nunique() < 2 or known["time"].nunique() < 2:
        st.info("Too few words have both a time and a value to plot.")
        return
    st.markdown(
        f"{len(known):,} of {len(points):,} rows have both. Correlation "
        f"**{known['value'].corr(known['time']):.2f}**. The line joins the means of each tenth."
    )
    axes = alt.X("value:Q", title=measure), alt.Y("time:Q", title="Reading time").scale(zero=False)
    drawn = known.sample(min(len(known), _MOST_POINTS), random_state=0)
    tenths = known.groupby(known["value"].rank(pct=True).mul(9.999).astype(int))
    dots = (
        alt.Chart(drawn).mark_circle(opacity=0.3).encode(*axes, tooltip=["word", "value", "time"])
    )
    line = alt.Chart(tenths[["value", "time"]].mean()).mark_line(color="#e8710a").encode(*axes)
    st.altair_chart(dots + line, height=380)
