"""The player's dialogs: one saves a figure, and one looks inside the paper's network."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from incparse.figures.captions import describe_step, quoted
from incparse.figures.figure import SUFFIXES, step_figure, strip_figure, tree_figure
from incparse.figures.network import network_svg
from incparse.figures.player import player_html
from incparse.figures.views import View
from incparse.grammar.steps import extend
from incparse.ui.page import plain, shown_errors
from incparse.ui.serving.turns import on_request, turn
from incparse.ui.widgets.figures import show_svg

if TYPE_CHECKING:
    from incparse.measures.trail import Trail
    from incparse.models.calibration import Thresholds
    from incparse.parser import Parser
    from incparse.search.timeline import Timeline

_FORMAT_NAMES = {"svg": "SVG", "png": "PNG", "pdf": "PDF", "dot": "DOT", "tikz": "TikZ"}
_CANDIDATES_COMPARED = 6
_STATES_EXPLAINED = (
    "Each node's **state** is a short list of numbers, drawn as bars. It is computed from the "
    "node's label and its children's states, so states flow up the tree, and the root's gives the "
    "**score**. The network sees only labels, never words."
)
_SOFTMAX_EXPLAINED = (
    "A **softmax** over all {:,} candidates turns scores into probabilities: each gets "
    "exp(score), divided by the sum for the whole forest."
)


@st.dialog("Save", width="large")
def save_dialog(
    view: View, timeline: Timeline, thresholds: Thresholds, trail: Trail | None
) -> None:
    makers = {
        "This step": lambda: step_figure(view.tree, view.steps[-1]),
        "Plain tree": lambda: tree_figure(view.tree),
        "Every step so far": lambda: strip_figure(view.steps, view.words),
    }
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        default = "This step" if view.word else "Plain tree"
        what = st.segmented_control("Figure", list(makers), default=default, required=True)
        colour = not st.toggle("Black and white")
        st.space("stretch")
        st.download_button(
            "The player, as one offline HTML file",
            on_request(lambda: player_html(timeline, thresholds, trail)),
            "player.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
    with shown_errors(stop=False), turn():
        figure = makers[what or default]()
        with st.container(horizontal=True):
            for format, name in _FORMAT_NAMES.items():
                st.download_button(
                    name,
                    on_request(partial(figure.render, format, colour)),
                    f"tree{SUFFIXES[format]}",
                    on_click="ignore",
                    icon=":material/download:",
                )
        st.image(figure.render("svg", colour).decode())


@st.dialog("How the network sees a candidate", width="large")
@turn()
def network_dialog(view: View, parser: Parser) -> None:
    """The parser must have `Ability.NODE_STATES`."""
    network, before, taken = parser.network, view.before, view.steps[-1]
    if len(view.forest) < 2:
        st.info("This step has only one candidate. Go on to another word.")
        return
    shares = dict(view.forest.candidates())
    steps = list(dict.fromkeys([*list(shares)[:_CANDIDATES_COMPARED], taken]))
    trees = [extend(before, step, view.word) for step in steps]
    seen = [network.view(tree) for tree in trees]
    names = [f"{number}. {describe_step(before, step)}" for number, step in enumerate(steps, 1)]
    left, right = st.columns(2, gap="medium")
    with right:
        st.markdown(_STATES_EXPLAINED)
        label = plain(f"Candidate for {quoted(view.word)}") if view.word else "Candidate"
        chosen = names.index(st.selectbox(label, names, steps.index(taken)))
        st.markdown(_SOFTMAX_EXPLAINED.format(len(shares)))
        scores = [each.score for each in seen]
        _softmax_table(names, scores, [shares.get(step, 0.0) for step in steps])
    with left:
        show_svg(network_svg(trees[chosen], *seen[chosen]))


def _softmax_table(names: list[str], scores: list[float], probabilities: list[float]) -> None:
    columns = {
        "Score": st.column_config.NumberColumn(format="%.2f"),
        "Probability": st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1),
    }
    table = {"Candidate": names, "Score": scores, "Probability": probabilities}
    st.dataframe(table, column_config=columns, hide_index=True)
