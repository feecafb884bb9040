"""The Measures page's charts: condition means, effects by item, and reading times."""

import io
from collections.abc import Sequence
from functools import partial

import altair as alt
import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.measures import effects
from incparse.measures.columns import MEASURES
from incparse.measures.reading_times import mean_times, numbers, read_times
from incparse.measures.request import Unit
from incparse.tables.table import column_key
from incparse.ui.measures.measuring import Results
from incparse.ui.page import plain, remembered, shown_errors
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.uploads import uploaded_file

_WINDOW = (-2, 3)  # the words shown round the critical one
_MOST_CONDITIONS = 10  # as many as there are colours
_MOST_POINTS = 5_000
_CRITICAL, _REGION, _POSITION = "Critical word", "Region", "Word position"
_NONE = "(none)"


def _guesses(columns: Sequence[str], *hints: str) -> list[str]:
    return [name for hint in hints for name in columns if hint in column_key(name)]


def _choose_column(label: str, columns: Sequence[str], guesses: list[str]) -> str:
    return st.selectbox(label, columns, columns.index(guesses[0]) if guesses else 0)


def _choose_measure(results: Results, key: str) -> str:
    measures = results.measures
    return _choose_column(key, measures, _guesses(measures, "surprisal", "attachmentcost"))


def _choose_places(results: Results) -> tuple[pd.Series, str]:
    """Where each row lies on the horizontal axis, and that axis's title."""
    ours, theirs = results.ours, results.theirs
    columns = list(theirs.columns)
    guesses = list(dict.fromkeys(_guesses(columns, "critical", "disambpos", "targetpos")))
    ways = [_POSITION, _REGION] if ours["region"].max() == 1 else [_REGION, _POSITION]
    if columns:
        ways.insert(0 if guesses else len(ways), _CRITICAL)
    way = st.selectbox("Align by", [_REGION] if results.request.by == Unit.REGION else ways)
    if way != _CRITICAL:
        return ours["region" if way == _REGION else "word_index"].astype(float), way
    critical = _choose_critical(theirs, guesses)
    places = effects.offsets(ours, critical, 0 if st.checkbox("Positions count from 0") else 1)
    if found := list(ours["word"][places == 0].unique()[:6]):
        st.caption(f"Critical words: {plain(' '.join(found))} …")
    return places.where(places.between(*_WINDOW)), "Words after the critical word"


def _choose_critical(theirs: pd.DataFrame, guesses: list[str]) -> pd.Series:
    """Each of several sentence columns may have a column of positions of its own."""
    critical = pd.Series("", theirs.index)
    for name, rows in theirs.groupby(theirs.get("sentence_column", critical.copy()), sort=False):
        column = st.selectbox(
            f"Critical word in {plain(name)}" if name else "Column of the critical word",
            dict.fromkeys([*guesses, *theirs.columns]),
            0 if len(guesses) == 1 else None,
            help="It holds the word's position, or the word itself.",
        )
        if column:
            critical[rows.index] = rows[column]
    return critical


def _choose_design(results: Results) -> pd.DataFrame:
    theirs, columns = results.theirs, list(results.theirs.columns)
    guesses = _guesses(columns, "cond")[:1] + _guesses(columns, "sentencecolumn")
    factors = st.multiselect("Condition columns", columns, guesses)
    item = _choose_column("Item column", [_NONE, *columns], _guesses(columns, "item"))
    conditions = [
        " / ".join(cell.strip() for cell in row) or "all" for row in theirs[factors].to_numpy()
    ]
    items = results.ours["sentence_id"].astype(str) if item == _NONE else theirs[item].str.strip()
    return pd.DataFrame({"condition": conditions, "item": items})


def show_conditions(results: Results) -> None:
    controls, charts = st.columns([1, 3], gap="medium")
    with controls:
        measure = _choose_measure(results, "Measure")
        design = _choose_design(results)
        places, axis = _choose_places(results)
    with charts:
        values = effects.item_values(results.ours, measure, design.assign(place=places))
        if values.empty:
            st.info("No word has a value here yet. Choose how the sentences are aligned.")
            return
        sentences = results.ours["sentence_id"]
        lost = sentences.nunique() - sentences[places.notna()].nunique()
        if lost:
            st.warning(f"{lost:,} sentences are left out: no word of theirs could be aligned.")
        conditions = list(values["condition"].unique())
        if len(conditions) > _MOST_CONDITIONS:
            st.info(f"There are {len(conditions):,} conditions; {_MOST_CONDITIONS} can be drawn.")
            return
        _show_means(values, measure, axis)
        if len(conditions) > 1:
            _show_effects(values, conditions, measure, axis)


def _show_means(values: pd.DataFrame, measure: str, axis: str) -> None:
    means = effects.means(values, ["condition", "place"])
    order, conditions = means["condition"].factorize()
    means["apart"] = means["place"] + 0.04 * (order - (len(conditions) - 1) / 2)  # intervals show
    base = alt.Chart(means).encode(
        x=alt.X("apart:Q", title=axis)
        .scale(zero=False, nice=False, padding=20)
        .axis(tickMinStep=1, format="d", grid=False),
        color=alt.Color("condition:N", sort=None, title=None)
        .scale(scheme="category10")
        .legend(orient="top", columns=4, labelLimit=200),
        tooltip=[
            "condition",
            "items",
            *(alt.Tooltip(f"{each}:Q", format=".2f") for each in ("mean", "low", "high")),
        ],
    )
    line = base.mark_line(point=True).encode(y=alt.Y("mean:Q", title=measure))
    intervals = base.mark_rule().encode(y="low:Q", y2="high:Q")
    st.altair_chart(line + intervals, height=360)
    meaning = f"{MEASURES[measure].meaning}. " if measure in MEASURES else ""
    st.caption(f"{meaning}Means over items, with 95% intervals.")


def _show_effects(values: pd.DataFrame, conditions: list[str], measure: str, axis: str) -> None:
    st.subheader("The effect in each item")
    first, second, third = st.columns(3)
    condition = first.selectbox("Condition", conditions)
    control = second.selectbox(
        "Less the control", [name for name in conditions if name != condition]
    )
    places = sorted(values["place"].unique())
    place = third.selectbox(axis, places, places.index(0) if 0 in places else 0, "{:g}".format)
    found = effects.item_effects(values[values["place"] == place], condition, control)
    if found.empty:
        st.info("No item has a value in both conditions here. Check the item column.")
        return
    mean = effects.means(found, ["place"]).iloc[0]
    interval = f" (95% interval {mean['low']:.2f} to {mean['high']:.2f})" if len(found) > 1 else ""
    st.markdown(
        f"Higher in **{(found['value'] > 0).sum()} of {len(found)}** items, by "
        f"**{mean['mean']:.2f}** on average{interval}."
    )
    bars = alt.Chart(found).mark_bar()
    st.altair_chart(
        bars.encode(
            x=alt.X("item:N", sort="-y", axis=alt.Axis(labelAngle=0, labelOverlap=True)),
            y=alt.Y("value:Q", title=f"Difference in {measure}"),
            tooltip=["item", alt.Tooltip("value:Q", format=".2f")],
        ),
        height=260,
    )


def show_reading_times(results: Results) -> None:
    """From an upload, or else from a column of the stimulus file."""
    with shown_errors(stop=False), turn():
        upload = uploaded_file(
            "Reading times, a row for each word or for each reader and word, with columns that "
            "identify the word, such as sentence_id and word_index"
        )
        times = _choose_times(results, upload)
        if times is not None:
            measure = _choose_measure(results, "Against")
            points = pd.DataFrame({"word": results.ours["word"], "time": times})
            _show_scatter(points.assign(value=results.ours[measure].astype(float)), measure)


def _choose_times(results: Results, upload: UploadedFile | None) -> pd.Series | None:
    known, times = list(results.table.columns), results.theirs
    if upload:
        read = partial(read_times, io.BytesIO(upload.getvalue()), upload.name, known)
        times = remembered("reading times", (upload.file_id, known), read)
    columns = list(times.columns)
    guesses = [
        name
        for name in columns
        if column_key(name).endswith(("rt", "rts", "time", "duration", "ms"))
        and not column_key(name).endswith(("start", "part", "items"))
    ]
    if not upload and not guesses:
        return None
    column = _choose_column("Column of times", columns, guesses or columns[-1:])
    if unread := int(numbers(times[column]).isna().sum()):
        st.warning(f"{unread:,} of its cells are not numbers such as 312.5, and are left out.")
    if not upload:
        return numbers(times[column])
    shared = [name for name in columns if name in known and name != column]
    keys = st.multiselect("Match on", shared, [name for name in shared if name != "word"])
    return mean_times(results.table, times, keys, column)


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
