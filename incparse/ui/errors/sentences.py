"""The Errors page's list of sentences, and one of them with its trees and the player."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from incparse.errors import InputError
from incparse.evaluation.browsing import Filters, IndexedRun
from incparse.evaluation.cases import Case, Run
from incparse.evaluation.explaining import explain, place_name, wrong_spans, wrong_tags
from incparse.evaluation.tables import csv_from_table
from incparse.figures.figure import tree_figure
from incparse.figures.verdicts import describe_fault
from incparse.measures.trail import JUDGING_WIDTH, Fault, Match, fault_of
from incparse.models.constraints import given_tags
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.tree import Span
from incparse.ui.errors.totals import Selection
from incparse.ui.page import plain, shown_errors
from incparse.ui.serving.turns import turn
from incparse.ui.widgets import choices
from incparse.ui.widgets.downloads import csv_button
from incparse.ui.widgets.figures import show_figure, show_tree
from incparse.ui.widgets.models import load_parser
from incparse.ui.widgets.score_tables import Cell, show_table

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
_LISTED_WORDS = ["Sentence", "At word", "Word number", "Rank", "Forest size", "Genre"]
_ANY = "any"
_SECOND = {"Wrong brackets": "In second", "Parse": "Second parse"}
_SIDE_BY_SIDE = 680  # pixels; wider trees stand one above the other
_MOST_TOKENS_DRAWN = 1_000


def choose_filters(indexed: IndexedRun, only_wrong: bool) -> Filters:
    longest = max(2, int(indexed.table["Length"].max()))
    columns = st.columns(4)
    limits = {"shortest": 1, "longest": longest}
    start = [choices.recall_number(name, limit, 1, longest) for name, limit in limits.items()]
    lengths = columns[0].slider("Length", 1, longest, (min(start), max(start)), key="lengths")
    for (name, limit), length in zip(limits.items(), lengths, strict=True):
        choices.keep(name, length, limit)
    with columns[1]:
        label = _choose_name(indexed, "label", "Wrong label")
    with columns[2]:
        words = choices.text("words", "Word", placeholder=_ANY)
    with columns[3]:
        genre = _choose_name(indexed, "genre", "Genre")
    return Filters(*lengths, label, words, genre, only_wrong)


def _choose_name(indexed: IndexedRun, facet: str, label: str) -> str:
    options = ["", *indexed.names(facet)]
    return choices.select(facet, label, options, format_func=lambda name: name or _ANY)


def choose_case(runs: Sequence[IndexedRun], selection: Selection) -> tuple[int, int | None] | None:
    """List the selected sentences or words, and give the one clicked, or else the first.

    The result is a sentence's place and, in a list of words, the word's index.
    """
    filters = choose_filters(runs[0], not selection.with_correct)
    rows, of_words = _rows(runs, selection, filters), selection.words is not None
    noun = "word" if of_words else "sentence" if selection.with_correct else "wrong sentence"
    st.markdown(f"**{plain(selection.title)}**: {len(rows):,} {noun}{'s' * (len(rows) != 1)}")
    if rows.empty:
        return None
    row = _clicked_row(rows, of_words, f"cases {hash((*runs, selection.title, filters))}")
    _export_button(rows, runs, selection.title, filters.genre)
    return int(rows.index[row]), int(rows["Word number"].iloc[row]) - 1 if of_words else None


def _rows(runs: Sequence[IndexedRun], selection: Selection, filters: Filters) -> pd.DataFrame:
    indexed, *others = runs
    rows = indexed.select(selection.places, filters)
    for other in others:
        rows = rows.join(other.table[list(_SECOND)].rename(columns=_SECOND))
    if selection.words is None:
        return rows
    # These columns describe a sentence's first error, which may be at another word.
    first_error = ["Cause", "At word", "Word number", "Error of"]
    return rows.drop(columns=first_error).join(selection.words, how="inner")


def _clicked_row(rows: pd.DataFrame, of_words: bool, key: str) -> int:
    """A row is remembered by its sentence's number, and its word's: "12" or "12.3"."""
    names = [str(place + 1) for place in rows.index]
    if of_words:
        names = [f"{name}.{word}" for name, word in zip(names, rows["Word number"], strict=True)]
    name = choices.recall("case")
    earlier = Cell(names.index(name), "Sentence") if name in names else None
    columns = _LISTED_WORDS if of_words else _LISTED
    listed = rows[[name for name in columns if name in rows and rows[name].ne("").any()]]
    cell = show_table(listed, key, most_rows=6, widths={"Sentence": 220}, selected=earlier)
    choices.keep("case", names[cell.row] if cell else "")
    return cell.row if cell else 0


def _export_button(rows: pd.DataFrame, runs: Sequence[IndexedRun], title: str, genre: str) -> None:
    parsers = zip(["Parser", "Second parser"], runs, strict=False)
    origin = {column: each.run.title for column, each in parsers}
    origin |= {"Treebank": runs[0].treebank, "Selection": title}
    name = " ".join(["errors", runs[0].run.title, runs[0].treebank, genre, title])
    csv_button("Export this list", name, lambda: csv_from_table(rows.assign(**origin)))


def show_case(runs: Sequence[IndexedRun], place: int, word: int | None) -> None:
    """Show one sentence's trees. If `word` is given, it is marked instead of the first error."""
    case = runs[0].run.cases[place]
    marked, focus = list(map(plain, case.words[:_MOST_TOKENS_DRAWN])), _focus(case, word)
    if focus is not None and focus < len(marked):
        marked[focus] = f":red-background[{marked[focus]}]"
    st.markdown(f"#### {' '.join(marked)}", anchors=False)
    genre = f"; {case.genre}" * (case.genre != "all")
    st.caption(plain(f"{case.file}, line {case.line}{genre}"))
    if word is not None and case.ranks and case.ranks[word].model:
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
    label = f"Open the player at {plain(place_name(case, word))}"
    if not choices.switch("second player" if number else "player", label, st.toggle):
        return
    from incparse.ui.widgets.player import Pane, show_pane

    with shown_errors(stop=False):
        if load_parser(run.parser).card["hash"] != run.model_hash:
            raise InputError(f"The model {run.parser} has changed since this run. Evaluate again.")
        gold = case.gold_tree
        pane = Pane(
            sentence_from_tokens(case.words),
            run.parser,
            run.beam,
            follow=gold,
            match=Match.PHRASES,
            constraint=given_tags(gold.tags()) if run.gold_tags else None,
        )
        st.caption("★ follows the trees that have the gold tree's phrases, whatever their tags.")
        show_pane(pane, f"error player {number}", word + 1)
        if case.cause and (trail := pane.trail):
            widest = pane._replace(beam=max(JUDGING_WIDTH, run.beam)).trail or trail
            verdict = describe_fault(trail, widest, "gold")
            is_search_error = case.first_error and case.first_error.search_error
            if is_search_error and fault_of(trail, widest) is Fault.MODEL:
                verdict = f"Mending the search error is not enough. {verdict}"
            st.markdown(f"**Would a wider beam help?** {plain(verdict)}")
