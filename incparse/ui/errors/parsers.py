"""The Errors page's controls for one or two parsers, and the runs that those parsers make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.errors import InputError
from incparse.evaluation.browsing import IndexedRun
from incparse.evaluation.cases import Case, Run, sample_run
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
from incparse.ui.widgets import choices
from incparse.ui.widgets.models import SERVED_TOKENS, choose_beam, choose_model, load_parser
from incparse.ui.widgets.uploads import uploaded_file

SERVED_WORK = 4_000_000  # tokens times the beam
_NOTHING, _MODEL, _FOLDER, _FILE = (
    "Nothing",
    "A model",
    "A model folder",
    "A file of trees or a run",
)
_EARLIER_RUNS_KEPT = 2  # besides those on view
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


@dataclass
class Evaluation:
    """One parser's work on one treebank.

    Streamlit interrupts a page at every click. This is kept in the session, so that the work goes
    on from where it was.
    """

    wanted: bool = False  # the user has clicked Evaluate, and not Pause
    gold: Run | None = None
    parsed: dict[int, Case] = field(default_factory=dict)
    result: IndexedRun | None = None


def choose_runs() -> list[IndexedRun]:
    """Show the controls. Give one run, two to compare, or none until the controls are filled in."""
    trees, parser, settings, comparison = st.columns([1, 1, 3, 1], vertical_alignment="bottom")
    with trees:
        kind = choose_kind_of_source()
    with comparison:
        second_kind = choices.select("compare", "Compare with", [_NOTHING, *_kinds_of_parser()])
    first: ParserChoice | None = ParserChoice()
    if kind != SAVED:
        with parser:
            first_kind = choices.select("parser", "Parser", _kinds_of_parser())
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


def _kinds_of_parser() -> list[str]:
    return [_MODEL, *([_FOLDER] if is_local() else []), _FILE]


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
            model = str(choose_path(f"{prefix}folder", f"{prefix}model folder".capitalize()) or "")
        else:
            model = choose_model(f"{prefix}model", f"{prefix}model".capitalize(), steps=False)
            choices.keep(f"{prefix}model", model, "default")
    with beam_column:
        beam = choose_beam(f"{prefix}beam")
        choices.keep(f"{prefix}beam", beam, WIDE)
    gold_tags = choices.switch(f"{prefix}gold tags", "Gold tags", tags_column.checkbox)
    return ParserChoice(model, beam, gold_tags) if model else None


def _evaluate_all(source: Source, parsers: Sequence[ParserChoice]) -> list[IndexedRun]:
    """The runs that are ready. An empty ParserChoice means the saved run itself.

    A model parses the sample at once, and any other treebank after a click on Evaluate.
    """
    is_sample = source.key == (SAMPLE,)
    kept = st.session_state.setdefault("sample evaluations" if is_sample else "evaluations", {})
    keys = [(source.key, parser.key) for parser in parsers]
    evaluations = {
        key: kept.get(key) or Evaluation(wanted=is_sample or not parser.model)
        for key, parser in zip(keys, parsers, strict=True)
    }
    button, progress_bars = st.empty(), st.empty()  # a fixed place, so that no old bar stays
    if not is_sample:
        _evaluate_or_pause(button, kept, evaluations)
    runs: list[IndexedRun] = []
    for key, parser in zip(keys, parsers, strict=True):
        evaluation = evaluations[key]
        if not evaluation.wanted:
            return runs
        kept[key] = kept.pop(key, evaluation)  # the most recently used come last
        if not evaluation.result:
            with progress_bars:
                if is_sample and parser.model:
                    evaluation.result = _sample_run(parser, evaluation.parsed)
                else:
                    evaluation.result = _evaluate(source, parser, evaluation)
            evaluation.gold = None
        runs.append(evaluation.result)
        for old in [each for each in kept if each not in keys][:-_EARLIER_RUNS_KEPT]:
            del kept[old]
    button.empty()
    return runs


def _evaluate_or_pause(
    place: DeltaGenerator, kept: dict[Any, Evaluation], evaluations: dict[Any, Evaluation]
) -> None:
    """Show the button that starts or pauses the unfinished evaluations."""
    unfinished = {key: each for key, each in evaluations.items() if not each.result}

    def set_wanted(wanted: bool) -> None:
        kept.update(unfinished)
        for evaluation in unfinished.values():
            evaluation.wanted = wanted or bool(evaluation.result)

    if not all(each.wanted for each in unfinished.values()):
        place.button("Evaluate", type="primary", on_click=set_wanted, args=[True])
    elif unfinished:
        place.button("Pause", on_click=set_wanted, args=[False])


@cached_result(12, "Parsing the sample sentences…")
def _sample_run(choice: ParserChoice, _parsed: dict[int, Case]) -> IndexedRun:
    """All visitors share this result."""
    with turn():
        return IndexedRun(_parse(sample_run(), choice, _parsed, lambda done: None))


def _evaluate(source: Source, choice: ParserChoice, evaluation: Evaluation) -> IndexedRun:
    run = evaluation.gold = evaluation.gold or source.read()
    upload = choice.upload
    if upload and is_saved_run(upload.name):
        run = in_order_of(run, read_run(upload.name, upload.getvalue()))
    elif upload:
        with st.spinner("Reading the parses…"), turn():
            run = with_parses(run, upload.name, upload.getvalue())
    elif choice.model:
        with progress("Parsing sentences", len(run.cases)) as show:
            show(len(evaluation.parsed))
            run = _parse(run, choice, evaluation.parsed, show)
    with progress("Sorting the errors", len(run.cases)) as show:
        return IndexedRun(run, show)


def _parse(
    gold: Run, choice: ParserChoice, parsed: dict[int, Case], show: Callable[[int], object]
) -> Run:
    model, beam, gold_tags, _ = choice
    lengths = [len(case.words) for case in gold.cases]
    check_served(sum(lengths), SERVED_WORK // max(beam, WIDE), "tokens at this beam", _ADVICE)
    check_served(max(lengths), SERVED_TOKENS, "tokens in a sentence", _ADVICE)
    parser = load_parser(model)
    from incparse.evaluation.running import run_parser

    return run_parser(parser, model, gold, beam, gold_tags, show=show, finished=parsed)
