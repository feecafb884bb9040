"""The Errors page's controls for one or two parsers, and the runs that those parsers make."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.errors import InputError
from incparse.evaluation.browsing import IndexedRun
from incparse.evaluation.cases import Run, sample_run
from incparse.evaluation.pairing import in_order_of, with_parses
from incparse.evaluation.saving import is_saved_run
from incparse.search.widths import WIDE
from incparse.ui.errors.sources import (
    SAMPLE,
    SAVED,
    Source,
    choose_kind_of_source,
    choose_path,
    choose_source,
    read_run,
)
from incparse.ui.page import is_local, shown_errors
from incparse.ui.serving.memory import cached_result
from incparse.ui.serving.turns import check_served, progress, turn
from incparse.ui.widgets.models import SERVED_TOKENS, choose_beam, choose_model, load_parser
from incparse.ui.widgets.uploads import uploaded_file

SERVED_WORK = 4_000_000  # tokens times the beam
_NOTHING, _MODEL, _FOLDER, _FILE = (
    "Nothing",
    "A model",
    "A model folder",
    "A file of trees or a run",
)
_RUNS_KEPT = 3
_ADVICE = "Run incparse evaluate --save on your own machine, and open its run here."


class ParserChoice(NamedTuple):
    """A model with its settings, or a file of another parser's trees, or a saved run."""

    model: str = ""
    beam: int = 0
    gold_tags: bool = False
    upload: UploadedFile | None = None

    @property
    def key(self) -> tuple[object, ...]:
        return (self.upload.file_id,) if self.upload else tuple(self)


def choose_runs() -> list[IndexedRun]:
    """Show the controls. Give one run, two to compare, or none until the controls are filled in."""
    trees, parser, settings, comparison = st.columns([1, 1, 3, 1], vertical_alignment="bottom")
    with trees:
        kind = choose_kind_of_source()
    with comparison:
        second_kind = _choose_kind_of_parser("Compare with", optional=True)
    first: ParserChoice | None = ParserChoice()
    if kind != SAVED:
        with parser:
            first_kind = _choose_kind_of_parser("Parser")
        with settings:
            first = _choose_parser(first_kind)
    with st.columns([1, 1, 3, 1])[2] if second_kind != _NOTHING else st.empty():
        second = _choose_parser(second_kind, "second ")
    try:
        source = choose_source(kind)
        if source is None or first is None:
            return []
        return _evaluate_all(source, [first, second] if second else [first])
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error


def _choose_kind_of_parser(label: str, optional: bool = False) -> str:
    kinds = [_MODEL, *([_FOLDER] if is_local() else []), _FILE]
    return st.selectbox(label, [_NOTHING, *kinds] if optional else kinds)


def _choose_parser(kind: str, prefix: str = "") -> ParserChoice | None:
    """One row of controls. None until they are filled in."""
    if kind == _NOTHING:
        return None
    if kind == _FILE:
        label = f"The {prefix}parser's trees, one for each gold tree, or a saved run"
        with shown_errors(stop=False):  # stopping the page here would lose the uploaded gold trees
            if upload := uploaded_file(label):
                return ParserChoice(upload=upload)
        return None
    model_column, beam_column, tags_column = st.columns([2, 2, 1], vertical_alignment="bottom")
    with model_column:
        if kind == _FOLDER:
            model = str(choose_path(f"{prefix}model folder".capitalize()) or "")
        else:
            model = choose_model(f"{prefix}model", f"{prefix}model".capitalize(), steps=False)
    with beam_column:
        beam = choose_beam(f"{prefix}beam")
    gold_tags = tags_column.checkbox("Gold tags", key=f"{prefix}gold tags")
    return ParserChoice(model, beam, gold_tags) if model else None


def _evaluate_all(source: Source, choices: Sequence[ParserChoice]) -> list[IndexedRun]:
    """An empty ParserChoice means the saved run itself. Parsing starts at a click on Evaluate."""
    kept = st.session_state.setdefault("evaluated runs", {})
    keys = [(source.key, choice.key) for choice in choices]
    needs_parsing = any(
        each.model and key not in kept for each, key in zip(choices, keys, strict=True)
    )
    button = st.empty()
    if needs_parsing and source.key != (SAMPLE,) and not button.button("Evaluate", type="primary"):
        return []
    button.empty()
    for choice, key in zip(choices, keys, strict=True):
        if source.key == (SAMPLE,) and choice.model:
            kept[key] = kept.pop(key, None) or _indexed_sample(choice)
        else:
            kept[key] = kept.pop(key, None) or _evaluate(source.read(), choice)
    for key in list(kept)[:-_RUNS_KEPT]:
        del kept[key]
    return [kept[key] for key in keys]


@cached_result(12, "Parsing the sample sentences…")
def _indexed_sample(choice: ParserChoice) -> IndexedRun:
    with turn():
        return IndexedRun(_parse(sample_run(), choice, lambda done: None))


def _evaluate(run: Run, choice: ParserChoice) -> IndexedRun:
    upload = choice.upload
    if upload and is_saved_run(upload.name):
        run = in_order_of(run, read_run(upload.name, upload.getvalue()))
    elif upload:
        with st.spinner("Reading the parses…"), turn():
            run = with_parses(run, upload.name, upload.getvalue())
    elif choice.model:
        with progress("Parsing sentences", len(run.cases)) as show:
            run = _parse(run, choice, show)
    with progress("Sorting the errors", len(run.cases)) as show:
        return IndexedRun(run, show)


def _parse(gold: Run, choice: ParserChoice, show: Callable[[int], object]) -> Run:
    model, beam, gold_tags, _ = choice
    lengths = [len(case.words) for case in gold.cases]
    check_served(sum(lengths), SERVED_WORK // max(beam, WIDE), "tokens at this beam", _ADVICE)
    check_served(max(lengths), SERVED_TOKENS, "tokens in a sentence", _ADVICE)
    parser = load_parser(model)
    from incparse.evaluation.running import run_parser

    return run_parser(parser, model, gold, beam, gold_tags, show=show)
