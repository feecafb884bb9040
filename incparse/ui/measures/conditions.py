"""The Measures page's Conditions tab: condition means, and the effect in each item."""

import re

import altair as alt
import pandas as pd
import streamlit as st

from incparse.measures import effects
from incparse.measures.columns import MEASURES
from incparse.measures.request import Unit
from incparse.ui.measures.choices import (
    choose_column,
    choose_measure,
    choose_one,
    choose_several,
    kept,
)
from incparse.ui.measures.results import Results, columns_named
from incparse.ui.measures.tables import download_csv
from incparse.ui.page import plain

_WINDOW = (-2, 3)  # the words or regions shown round the critical one
_MOST_CONDITIONS = 10  # as many as there are colours
_CRITICAL_WORD, _CRITICAL_REGION = "Critical word", "Critical region"
_REGION, _POSITION = "Region", "Word position"
_CRITICAL_NAMES = re.compile(".*(?:crit|disambpos|target(?:pos|region)).*")
_REGION_NAMES = re.compile(".*(?:region|roi|chunk|segment).*")
_FILLER = re.compile(r"(?i)(?:fillers?|practice)(?![a-z])(?!.gap)")
_NO_CONDITION = "(blank)"


def _choose_places(results: Results, items: pd.Series) -> tuple[pd.Series, str]:
    """Where each row lies on the horizontal axis, and that axis's title."""
    ours, theirs = results.ours, results.theirs
    guesses = columns_named(theirs.columns, _CRITICAL_NAMES)
    by_region = results.request.by == Unit.REGION
    ways = [_POSITION, _REGION] if ours["region"].max() == 1 else [_REGION, _POSITION]
    critical_ways = [_CRITICAL_WORD, _CRITICAL_REGION]
    if by_region:
        ways, critical_ways = [_REGION], [_CRITICAL_REGION]
    names_regions = bool(guesses) and guesses == columns_named(guesses, _REGION_NAMES)
    if names_regions:
        critical_ways.reverse()
    if len(theirs.columns):
        is_likely = names_regions or (guesses and not by_region)
        ways = critical_ways + ways if is_likely else ways + critical_ways
    way = choose_one("Align by", ways)
    if way not in critical_ways:
        return ours["region" if way == _REGION else "word_index"].astype(float), way
    unit = "word" if way == _CRITICAL_WORD else "region"
    critical = _choose_critical(theirs, guesses, unit)
    first = 0 if st.checkbox("Positions count from 0", **kept("from 0", guesses)) else 1
    if way == _CRITICAL_WORD:
        places = effects.word_offsets(ours, critical, items, first)
    else:
        places = effects.region_offsets(ours, critical, first)
    if found := list(ours["word"][places == 0].unique()[:6]):
        st.caption(f"Critical words: {plain(' '.join(found))} …")
    return places.where(places.between(*_WINDOW)), f"{unit.title()}s after the critical {unit}"


def _choose_critical(theirs: pd.DataFrame, guesses: list[str], unit: str) -> pd.Series:
    """Each of several sentence columns may have a column of positions of its own."""
    critical = pd.Series("", theirs.index)
    for name, rows in theirs.groupby(theirs.get("sentence_column", critical.copy()), sort=False):
        column = st.selectbox(
            f"Critical {unit} in {plain(name)}" if name else f"Column of the critical {unit}",
            dict.fromkeys([*guesses, *theirs.columns]),
            0 if len(guesses) == 1 else None,
            help=f"It holds the {unit}'s position{', or the word itself' * (unit == 'word')}.",
            **kept(f"critical {unit} {name}", list(theirs.columns)),
        )
        if column:
            critical[rows.index] = rows[column]
    return critical


def _choose_design(results: Results) -> pd.DataFrame:
    """The condition and item of each row, without the rows of the conditions that are left out."""
    theirs, columns = results.theirs, list(results.theirs.columns)
    factors = choose_several("Condition columns", columns, results.condition_columns)
    item = choose_column("Item column", columns, results.item_columns)
    names = (" / ".join(filter(None, map(str.strip, row))) for row in theirs[factors].to_numpy())
    conditions = pd.Series(
        [name or _NO_CONDITION for name in names] if factors else "all", theirs.index
    )
    items = theirs[item].str.strip() if item else results.ours["sentence_id"].astype(str)
    every = list(conditions.unique())
    fillers = [name for name in every if _FILLER.search(name) or name == _NO_CONDITION]
    left_out = choose_several("Leave out", every, fillers if fillers != every else [])
    return pd.DataFrame({"condition": conditions, "item": items})[~conditions.isin(left_out)]


def show_conditions(results: Results) -> None:
    controls, charts = st.columns([1, 3], gap="medium")
    with controls:
        measure = choose_measure(results, "Measure")
        design = _choose_design(results)
        places, axis = _choose_places(results, design["item"])
    with charts:
        rows, places = results.ours.loc[design.index], places[design.index]
        values = effects.item_values(rows, measure, design.assign(place=places))
        if values.empty:
            st.info(
                "No word has a value here yet. Choose how the sentences are aligned. If a critical "
                "word occurs twice in its sentence, give its position instead."
            )
            return
        sentences = rows["sentence_id"]
        lost = sentences.nunique() - sentences[places.notna()].nunique()
        if lost:
            st.warning(
                f"{lost:,} sentences are left out: their critical word or region was not found, "
                "or the word occurs twice. A column of positions is never ambiguous."
            )
        conditions = list(values["condition"].unique())
        if len(conditions) > _MOST_CONDITIONS:
            st.info(f"There are {len(conditions):,} conditions; {_MOST_CONDITIONS} can be drawn.")
        else:
            _show_means(values, measure, axis)
        _show_table_of_means(values, measure, axis)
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
    if "region" in axis.lower():
        meaning += "The values of a region's words are combined. "
    st.caption(f"{meaning}Means over items, with 95% intervals.")


def _show_table_of_means(values: pd.DataFrame, measure: str, axis: str) -> None:
    means = effects.means(values, ["condition", "place"]).sort_values("place", kind="stable")
    names = {"place": axis, "mean": f"mean {measure}", "low": "95% from", "high": "95% to"}
    means = means.rename(columns=names)
    with st.expander("The means as a table", type="compact"):
        st.dataframe(means.round(2), hide_index=True, placeholder="NA")
        download_csv("Download the means", "means", lambda: means)


def _show_effects(values: pd.DataFrame, conditions: list[str], measure: str, axis: str) -> None:
    st.subheader("The effect in each item")
    first, second, third = st.columns(3)
    condition = first.selectbox("Condition", conditions, **kept("Condition", conditions))
    with second:
        control = choose_one(
            "Minus the control", [name for name in conditions if name != condition]
        )
    places = sorted(values["place"].unique())
    start = places.index(0) if 0 in places else 0
    place = third.selectbox(axis, places, start, "{:g}".format, **kept(axis, places))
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
