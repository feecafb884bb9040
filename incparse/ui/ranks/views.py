"""The Ranks page's tables and charts, from the shipped records."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from incparse.evaluation import records as store
from incparse.evaluation.ranks import (
    PAPER_BEAM,
    PAPER_BINS,
    PAPER_OVERALL,
    PAPER_PARSES,
    RANKERS,
    table_from_bins,
)
from incparse.evaluation.records import TITLES, Record
from incparse.evaluation.report import Row
from incparse.evaluation.tables import csv_from_table, ranks_note, table_from_rows
from incparse.ui.page import plain
from incparse.ui.widgets import choices
from incparse.ui.widgets.downloads import csv_button
from incparse.ui.widgets.score_tables import show_table

_PAPER = "Costa and others, on the WSJ"
_BASELINES = {"frequent": "Most frequent path", "lowest": "Lowest attachment"}
_COLOURS = ["#1d6fd8", "#d9730d", "#2a9d76", "#8a8f98"]


@st.cache_resource(ttl="1m", show_spinner=False)
def _records() -> tuple[list[Record], list[Record]]:
    return store.fresh_and_stale(store.read_records(store.records_folder()))


def current_records() -> list[Record]:
    """The records of the models as they are now. If there is none, the page ends here."""
    fresh, stale = _records()
    if stale:
        names = ", ".join(dict.fromkeys(record.model for record in stale))
        st.warning(
            f"The records of {plain(names)} are left out: they were measured with other weights. "
            "Run `incparse records` to measure again."
        )
    if not any(record.ranks for record in fresh):
        st.info("There are no records to show. Run `incparse records` to make them.")
        st.stop()
    return fresh


def choose_record(records: Sequence[Record]) -> tuple[Record, str | None, int]:
    """A record, one of its genres or None for all, and the number of bins."""
    columns = st.columns(4)
    models = list(dict.fromkeys(record.model for record in records if record.ranks))
    with columns[0]:
        model = choices.select("model", "Model", models, "paper" if "paper" in models else None)
    by_corpus = {record.corpus: record for record in records if record.model == model}
    with columns[1]:
        record = by_corpus[choices.select("corpus", "Corpus", [*by_corpus], format_func=TITLES.get)]
    genres = list(record.ranks) if len(record.ranks) > 1 else []
    with columns[2]:
        genre = choices.select("genre", "Genre", ["all", *genres], disabled=not genres)
    with columns[3]:
        bins = choices.number("bins", "Bins", len(PAPER_BINS), most=60)
    return record, None if genre == "all" else genre, bins


def text_name(record: Record, genre: str | None) -> str:
    """The corpus and genre that the figures are of."""
    sample = "a sample of " if record.sampled_from else ""
    return f"{sample}{TITLES[record.corpus]}, {f'genre {genre}' if genre else 'all genres'}"


def show_overall(model: str, ranks: Row) -> None:
    figures = {_PAPER: (PAPER_OVERALL["first_position"], PAPER_OVERALL["mean_rank"])}
    for ranker, prefix in RANKERS.items():
        name = _BASELINES.get(ranker, f"Our model, {model}")
        figures[name] = ranks[f"{prefix}first_position"], ranks[f"{prefix}mean_rank"]
    names = list(figures)
    for column, name in zip(st.columns(4), [names[1], names[0], *names[2:]], strict=True):
        first, mean_rank = figures[name]
        column.metric(
            plain(name),
            f"{first:.1f}% first",
            f"mean rank R {mean_rank:.2f}",
            delta_color="off",
            delta_arrow="off",
        )


def show_charts(model: str, ranks: Row) -> None:
    ours = pd.DataFrame(ranks["bins"])
    lines = {
        _BASELINES.get(ranker, model): ours.assign(
            first_position=ours[f"{prefix}first_position"], mean_rank=ours[f"{prefix}mean_rank"]
        )
        for ranker, prefix in RANKERS.items()
    }
    lines = {model: lines[model], _PAPER: PAPER_BINS} | lines
    points = pd.concat(lines, names=["ranker", None]).reset_index(level="ranker")
    points["size"] = (points["smallest"] * points["largest"]) ** 0.5
    legend = alt.Legend(orient="top", title=None, labelLimit=300, columns=2)
    base = alt.Chart(points).mark_line(point=True)
    base = base.encode(
        x=alt.X("size:Q", title="Candidates in the forest")
        .scale(type="log", nice=False)
        .axis(values=[2, 5, 10, 20, 50, 100, 200, 500, 1000], format="d"),
        color=alt.Color("ranker:N", legend=legend).scale(domain=list(lines), range=_COLOURS),
        tooltip=[
            "ranker",
            "smallest",
            "largest",
            "count",
            alt.Tooltip("first_position:Q", title="% first", format=".1f"),
            alt.Tooltip("mean_rank:Q", title="R", format=".2f"),
        ],
    )
    first = alt.Y("first_position:Q", title="% first").scale(zero=False)
    mean_rank = alt.Y("mean_rank:Q", title="Mean rank R").scale(type="log", nice=False)
    mean_rank = mean_rank.axis(values=[1, 1.5, 2, 3, 5, 10, 20, 50], format="~f")
    for column, axis in zip(st.columns(2), (first, mean_rank), strict=True):
        column.altair_chart(base.encode(y=axis), height=400)


def show_table_1(record: Record, genre: str | None, ranks: Row) -> None:
    ours, theirs = st.columns([5, 2])
    table = table_from_bins(ranks["bins"])
    with ours:
        st.markdown(
            f"**{plain(record.model)}** and two baselines, on {plain(text_name(record, genre))}"
        )
        show_table(table)
    with theirs:
        st.markdown("**The paper's Table 1**")
        show_table(table_from_bins(PAPER_BINS))
    origin = {"Model": record.model, "Corpus": TITLES[record.corpus], "Genre": genre or "all"}
    name = f"ranks {record.model} {record.corpus} {genre or ''}"
    csv_button("Download as CSV", name, lambda: csv_from_table(table.assign(**origin)))
    st.caption(
        f"{ranks_note(ranks)} One baseline picks the path most frequent in training, at its lowest "
        "anchor; the other picks the lowest anchor, with its most frequent path. The corpora "
        "differ: the paper trained and tested on the Wall Street Journal, which we cannot ship, "
        "so its figures are only a rough point of comparison."
    )


def show_parse_scores(record: Record, genre: str | None) -> None:
    rows = [
        {
            "parser": f"{record.model}, from words, beam {record.beam}",
            **record.tally(genre).scores(),
        }
    ]
    if record.gold_tag_tallies:
        scores = record.tally(genre, gold_tags=True).scores()
        rows.append({"parser": f"{record.model}, gold tags, beam {PAPER_BEAM}", **scores})
    rows.append({"parser": f"{_PAPER}, gold tags, beam {PAPER_BEAM}", **PAPER_PARSES})
    st.markdown(f"Our scores are on {plain(text_name(record, genre))}.")
    show_table(table_from_rows(rows).drop(columns="% no crossing"))
    among = f" An evenly spaced sample of the corpus's {record.sampled_from:,} sentences."
    st.caption(
        "Labelled brackets without punctuation. Crossing is the mean number of crossing brackets "
        "in a sentence."
        f"{among if record.sampled_from else ''}"
    )


def show_genres(records: Sequence[Record]) -> None:
    table, scores = store.genre_table(records), store.genre_scores(records)
    legend = alt.Legend(orient="top", title=None, labelLimit=300, columns=3)
    chart = alt.Chart(scores).mark_point(filled=True, size=90, opacity=0.9)
    chart = chart.encode(
        x=alt.X("F1:Q").scale(zero=False),
        y=alt.Y("Text:N", sort=None, title=None).axis(labelLimit=200, grid=True),
        color=alt.Color("Model:N", legend=legend).scale(scheme="tableau10"),
        shape=alt.Shape("Model:N", legend=legend),
        tooltip=["Model", "Text", alt.Tooltip("F1:Q", format=".1f"), "Sentences"],
    )
    st.altair_chart(chart, height=24 * len(table) + 140)
    show_table(table, decimals=1)
    csv_button("Download genres as CSV", "F1 by genre and model", lambda: csv_from_table(table))
    st.caption(
        "F1 from words alone, on the test splits. A count with “of” is an evenly spaced sample. A "
        "genre of a few dozen sentences is only a rough guide. GUM's trees were made by a parser. "
        "The WSJ sample neither splits words at hyphens nor marks structure inside noun phrases, "
        "which costs these models some precision there."
    )
