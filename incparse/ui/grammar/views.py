"""The parts of the Grammar page: filters for the paths, their figures, and their coverage."""

import math

import altair as alt
import pandas as pd
import streamlit as st

from incparse.evaluation.records import read_coverage, records_folder
from incparse.evaluation.tables import csv_from_table
from incparse.figures.figure import path_figure, side_by_side
from incparse.figures.glossary import explanation, glossary
from incparse.grammar.steps import END_TAG, START, ConnectionPath
from incparse.locations import shipped_models
from incparse.models.folder import read_universe
from incparse.ui.widgets import choices
from incparse.ui.widgets.downloads import csv_button
from incparse.ui.widgets.figures import show_figure

_PAGE_SIZE = 24
_ANY = "any"
GRAMMARS = {
    "eager": "as in the paper, a phrase is present from its first word, so the outer NP of “the "
    "man with binoculars” must be guessed at “the”",
    "adjunction": "the outer NP of “the man with binoculars” appears only at “with”, by wrapping "
    "the inner one",
}
_SPECIAL = {START: "the start of the sentence", END_TAG: "the end of the sentence"}


@st.cache_resource(show_spinner=False)
def paths_of(model: str) -> tuple[str, pd.DataFrame]:
    """The model's grammar, and its paths, the most frequent first."""
    universe = read_universe(shipped_models()[model])
    paths = pd.DataFrame(universe.paths).assign(count=universe.counts)
    paths = paths[paths["count"] > 0].sort_values("count", ascending=False, kind="stable")
    return universe.grammar.value, paths


def _described(label: str) -> str:
    name = _SPECIAL.get(label) or glossary().get(label, [""])[0]
    return f"{label} · {name}" if name and label != _ANY else label


def _turn_to_first_page() -> None:
    choices.reset("page")


def choose_label(paths: pd.DataFrame, part: str) -> pd.Series:
    """For each path, whether it has the chosen label. `part` is "anchor" or "foot"."""
    labels = paths.groupby(part)["count"].sum().sort_values(ascending=False).index
    label = choices.select(
        part,
        part.capitalize(),
        [_ANY, *labels],
        format_func=_described,
        help=explanation(part),
        on_change=_turn_to_first_page,
    )
    return paths[part].eq(label) | (label == _ANY)


def show_paths(model: str, found: pd.DataFrame, paths: pd.DataFrame) -> None:
    if found.empty:
        st.info("No path has this anchor and this foot, so the parser never joins the two.")
        return
    uses = found["count"].sum()
    summary, controls = st.columns([2, 1], vertical_alignment="bottom")
    with summary:
        st.markdown(
            f"**{len(found):,}** of the {len(paths):,} paths of {model}, taken {uses:,} times in "
            f"training. Seen only once: {(found['count'] == 1).sum():,}. The anchor has a solid "
            "box, new nodes are dashed, and the foot is filled."
        )
    with controls.container(horizontal=True, vertical_alignment="bottom"):
        pages = math.ceil(len(found) / _PAGE_SIZE)
        page = choices.number("page", f"Page, of {pages:,}", 1, most=pages, width=130)
        name = " ".join(["paths", model, choices.recall("anchor"), choices.recall("foot")])
        csv_button("Download as CSV", name, lambda: _csv(found.assign(model=model)))
    panels = []
    shown = found.iloc[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    for *fields, count in shown.itertuples(index=False):
        path = ConnectionPath(*fields)
        place = "first word" if path.anchor == START else "at root" if path.at_root else ""
        notes = [f"{count:,}×", "end" if path.foot == END_TAG else place]
        panels.append((" ".join(notes).strip(), path_figure(path)))
    show_figure(side_by_side(panels))


def _csv(paths: pd.DataFrame) -> str:
    chains = {part: paths[part].map(" ".join) for part in ("wrap", "descent")}
    return csv_from_table(paths.assign(**chains))


def show_coverage(model: str, grammar: str, paths: pd.DataFrame) -> None:
    points = read_coverage(records_folder())
    base = alt.Chart(points).mark_line(point=True)
    base = base.encode(
        x=alt.X("words:Q", title="Words of training")
        .scale(type="log", nice=False)
        .axis(values=[1e3, 3e3, 1e4, 3e4, 1e5, 3e5], format="~s"),
        color=alt.Color("grammar:N", title=None, legend=alt.Legend(orient="top")).scale(
            scheme="tableau10"
        ),
        tooltip=["grammar", "words", "paths", alt.Tooltip("coverage:Q", format=".2f")],
    )
    axes = (
        alt.Y("coverage:Q", title="% of test words covered").scale(zero=False),
        alt.Y("paths:Q", title="Paths in the universe"),
    )
    for column, axis in zip(st.columns(2), axes, strict=True):
        column.altair_chart(base.encode(y=axis), height=320)
    ends = "; ".join(
        f"{row['grammar']} has {row['paths']:,} paths and covers {row['coverage']:.1f}%"
        for row in points.groupby("grammar").tail(1).to_dict("records")
    )
    st.caption(
        "A word is covered if its right path is in the universe. The training trees are MASC's "
        "and GUM's, in random order, and the test words are MASC's; the steps that start and end "
        f"a sentence are not counted. With all {points['words'].max():,} words, {ends}. The paper "
        "found 5,348 paths in a million words of the Wall Street Journal."
    )
    st.caption(_explain_counts(model, paths, points[points["grammar"] == grammar].iloc[-1]))


def _explain_counts(model: str, paths: pd.DataFrame, curve_end: pd.Series) -> str:
    """Why the model has more paths than the curve of its grammar ends with."""
    at_edges = int((paths["anchor"].eq(START) | paths["foot"].eq(END_TAG)).sum())
    words = paths.loc[paths["foot"] != END_TAG, "count"].sum()
    text = (
        f"The model {model} has {len(paths):,} paths. {at_edges:,} of them start or end a "
        f"sentence, which leaves {len(paths) - at_edges:,}"
    )
    if words <= curve_end["words"]:
        return f"{text}."
    return (
        f"{text}. That is more than the curve's {curve_end['paths']:,}, because this model also "
        f"learned from trees made by another parser. Its paths come from {words:,} words in all."
    )
