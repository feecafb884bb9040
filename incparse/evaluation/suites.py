"""Scoring SyntaxGym suites: how many items agree with the suite's predictions."""

from collections.abc import Callable, Sequence
from statistics import fmean, median
from typing import NamedTuple

from incparse.batching import chunks
from incparse.errors import InputError
from incparse.measures.rows import TREES_AT_ONCE, collector_paused
from incparse.models.kind import Ability
from incparse.models.protocols import BaseParser
from incparse.tables.formulas import Formula, Reference
from incparse.tables.syntaxgym import Item, Suite
from incparse.text.tokenized import sentence_from_text

_METRICS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": sum,
    "mean": fmean,
    "median": median,
    "max": max,
    "min": min,
    "range": lambda values: max(values) - min(values),
}

_Surprisals = dict[str, list[tuple[int, float | None]]]  # by sentence: each token's start and value


class SuiteScore(NamedTuple):
    accuracy: float
    by_prediction: list[float]
    items: int
    unmeasured: int  # items that count as wrong because a surprisal was missing


def check_suite(suite: Suite) -> None:
    """Refuse a suite that cannot be scored, before any time is spent on it."""
    if not suite.predictions:
        raise InputError(f"{suite.file}: the suite has no predictions to score")
    if suite.metric not in _METRICS:
        raise InputError(f"{suite.file}: the metric must be one of {', '.join(_METRICS)}")
    references = [each for formula in suite.predictions for each in formula.references]
    for item in suite.items:
        for region, condition in references:
            place = f"{suite.file}: item {item.number}"
            if condition not in item.conditions:
                raise InputError(
                    f"{place} has no condition {condition!r}, which a prediction needs"
                )
            stimulus = item.conditions[condition]
            if stimulus.problem:
                raise InputError(f"{place}, condition {condition!r}: {stimulus.problem}")
            if region is not None and not 1 <= region <= len(stimulus.regions):
                raise InputError(f"{place} has no region {region} in the condition {condition!r}")


def score_suite(parser: BaseParser, beam: int, suite: Suite) -> SuiteScore:
    """An item is right if all the predictions hold.

    No model makes two surprisals exactly equal, so a prediction with "=" is reported, but is left
    out of the accuracy if the suite has others.
    """
    check_suite(suite)
    parser.require(Ability.SURPRISAL)
    measured = _surprisals(parser, beam, suite)
    outcomes = [
        [_outcome(formula, item, measured, suite.metric) for formula in suite.predictions]
        for item in suite.items
    ]
    numbers = range(len(suite.predictions))
    scored = [at for at in numbers if not suite.predictions[at].has_equality] or numbers
    return SuiteScore(
        fmean(all(item[at] for at in scored) for item in outcomes),
        [fmean(bool(item[at]) for item in outcomes) for at in numbers],
        len(outcomes),
        sum(any(item[at] is None for at in scored) for item in outcomes),
    )


@collector_paused()
def _surprisals(parser: BaseParser, beam: int, suite: Suite) -> _Surprisals:
    stimuli = suite.stimuli().stimuli
    texts = dict.fromkeys(stimulus.sentence for stimulus in stimuli if not stimulus.problem)
    sentences = map(sentence_from_text, texts)
    return {
        timeline.sentence.text: [
            (token.start, moment.surprisal)
            for token, moment in zip(timeline.sentence.tokens, timeline.steps, strict=True)
        ]
        for batch in chunks(sentences, lambda each: len(each.tokens), TREES_AT_ONCE / beam)
        for timeline in parser.timelines(batch, beam)
    }


def _outcome(formula: Formula, item: Item, measured: _Surprisals, metric: str) -> bool | None:
    values: dict[Reference, float] = {}
    for reference in formula.references:
        stimulus = item.conditions[reference.condition]
        tokens = [
            value
            for start, value in measured[stimulus.sentence]
            if reference.region in (None, stimulus.region_at(start) + 1)
        ]
        known = [value for value in tokens if value is not None]
        if len(known) < len(tokens):
            return None
        values[reference] = _METRICS[metric](known) if known else 0
    return formula.holds(values.__getitem__)
