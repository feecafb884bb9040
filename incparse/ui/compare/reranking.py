"""Compare's hindsight view: the incremental parse beside the chart parser's, and the reranking."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from incparse.classroom.reranked_lists import (
    Reranking,
    compare_with_hindsight,
    difference,
    reranking_of,
)
from incparse.figures.captions import percentage
from incparse.locations import RERANKED, shipped_parsers
from incparse.reranking.reasons import Reason, points_by_family
from incparse.text.tokenized import Sentence
from incparse.ui.page import plain
from incparse.ui.serving.memory import cached_result
from incparse.ui.serving.turns import check_served, turn
from incparse.ui.widgets.figures import show_tree_pair
from incparse.ui.widgets.links import read_link
from incparse.ui.widgets.models import load_parser, read
from incparse.ui.widgets.score_tables import show_table

CHART_PARSER = "pcfg"  # the shipped model that this view sets beside the incremental one
SERVED_TOKENS = 60
_ROWS_SHOWN, _FEATURES_SHOWN = 7, 12


def show_hindsight(sentence: Sentence, model: str, beam: int) -> None:
    check_served(len(sentence.tokens), SERVED_TOKENS, "words and punctuation marks in this view")
    timeline, chart = read(sentence, model, beam), _reranking(sentence, sentence.text, CHART_PARSER)
    scorer = load_parser(model).scorer
    with turn():
        story = compare_with_hindsight(timeline, scorer, chart.winner)
    link = read_link(sentence.text, model=model, beam=beam, follow=str(chart.winner))
    st.markdown(f"{plain(story)} [Follow the hindsight parse word by word]({link})")
    if chart.parses[0].fallback:
        st.warning("The chart parser could not parse this sentence whole. Its parts are under X.")
    titles = [f"**Word by word: {model}**", f"**With hindsight: {CHART_PARSER}, reranked**"]
    show_tree_pair(titles, timeline.best.root, chart.winner)

    st.header("The best parses, before and after reranking")
    stages = [name for name in (CHART_PARSER, model) if name + RERANKED in shipped_parsers()]
    stage = st.radio("Parses proposed by", stages, horizontal=True) if stages[1:] else CHART_PARSER
    reranking = _reranking(sentence, sentence.text, stage)
    st.markdown(plain(reranking.summary()))
    if len(reranking.parses) > 1:
        _show_decision(reranking, _choose_rival(reranking, f"{stage} {sentence.text}"))


@cached_result(24, "Parsing with hindsight…")
def _reranking(_sentence: Sentence, text: str, model: str) -> Reranking:
    parser = load_parser(model + RERANKED)
    with turn():
        return reranking_of(parser, _sentence)


def _choose_rival(reranking: Reranking, key: str) -> int:
    order, winner = reranking.order, reranking.winner
    with turn():
        differences = [difference(reranking.parses[place].tree, winner) for place in order[1:]]
    table = pd.DataFrame(
        {
            "Rank before": [place + 1 for place in order],
            "Probability before": [percentage(reranking.before[place]) for place in order],
            "Rank after": range(1, len(order) + 1),
            "Probability after": [percentage(reranking.after[place]) for place in order],
            "How it differs from the winner": ["the winner", *differences],
        }
    )
    st.caption("Probabilities are shares of this list. Click a parse to see why it lost.")
    cell = show_table(
        table, f"parses {key}", most_rows=_ROWS_SHOWN, widths={table.columns[-1]: 560}
    )
    return order[cell.row] if cell and cell.row else reranking.rival()


def _show_decision(reranking: Reranking, rival: int) -> None:
    first = reranking.order[0]
    st.header(f"Why parse {first + 1} beats parse {rival + 1}")
    titles = [f"**The winner: parse {first + 1}**", f"**The rival: parse {rival + 1}**"]
    show_tree_pair(titles, reranking.winner, reranking.parses[rival].tree)
    with turn():
        reasons = reranking.reasons(rival)
    st.markdown(
        "The reranker adds or takes away points for each pattern in a tree, by how often that "
        "pattern marked the best parse in training. Each point of lead makes a parse 2.7 times as "
        f"probable. The winner leads by **{sum(each.points for each in reasons):.2f}** points."
    )
    families, features = st.columns([1, 2])
    with families:
        points = points_by_family(reasons)
        show_table(pd.DataFrame({"Kind of evidence": points.keys(), "Points": points.values()}))
    with features:
        rows = [
            (each.wording, _which_has_more(each), each.points) for each in reasons[:_FEATURES_SHOWN]
        ]
        table = pd.DataFrame(rows, columns=["Feature", "Which has more", "Points"])
        show_table(table, widths={"Feature": 500})
        st.caption(
            f"These are the {len(rows)} strongest of the {len(reasons)} features in which the "
            "parses differ. Positive points favour the winner: it has more of a good feature, or "
            "the rival has more of a bad one."
        )


def _which_has_more(reason: Reason) -> str:
    return "the winner" if reason.extra > 0 else "the rival"
