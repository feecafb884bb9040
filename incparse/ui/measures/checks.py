"""The Measures page's Check the stimuli tab: each sentence's parse, and where it went badly."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from incparse.trees.brackets import tree_from_string
from incparse.trees.labels import MAIN_CLAUSES
from incparse.ui.measures.results import Results
from incparse.ui.measures.tables import download_csv, show_rows
from incparse.ui.page import plain
from incparse.ui.widgets.figures import show_tree

if TYPE_CHECKING:
    from incparse.measures.table import SentenceRows


def show_checks(results: Results) -> None:
    checks = _checks(results)
    broken = sum(bool(sentence.breakdown) for sentence in results.sentences)
    st.caption(
        f"The parser broke down on {broken:,} of {len(checks):,} sentences. Most wrong parses are "
        "not flagged, so click a sentence and look at its tree."
    )
    chosen = st.dataframe(
        checks,
        height=250,
        hide_index=True,
        key=f"checks {hash(tuple(each.stimulus.sentence for each in results.sentences))}",
        on_select="rerun",
        selection_mode="single-cell",
    )
    download_csv("Download this list", "checks", lambda: checks)
    index = next((row for row, _ in chosen.selection.cells), 0)
    sentence = results.sentences[index]
    st.markdown(f"**{index + 1}.** {plain(sentence.stimulus.sentence)}")
    if sentence.parse:
        show_tree(tree_from_string(sentence.parse))
    show_rows(results, results.table[results.ours["sentence_id"] == index + 1])


def _checks(results: Results) -> pd.DataFrame:
    def words(rows: pd.DataFrame, flag: str) -> str:
        return " ".join(rows["word"][rows[flag] == 1])

    ours = results.ours.sort_values("word_index", kind="stable")
    labels = results.theirs[results.item_columns + results.condition_columns]
    return pd.DataFrame(
        {
            "sentence_id": number,
            **labels.loc[rows.index[0]],
            "sentence": sentence.stimulus.sentence,
            "breakdown": sentence.breakdown,
            "reanalysed at": words(rows, "reanalysis"),
            "unknown words": words(rows, "unknown"),
            "remark": _remark(sentence),
            "final parse": sentence.parse,
        }
        for (number, rows), sentence in zip(
            ours.groupby("sentence_id"), results.sentences, strict=True
        )
    )


def _remark(sentence: SentenceRows) -> str:
    if not sentence.parse:
        return f"not measured: {sentence.stimulus.problem}"
    root = sentence.parse[1:].partition(" ")[0]
    return sentence.doubt or ("" if root in MAIN_CLAUSES else f"parsed as {root}, not as a clause")
