"""The Measures page's Reading times tab: the user's times against one of our measures."""

import re
from functools import partial

import altair as alt
import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.measures.reading_times import READER, ROW, TIME, Joined, join_times
from incparse.tables import column_names
from incparse.tables.reader import sheet_names
from incparse.tables.reading_times import DECIMAL_MARKS, numbers, read_times
from incparse.ui.measures.choices import GUESS, choose_measure, choose_one, kept
from incparse.ui.measures.layouts import choose_table_format, show_notes
from incparse.ui.measures.matching import choose_matching
from incparse.ui.measures.results import Results, columns_named
from incparse.ui.page import plain, remembered, shown_errors
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.uploads import uploaded_file

_MOST_POINTS = 5_000
_SHOWN_TRIALS = 200
_LONGEST_MS = 100_000  # a column whose usual value is larger holds timestamps
_TIME_NAMES = (
    re.compile("(?:g?mean|log|raw|word|region)?rts?(?:ms)?|readingtimes?"),
    re.compile(".*(?:rts?|time|duration|dur|ms)(?<!start)(?<!part)(?<!items)"),
)


def show_reading_times(results: Results) -> pd.DataFrame | None:
    """The times come from an upload, or else from a column of the stimulus file.

    Gives the trials as `Joined` has them, or None if there are none.
    """
    with shown_errors(stop=False), turn():
        upload = uploaded_file(
            "Reading times: a row for each reader and word, with columns that identify the word, "
            "such as its item, condition and position"
        )
        trials = _uploaded_trials(results, upload) if upload else _own_trials(results)
        if trials is not None:
            measure = choose_measure(results, "Against")
            points = results.ours[["word"]].assign(
                value=results.ours[measure].astype(float), time=trials.groupby(ROW)[TIME].mean()
            )
            _show_scatter(points, measure)
        return trials
    return None


def _own_trials(results: Results) -> pd.DataFrame | None:
    theirs = results.theirs
    if not _time_guesses(theirs):
        return None
    readers = columns_named(theirs.columns, column_names.READER)
    reader = theirs[readers[0]] if readers else ""
    return pd.DataFrame({READER: reader, TIME: _choose_times(theirs), ROW: theirs.index}).dropna()


def _uploaded_trials(results: Results, upload: UploadedFile) -> pd.DataFrame:
    trials = _read_upload(upload, list(results.table.columns))
    times = _choose_times(trials)
    units, matching = choose_matching(results, trials)
    joined = join_times(units, trials, times, matching)
    _show_left_over(trials, joined)
    return joined.trials


def _time_guesses(trials: pd.DataFrame) -> list[str]:
    def holds_times(name: str) -> bool:
        digits = trials[name].head(1_000).str.extract(r"^\s*(\d{1,20})(?![\d:/-])")[0].dropna()
        return bool(len(digits)) and digits.astype(float).median() < _LONGEST_MS

    return list(filter(holds_times, columns_named(trials.columns, *_TIME_NAMES)))


def _choose_times(trials: pd.DataFrame) -> pd.Series:
    columns = list(trials.columns)
    left, right = st.columns([2, 1])
    with left:
        column = choose_one("Column of times", columns, _time_guesses(trials) or columns[-1:])
    decimal_mark = right.selectbox(
        "Decimal mark",
        DECIMAL_MARKS,
        None,
        "312{}5".format,
        placeholder=GUESS,
        **kept("Decimal mark", columns),
    )
    times = numbers(trials[column], decimal_mark or "")
    if unread := int(times.isna().sum()):
        st.warning(f"{unread:,} of its cells are not numbers such as 312.5, and are left out.")
    return times


def _show_left_over(trials: pd.DataFrame, joined: Joined) -> None:
    if len(joined.unmatched):
        st.warning(f"For {len(joined.unmatched):,} of your rows, nothing was measured.")
    if len(joined.other_words):
        pairs = "; ".join(f"your “{theirs}” is our “{ours}”" for theirs, ours in joined.examples)
        st.warning(f"In {len(joined.other_words):,} of your rows the word differs: {plain(pairs)}.")
    if len(left_over := joined.unmatched.union(joined.other_words)):
        with st.expander("These rows are left out", type="compact"):
            st.dataframe(trials.loc[left_over[:_SHOWN_TRIALS]], hide_index=True)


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
