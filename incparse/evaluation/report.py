"""The totals of a run, as plain values. The command prints them and the Errors page draws them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from incparse.evaluation.cases import FAILED, Case, Run
from incparse.evaluation.causes import Cause
from incparse.evaluation.parseval import percent, total
from incparse.evaluation.ranks import BINS, count_ranks, rank_report
from incparse.trees.labels import UNSCORED_PUNCTUATION
from incparse.trees.tree import Label

Row = dict[str, Any]

EVALB_CUTOFF = 40  # tokens
_BAND_WIDTH = 10


def report(run: Run, bins: int = BINS) -> Row:
    """For a parser that gives only whole trees, ranks are None and `bins` and `causes` empty."""
    cases = run.cases
    ranks = rank_report(count_ranks(rank for case in cases for rank in case.ranks), bins)
    incremental = any(case.ranks for case in cases)
    short = [case for case in cases if len(case.words) <= EVALB_CUTOFF]
    return {
        "parser": run.parser,
        "model_hash": run.model_hash or None,
        "beam": run.beam or None,
        "gold_tags": run.gold_tags,
        **scores(cases),
        "words": sum(len(case.words) for case in cases),
        "sampled_from": run.sampled_from or None,
        "wrong_sentences": sum(not case.tally.exact for case in cases),
        **(ranks if incremental else dict.fromkeys(ranks) | {"bins": []}),
        "by_length": [
            *scores_by(cases, "length"),
            {"length": f"up to {EVALB_CUTOFF}", **scores(short)},
        ],
        "by_genre": scores_by(cases, "genre"),
        "causes": cause_rows(cases) if incremental else [],
        "mistakes": mistake_rows(cases),
        "failures": failure_rows(cases),
        "malformed": run.malformed,
    }


def scores(cases: Sequence[Case]) -> Row:
    return total(case.tally for case in cases).scores()


def failure_rows(cases: Sequence[Case]) -> list[Row]:
    return [
        {"file": case.file, "line": case.line, "failure": case.failure}
        for case in cases
        if case.failure
    ]


def length_band(case: Case) -> str:
    if len(case.words) > EVALB_CUTOFF:
        return f"over {EVALB_CUTOFF}"
    first = (len(case.words) - 1) // _BAND_WIDTH * _BAND_WIDTH + 1
    return f"{first}–{first + _BAND_WIDTH - 1}"


GROUPINGS: dict[str, Callable[[Case], str]] = {
    "length": length_band,
    "genre": lambda case: case.genre,
}


def groups(cases: Sequence[Case], by: str) -> dict[str, list[int]]:
    """For each length band or each genre, the indices of its cases."""
    places = defaultdict(list)
    for place, case in enumerate(cases):
        places[GROUPINGS[by](case)].append(place)
    return {name: places[name] for name in sorted(places, key=lambda name: name.split("–")[0])}


def scores_by(cases: Sequence[Case], by: str) -> list[Row]:
    return [
        {by: name, **scores([cases[place] for place in places])}
        for name, places in groups(cases, by).items()
    ]


def cause_rows(cases: Sequence[Case]) -> list[Row]:
    """Each wrong sentence is in exactly one row."""
    wrong = [case for case in cases if case.cause]
    causes = [*Cause, FAILED] if any(case.failure for case in wrong) else [*Cause]
    rows = []
    for cause in causes:
        members = [case for case in wrong if case.cause == cause]
        errors = [case.first_error for case in members if case.first_error]
        anchors = sum(error.wrong_anchor for error in errors)
        searches = sum(error.search_error for error in errors)
        rows.append(
            {
                "cause": str(cause),
                "sentences": len(members),
                "share": percent(len(members), len(wrong)),
                "wrong_anchor": anchors,
                "wrong_path": len(errors) - anchors,
                "search_errors": searches,
                "model_errors": len(errors) - searches,
            }
        )
    return rows


def mistake_rows(cases: Sequence[Case]) -> list[Row]:
    """The costliest kind first. `brackets` adds up to all missing and extra brackets."""
    counts: Counter[str] = Counter()
    costs: Counter[str] = Counter()
    for case in cases:
        for mistake in case.mistakes:
            counts[mistake.kind] += 1
            costs[mistake.kind] += mistake.brackets
    return [
        {
            "kind": str(kind),
            "mistakes": counts[kind],
            "brackets": cost,
            "share": percent(cost, costs.total()),
            "brackets_each": cost / counts[kind],
        }
        for kind, cost in costs.most_common()
    ]


def label_confusions(case: Case) -> list[tuple[Label, Label]]:
    """(gold, proposed), with "" where one tree has no phrase over those words."""
    return [pair for mistake in case.mistakes for pair in mistake.confusions]


def tag_confusions(case: Case) -> list[tuple[Label, Label]]:
    if case.parse_tree is None or case.tally.right_tags == case.tally.words:
        return []
    pairs = zip(case.gold_tree.tags(), case.parse_tree.tags(), strict=True)
    return [
        (tag, guess) for tag, guess in pairs if tag != guess and tag not in UNSCORED_PUNCTUATION
    ]
