"""The Measures page's tables: the words, and the check of the stimuli."""

import io
from urllib.parse import quote

import pandas as pd
import streamlit as st

from incparse.measures.columns import MEASURES
from incparse.measures.export import write_delimited, write_workbook
from incparse.measures.request import SENSITIVE_BITS
from incparse.tables.stimulus import Stimulus
from incparse.trees.brackets import tree_from_string
from incparse.trees.labels import MAIN_CLAUSES
from incparse.ui.measures.measuring import Results
from incparse.ui.page import plain
from incparse.ui.serving.turns import on_request
from incparse.ui.widgets.figures import show_tree
from incparse.ui.widgets.links import read_link

SHOWN_ROWS = 3_000


def show_warnings(results: Results) -> None:
    for note in results.notes:
        st.info(plain(note[0].upper() + note[1:] + "."))
    problems = [(each.stimulus, each.stimulus.problem) for each in results.sentences]
    _warn("could not be measured", problems)
    doubts = [(each.stimulus, each.doubt) for each in results.sentences]
    _warn("should be checked", doubts)
    if "beam_sensitive" in results.ours:
        st.info(
            f"At beam {results.request.check_beam}, {results.ours['beam_sensitive'].sum():,} of "
            f"{len(results.ours):,} rows move by over {SENSITIVE_BITS} bits: see beam_sensitive."
        )


def _warn(what: str, causes: list[tuple[Stimulus, str]]) -> None:
    lines = [f"\n- In {plain(each.place)}: {plain(cause)}" for each, cause in causes if cause]
    if lines:
        st.warning(f"{len(lines):,} of the sentences {what}.{''.join(lines[:5])}")


def _word_links(results: Results, rows: pd.DataFrame) -> pd.Series:
    """Addresses of the Read page. The table shows what follows the #."""

    def link(number: int, token: int, word: str) -> str:
        sentence = "" if pd.isna(token) else results.sentences[number - 1].stimulus.sentence
        step = int(token) if sentence else None
        address = read_link(sentence, model=results.model, beam=results.request.beam, word=step)
        return f"{address}#{quote(word or ' ', safe='')}"

    fields = zip(rows["sentence_id"], rows["token_index"], rows["word"], strict=True)
    return pd.Series([link(*each) for each in fields], rows.index, dtype=str)


def _show_rows(results: Results, shown: pd.DataFrame) -> None:
    formats = {
        name: st.column_config.NumberColumn(help=measure.meaning, format="%.2f")
        if measure.kind is float
        else st.column_config.Column(help=measure.meaning)
        for name, measure in MEASURES.items()
        if name not in results.theirs
    }
    word = "incparse_word" if "incparse_word" in shown else "word"
    formats[word] = st.column_config.LinkColumn(display_text="#(.*)$", pinned=True)
    linked = shown.assign(**{word: _word_links(results, results.ours.loc[shown.index])})
    st.dataframe(linked, hide_index=True, column_config=formats, placeholder="NA")


def show_words(results: Results) -> None:
    header = list(results.table.columns)

    @on_request
    def as_csv() -> str:
        write_delimited(file := io.StringIO(), header, results.rows)
        return file.getvalue()

    @on_request
    def as_workbook() -> bytes:
        write_workbook(file := io.BytesIO(), header, results.rows)
        return file.getvalue()

    count = len(results.table)
    shown = f"The first {SHOWN_ROWS:,} of {count:,}" if count > SHOWN_ROWS else f"{count:,}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download CSV", as_csv, "measures.csv", "text/csv", on_click="ignore", type="primary"
        )
        st.download_button("Download xlsx", as_workbook, "measures.xlsx", on_click="ignore")
        st.caption(f"{shown} rows. Click a word to see the parser at that step.")
    if "surprisal" not in results.measures:
        st.caption(
            "This model does not predict words, so it has attachment costs but no surprisal."
        )
    _show_rows(results, results.table.head(SHOWN_ROWS))


def _breakdown(rows: pd.DataFrame, parse: str) -> str:
    failed = rows["status"][rows["status"].str.startswith("fallback")]
    if not parse:
        return str(rows["status"].iloc[0])
    if len(failed):
        return f"{failed.iloc[0]}, at “{rows['word'][failed.index[0]]}”"
    root = parse[1:].partition(" ")[0]
    return "" if root in MAIN_CLAUSES else f"parsed as {root}, not as a clause"


def _checks(results: Results) -> pd.DataFrame:
    def words(rows: pd.DataFrame, flag: str) -> str:
        return " ".join(rows["word"][rows[flag] == 1])

    groups = results.ours.sort_values("word_index", kind="stable").groupby("sentence_id")
    return pd.DataFrame(
        {
            "sentence_id": number,
            "sentence": sentence.stimulus.sentence,
            "breakdown": _breakdown(rows, sentence.parse),
            "reanalysed at": words(rows, "reanalysis"),
            "unknown words": words(rows, "unknown"),
            "final parse": sentence.parse,
        }
        for (number, rows), sentence in zip(groups, results.sentences, strict=True)
    )


def show_stimuli(results: Results) -> None:
    checks = _checks(results)
    st.caption(
        f"The parser broke down on {(checks['breakdown'] != '').sum():,} of {len(checks):,} "
        "sentences. A wrong parse is not flagged, so select a row and look at its tree."
    )
    key = f"checks {hash(tuple(checks['sentence']))}"  # a selection must not outlive its data
    chosen = st.dataframe(
        checks,
        height=250,
        hide_index=True,
        key=key,
        column_config={
            name: st.column_config.Column(width=190) for name in ("breakdown", "reanalysed at")
        },
        on_select="rerun",
        selection_mode="single-row-required",
    )
    number = next(iter(chosen.selection.rows), 0)
    if parse := results.sentences[number].parse:
        show_tree(tree_from_string(parse))
    _show_rows(results, results.table[results.ours["sentence_id"] == number + 1])
