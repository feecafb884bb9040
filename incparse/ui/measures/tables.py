"""The Measures page's Table tab, and the warnings above the tabs."""

import io
from collections.abc import Callable
from urllib.parse import quote

import pandas as pd
import streamlit as st

from incparse.measures.columns import MEASURES
from incparse.measures.export import write_delimited, write_workbook
from incparse.measures.request import SENSITIVE_BITS
from incparse.tables.stimulus import Stimulus
from incparse.ui.measures.results import Results
from incparse.ui.page import plain
from incparse.ui.widgets.downloads import csv_button, download_button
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


def show_rows(results: Results, shown: pd.DataFrame) -> None:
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


def download_csv(label: str, title: str, make: Callable[[], pd.DataFrame]) -> None:
    def as_csv() -> str:
        frame = make()
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
        write_delimited(text := io.StringIO(), list(frame.columns), rows)
        return text.getvalue()

    csv_button(label, title, as_csv)


def show_words(results: Results) -> None:
    header = list(results.table.columns)

    def as_workbook() -> bytes:
        write_workbook(file := io.BytesIO(), header, results.rows)
        return file.getvalue()

    count = len(results.table)
    shown = f"The first {SHOWN_ROWS:,} of {count:,}" if count > SHOWN_ROWS else f"{count:,}"
    with st.container(horizontal=True, vertical_alignment="center"):
        download_csv("Download CSV", "measures", lambda: results.table)
        download_button("Download xlsx", "measures", ".xlsx", as_workbook)
        st.caption(f"{shown} rows. Click a word to see the parser at that step.")
    if "surprisal" not in results.measures:
        st.caption(
            "This model does not predict words, so it has attachment costs but no surprisal."
        )
    show_rows(results, results.table.head(SHOWN_ROWS))
