"""The Errors page's list of sentences, and one of them with its trees and the player."""

from collections.abc import Sequence

import streamlit as st

from incparse.errors import InputError
from incparse.evaluation.browsing import Filters, IndexedRun
from incparse.evaluation.cases import Case, Run
from incparse.evaluation.explaining import explain, place_name, wrong_spans, wrong_tags
from incparse.evaluation.tables import csv_from_table
from incparse.figures.figure import tree_figure
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.tree import Span
from incparse.ui.errors.totals import Selection
from incparse.ui.page import plain, shown_errors
from incparse.ui.serving.turns import on_request, turn
from incparse.ui.widgets.figures import show_figure, show_tree
from incparse.ui.widgets.models import load_parser
from incparse.ui.widgets.score_tables import show_table

_LISTED = [
    "Sentence",
    "Wrong brackets",
    "In second",
    "At word",
    "Cause",
    "Mistakes",
    "Length",
    "Genre",
]
_SECOND = {"Wrong brackets": "In second", "Parse": "Second parse"}
_SIDE_BY_SIDE = 680  # pixels; wider trees stand one above the other
_MOST_TOKENS_DRAWN = 1_000


def choose_filters(indexed: IndexedRun, only_wrong: bool) -> Filters:
    longest = max(2, int(indexed.table["Length"].max()))
    columns = st.columns(4)
    lengths = columns[0].slider("Length", 1, longest, (1, longest))
    label = columns[1].selectbox("Wrong label", indexed.names("label"), None, placeholder="any")
    words = columns[2].text_input("Word", placeholder="any")
    genre = columns[3].selectbox("Genre", indexed.names("genre"), None, placeholder="any")
    return Filters(*lengths, label or "", words, genre or "", only_wrong)


def choose_case(runs: Sequence[IndexedRun], selection: Selection) -> int | None:
    """List the selected sentences. Give the place of the one clicked, or else of the first."""
    indexed, *others = runs
    filters = choose_filters(indexed, not selection.with_correct)
    rows = indexed.select(selection.places, filters)
    for other in others:
        theirs = other.table[list(_SECOND)].rename(columns=_SECOND)
        rows = rows.join(theirs)
    with st.container(horizontal=True, vertical_alignment="center"):
        noun = ("" if selection.with_correct else "wrong ") + (
            "sentence" if len(rows) == 1 else "sentences"
        )
        st.markdown(f"**{plain(selection.title)}**: {len(rows):,} {noun}", width="stretch")
        st.download_button(
            "Export this list",
            on_request(lambda: csv_from_table(rows)),
            "errors.csv",
            "text/csv",
            on_click="ignore",
        )
    if rows.empty:
        return None
    listed = rows[[name for name in _LISTED if name in rows and rows[name].ne("").any()]]
    key = f"cases {hash((*runs, selection.title, filters))}"
    cell = show_table(listed, key, most_rows=6, widths={"Sentence": 220})
    return int(rows.index[cell.row if cell else 0])


def show_case(runs: Sequence[IndexedRun], place: int, word: int | None) -> None:
    """Show one sentence's trees. If `word` is given, it is marked instead of the first error."""
    case = runs[0].run.cases[place]
    marked, focus = list(map(plain, case.words[:_MOST_TOKENS_DRAWN])), _focus(case, word)
    if focus is not None and focus < len(marked):
        marked[focus] = f":red-background[{marked[focus]}]"
    st.markdown(f"#### {' '.join(marked)}", anchors=False)
    genre = f"; {case.genre}" * (case.genre != "all")
    st.caption(plain(f"{case.file}, line {case.line}{genre}"))
    if word is not None:
        rank = case.ranks[word]
        st.markdown(
            f"Given the right tree so far, the right candidate for {plain(place_name(case, word))} "
            f"ranks {rank.model} of {rank.forest}."
        )
    for number, indexed in enumerate(runs):
        run = indexed.run
        if len(runs) > 1:
            st.markdown(f"**{plain(run.title)}**")
        st.markdown(plain(explain(run.cases[place])))
        if len(runs) == 1 or run.cases[place].parse != case.gold:
            _show_trees(run.cases[place])
        _show_player(run, run.cases[place], None if number else word, number)


def _focus(case: Case, word: int | None) -> int | None:
    return case.first_error.word if word is None and case.cause and case.first_error else word


@turn()
def _show_trees(case: Case) -> None:
    gold, parse = case.gold_tree, case.parse_tree
    if len(case.words) > _MOST_TOKENS_DRAWN:
        return
    if parse is None:
        show_tree(gold)
        return
    lines = []
    for mistake in case.mistakes:
        missing, extra = (_named(case, spans) for spans in wrong_spans(case, parse, [mistake]))
        parts = [
            f"{name} {text}" for name, text in (("missing", missing), ("extra", extra)) if text
        ]
        lines.append(f"- **{mistake.kind}**: {plain('; '.join(parts))}")
    st.markdown("\n".join(lines))
    missing_spans, extra_spans = wrong_spans(case, parse, case.mistakes)
    gold_figure = tree_figure(gold, missing_spans + wrong_tags(gold, parse))
    narrow = gold_figure.drawing.width <= _SIDE_BY_SIDE
    left, right = st.columns(2) if narrow else (st.container(), st.container())
    with left:
        st.caption("The gold tree. Boxes mark what the parse lacks.")
        show_figure(gold_figure)
    with right:
        st.caption("The parse. Boxes mark what is wrong.")
        show_tree(parse, extra_spans + wrong_tags(parse, gold))


def _named(case: Case, spans: list[Span]) -> str:
    names = []
    for label, start, end in spans:
        words = case.words[start:end]
        shortened = words if len(words) < 6 else [*words[:2], "…", *words[-2:]]
        names.append(f"[{label} {' '.join(shortened)}]")
    return ", ".join(names)


def _show_player(run: Run, case: Case, word: int | None, number: int) -> None:
    if not case.ranks:
        return
    word = _focus(case, word) or 0
    if not st.toggle(
        f"Open the player at {plain(place_name(case, word))}", key=f"player open {number}"
    ):
        return
    from incparse.ui.widgets.player import show_player

    with shown_errors(stop=False):
        if load_parser(run.parser).card["hash"] != run.model_hash:
            raise InputError(f"The model {run.parser} has changed since this run. Evaluate again.")
        st.caption(
            "★ follows the gold tree's *reading*. A reading includes trees with other tags, NML "
            "or single-child phrases, so it can survive longer than the exact tree described above."
        )
        if run.gold_tags:
            st.caption("The player chooses its own tags, so its beam may differ from this run's.")
        sentence = sentence_from_tokens(case.words)
        key = f"error player {number}"
        show_player(sentence, run.parser, run.beam, key=key, word=word + 1, follow=case.gold_tree)
