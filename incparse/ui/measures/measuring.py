"""The Measures page's input: stimuli and options in, a measured table out."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from incparse.errors import InputError
from incparse.locations import home
from incparse.measures.request import MAX_SPILLOVER, SPILLOVER_COLUMNS, Request, Unit
from incparse.search.widths import WIDE
from incparse.tables.layout import Layout
from incparse.tables.stimuli import read_stimuli
from incparse.tables.stimulus import Part, Stimuli, Stimulus
from incparse.text.tokenized import sentence_from_text
from incparse.ui.measures.choices import kept
from incparse.ui.measures.results import Results
from incparse.ui.page import is_local, remembered
from incparse.ui.serving.turns import check_served, progress, turn
from incparse.ui.widgets.models import affordable_beam, load_parser
from incparse.ui.widgets.uploads import uploaded_file

EXAMPLES = home() / "assets" / "measures"
CHECK_FACTOR = 4  # how much wider the beam of the check is
SERVED_STIMULI_MB = 2
SERVED_CHARACTERS = 30_000_000  # in the table, where every row repeats the user's cells
_CELL_SIZE = 20  # what even an empty cell costs, in characters
_TOKENS_A_WORD = 2  # on average, at most
_COMMAND = "For any number, run incparse measure FILE -o measures.csv"


class Source(NamedTuple):
    name: str
    content: bytes
    upload_id: str = ""  # "" for the text box


def word_limit(request: Request) -> int:
    """The page takes fewer words if the beam is wider than the default."""
    work = max(WIDE, request.beam + (request.check_beam or 0))
    return (20_000 if is_local() else 3_000) * WIDE // work


def choose_source() -> Source:
    """An uploaded file, or else the box, which starts with an example."""
    upload = uploaded_file(
        "A stimulus file",
        SERVED_STIMULI_MB,
        help="Text with a sentence a line; CSV, TSV or xlsx with a sentence, a region or a word a "
        "row; the items of Linger, Ibex or A-maze; or a SyntaxGym suite. A bar (|) in a sentence "
        "starts a new region.",
    )
    if upload:
        return Source(upload.name, upload.getvalue(), upload.file_id)
    example = (EXAMPLES / "example.csv").read_text("utf-8")
    text = st.text_area(
        "Or type sentences, or paste a table",
        example,
        height=130,
        key="stimuli",
        persist_state="session",
    )
    return Source("The box", text.encode(errors="replace"))


def choose_request(beam: int) -> tuple[Request, bool]:
    """The request, and whether the text is running text."""
    left, right = st.columns(2)
    by = Unit(left.selectbox("A row for each", [unit.value for unit in Unit], **kept("by")))
    spillover = right.selectbox(
        "Spillover words",
        range(MAX_SPILLOVER + 1),
        help="Adds the values of earlier words to each row.",
        **kept("spillover"),
    )
    spilled: Sequence[str] = SPILLOVER_COLUMNS
    if spillover:
        from incparse.measures.columns import MEASURES

        names = dict.fromkeys([*SPILLOVER_COLUMNS, *MEASURES])
        spilled = st.multiselect(
            "Columns to spill over", names, spilled, accept_new_options=True, **kept("spilled")
        )
    with st.container(horizontal=True):
        running_text = st.checkbox(
            "Running text", help="Split the text into sentences.", **kept("running")
        )
        entropy = st.checkbox("Next-word entropy", help="This measure is slow.", **kept("entropy"))
        check = st.checkbox(
            "Check the beam",
            help=f"Measures again with a beam {CHECK_FACTOR} times as wide, and flags the words "
            "whose values move.",
            **kept("check"),
        )
    check_beam = CHECK_FACTOR * beam if check else None
    return Request(beam, by, spillover, tuple(spilled), entropy, check_beam), running_text


def stimuli_of(source: Source, layout: Layout) -> Stimuli:
    with turn():
        return read_stimuli(io.BytesIO(source.content), source.name, layout)


def measure(source: Source, layout: Layout, model: str, request: Request) -> Results:
    """Each visitor's latest results are kept until the input changes."""
    key = (source, layout, model, request)
    return remembered("measured", key, lambda: _measure(stimuli_of(source, layout), model, request))


@turn()
def _within_limits(stimuli: Stimuli, request: Request) -> list[Stimulus]:
    accepted, limit = [], word_limit(request)
    words = pieces = characters = 0
    for stimulus in stimuli.stimuli:
        tokens, problem = _affordable_tokens(stimulus, request)
        rows = max(tokens, len(stimulus.words), len(stimulus.regions))
        words, pieces = words + len(stimulus.words), pieces + rows
        if words > limit or pieces > _TOKENS_A_WORD * limit:
            unit = f"{limit:,} words" if words > limit else f"{_TOKENS_A_WORD * limit:,} tokens"
            raise InputError(
                f"This page takes {unit} at this beam, and the file has more. {_COMMAND}"
            )
        characters += rows * max(map(_row_size, (*stimulus.words, *stimulus.regions)))
        characters += rows * len(stimulus.sentence)  # in the link to the Read page
        check_served(characters, SERVED_CHARACTERS, "characters in the table", _COMMAND)
        accepted.append(stimulus._replace(problem=problem))
    return accepted


def _row_size(part: Part) -> int:
    return sum(len(cell) + _CELL_SIZE for cell in part.cells)


def _affordable_tokens(stimulus: Stimulus, request: Request) -> tuple[int, str]:
    """How many tokens will be read, and if none, why."""
    if stimulus.problem:
        return 0, stimulus.problem
    try:
        sentence = sentence_from_text(stimulus.sentence)
        beam = affordable_beam(sentence, request.beam)
    except InputError as error:
        return 0, str(error)
    if beam < request.beam:
        return 0, f"this page reads so long a sentence at beam {beam} at most"
    return len(sentence.tokens), ""


def _measure(stimuli: Stimuli, model: str, request: Request) -> Results:
    accepted = _within_limits(stimuli, request)
    parser = load_parser(model)
    from incparse.measures.frame import frame_from_rows
    from incparse.measures.table import MeasureTable

    table = MeasureTable(parser, replace(stimuli, stimuli=iter(accepted)), request)
    sentences = []
    with progress("Measuring sentences", len(accepted)) as show:
        for sentence in table:
            sentences.append(sentence)
            show(len(sentences))
    rows = list(table.in_file_order(sentences))
    frame = frame_from_rows(table.header, table.columns, rows)
    keys = {
        name: each.key for name, each in zip(table.header, table.columns, strict=True) if each.key
    }
    ours, theirs = frame[list(keys)].rename(columns=keys), frame.drop(columns=list(keys))
    if "word" not in ours:
        ours["word"] = theirs["word"]
    names = {key: name for name, key in keys.items()}
    notes = table.notes[len(stimuli.notes) :]
    return Results(model, request, sentences, rows, frame, ours, theirs, names, notes)
