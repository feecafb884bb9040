"""The Errors page's totals. A click on any of them chooses its sentences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from incparse.evaluation.browsing import NO_PHRASE, IndexedRun
from incparse.evaluation.comparison import advantages, compare
from incparse.evaluation.ranks import table_from_bins
from incparse.evaluation.report import EVALB_CUTOFF, Row
from incparse.evaluation.saving import json_from_run
from incparse.evaluation.tables import failures_note, ranks_note, table_from_rows, verdict
from incparse.ui.page import plain, remembered
from incparse.ui.serving.turns import turn
from incparse.ui.widgets import choices
from incparse.ui.widgets.downloads import download_button
from incparse.ui.widgets.score_tables import Cell, show_table

_ROWS = 12
_HIDDEN_COLUMNS = ["% no crossing", "% parsed"]  # so that the table fits beside the list
_HEADLINES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "crossing": "Crossing",
    "exact_match": "% exact",
    "tagging": "% tags right",
}


class Selection(NamedTuple):
    """The sentences behind one total."""

    title: str = "All sentences"
    places: Sequence[int] | None = None
    words: pd.DataFrame | None = None  # if the total counts words: one row for each, by place
    with_correct: bool = False  # whether sentences with no wrong bracket belong to it


def show_headline(runs: Sequence[IndexedRun]) -> None:
    """The first run's scores, and the failures of both runs."""
    totals, run = runs[0].totals, runs[0].run
    with st.container(horizontal=True, vertical_alignment="center"):
        st.metric("Sentences", f"{totals['sentences']:,}")
        st.metric("Wrong", f"{totals['wrong_sentences']:,}")
        for key, name in _HEADLINES.items():
            st.metric(name, f"{totals[key]:.2f}")
        title = f"{run.title} on {runs[0].treebank}"
        download_button("Save this run", f"run {title}", ".json", lambda: json_from_run(run))
    sample = f" An evenly spaced sample of {run.sampled_from:,} sentences."
    st.caption(f"Scores of {plain(title)}.{sample if run.sampled_from else ''}")
    for indexed in runs:
        if failures := indexed.totals["failures"]:
            _show_failures(indexed.run.title, failures, totals["sentences"])
    if run.malformed:
        with st.expander(f"Malformed gold trees, left out: {len(run.malformed):,}"):
            show_table(pd.DataFrame({"Where and why": run.malformed}), most_rows=_ROWS)


def _show_failures(title: str, failures: list[Row], sentences: int) -> None:
    st.warning(plain(failures_note(title, failures, sentences)))
    with st.expander(f"Sentences that failed, with all brackets missed: {len(failures):,}"):
        show_table(table_from_rows(failures), most_rows=_ROWS)


def choose_view(indexed: IndexedRun, compared: bool) -> str:
    views = [name for name in _VIEWS if indexed.totals["bins"] or name not in ("Causes", "Table 1")]
    views = ["Comparison", *views] if compared else views
    chosen = choices.select(
        "view",
        "Totals",
        views,
        widget=st.segmented_control,
        required=True,
        label_visibility="collapsed",
    )
    st.space(4)  # for the toolbar that a table shows above itself
    return chosen


def choose_cases(view: str, runs: Sequence[IndexedRun]) -> Selection:
    return _comparison(*runs) if view == "Comparison" else _VIEWS[view](runs[0])


def _clicked_cell(
    indexed: IndexedRun, name: str, table: pd.DataFrame, decimals: int = 1
) -> Cell | None:
    """The cell is remembered by the names of its row and column, so it suits another run too."""
    names = [str(name) for name in table.iloc[:, :1].to_numpy().ravel()]
    row, column = choices.recall("row"), choices.recall("column")
    earlier = Cell(names.index(row), column) if row in names and column in table else None
    cell = show_table(table, f"{name} {id(indexed)}", decimals, _ROWS, selected=earlier)
    choices.keep("row", names[cell.row] if cell else "")
    choices.keep("column", cell.column if cell else "")
    return cell


def _causes(indexed: IndexedRun) -> Selection:
    rows = indexed.totals["causes"]
    table = table_from_rows(rows)
    cell = _clicked_cell(indexed, "causes", table)
    st.caption(
        "Each wrong sentence has one cause: what happened to the right tree. The chosen parse "
        "first goes wrong by joining the wrong **anchor**, or the right one by the wrong **path**. "
        "In a **search error**, a right tree that was lost scores higher than the parse. In a "
        "**model error**, the parse scores at least as high as the gold tree. Click a cell to list "
        "its sentences."
    )
    if not cell:
        return Selection()
    cause = rows[cell.row]["cause"]
    detail = dict(zip(table, rows[0], strict=True))[cell.column]
    if detail in ("cause", "sentences", "share"):
        return Selection(cause.capitalize(), indexed.places_of("cause", cause))
    title = f"{cause.capitalize()}, {cell.column.lower()}"
    return Selection(title, indexed.places_of("cause detail", cause, detail))


def _kinds(indexed: IndexedRun) -> Selection:
    rows = indexed.totals["mistakes"]
    cell = _clicked_cell(indexed, "kinds", table_from_rows(rows))
    st.caption(
        "After Kummerfeld and others (2012). Every missing or extra bracket is charged to one "
        "mistake. Click a kind to list its sentences."
    )
    if not cell:
        return Selection()
    kind = rows[cell.row]["kind"]
    return Selection(f"Mistake: {kind}", indexed.places_of("kind", kind))


def _table_1(indexed: IndexedRun) -> Selection:
    rows = indexed.totals["bins"]
    cell = _clicked_cell(indexed, "bins", table_from_bins(rows), decimals=2)
    st.caption(f"Click a bin to list its misranked words. {ranks_note(indexed.totals)}")
    if not cell:
        return Selection()
    smallest, largest = rows[cell.row]["smallest"], rows[cell.row]["largest"]
    title = f"Misranked in a forest of {smallest} to {largest}"
    return Selection(title, words=indexed.misranked(smallest, largest), with_correct=True)


def _scores_by(by: str) -> Callable[[IndexedRun], Selection]:
    def view(indexed: IndexedRun) -> Selection:
        rows = indexed.totals[f"by_{by}"]
        cell = _clicked_cell(indexed, by, table_from_rows(rows).drop(columns=_HIDDEN_COLUMNS))
        st.caption(f"Labelled brackets without punctuation. Click a {by} to list its sentences.")
        return _group(indexed, by, rows[cell.row][by]) if cell else Selection()

    return view


def _group(indexed: IndexedRun, by: str, name: str) -> Selection:
    places = indexed.places_of(by, name)
    if (by, name) == ("length", f"up to {EVALB_CUTOFF}"):
        places = np.flatnonzero(indexed.table["Length"] <= EVALB_CUTOFF).tolist()
    return Selection(f"{by.capitalize()}: {name}", places)


def _confusions(facet: str) -> Callable[[IndexedRun], Selection]:
    def view(indexed: IndexedRun) -> Selection:
        counts = indexed.confusions(facet)
        cell = _clicked_cell(indexed, facet, counts.rename_axis("Gold ↓").reset_index())
        absent = f" {NO_PHRASE} means no phrase over those words." if facet == "phrases" else ""
        st.caption(
            f"Wrong {facet} only: the gold label down the side, the parser's along the top."
            f"{absent} Click a cell to list its sentences."
        )
        if not cell or cell.column not in counts:
            return Selection()
        gold = str(counts.index[cell.row])
        places = indexed.places_of(facet, gold, cell.column)
        words = indexed.mistagged(gold, cell.column) if facet == "tags" else None
        return Selection(f"Gold {gold}, parsed as {cell.column}", places, words, with_correct=True)

    return view


def _compared(first: IndexedRun, second: IndexedRun) -> tuple[Row, np.ndarray]:
    with turn():
        return compare(first.run, second.run), advantages(first.run, second.run)


def _comparison(first: IndexedRun, second: IndexedRun) -> Selection:
    comparison, advantage = remembered(
        "comparison", (first, second), lambda: _compared(first, second)
    )
    st.markdown(
        f"First: **{plain(comparison['first'])}**. Second: **{plain(comparison['second'])}**. "
        f"{verdict(comparison)}"
    )
    by = choices.select("by", "By", ["genre", "length", "kind"], widget=st.radio, horizontal=True)
    rows = comparison[f"by_{by}"]
    if by != "kind":
        overall = {by: "all"} | {key: comparison[key] for key in list(rows[0])[1:]}
        rows = [overall, *rows] if rows != [overall] else rows
    table = table_from_rows(rows)
    wins = [name for name in table.columns if name.endswith("wins")]
    table = table[list(dict.fromkeys([*table.columns[:1], *wins, *table.columns]))]
    cell = _clicked_cell(first, f"{by} against {id(second)}", table)
    st.caption("Click a row to list the sentences where they differ, or a count of wins for those.")
    column = cell.column if cell else ""
    signs = {"First wins": [1], "Second wins": [-1]}.get(column, [1, -1])
    places = set(np.flatnonzero(np.isin(np.sign(advantage), signs)).tolist())
    title = column if column in wins else "Either wins"
    if cell and (by == "kind" or cell.row):
        name = rows[cell.row][by]
        places &= {*first.places_of(by, name), *second.places_of(by, name)}
        title += f", {name}"
    return Selection(title, list(places), with_correct=True)


_VIEWS = {
    "Causes": _causes,
    "Kinds of mistake": _kinds,
    "Table 1": _table_1,
    "Genre": _scores_by("genre"),
    "Length": _scores_by("length"),
    "Phrase confusions": _confusions("phrases"),
    "Tag confusions": _confusions("tags"),
}
