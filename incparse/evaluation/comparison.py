"""Two runs over the same sentences: where each wins, and whether that could be chance."""

import numpy as np

from incparse.evaluation.cases import Run
from incparse.evaluation.pairing import in_order_of
from incparse.evaluation.report import GROUPINGS, Row, failure_rows, groups, mistake_rows

RESAMPLES = 2_000
FEWEST_SENTENCES = 20  # with fewer, a bootstrap interval is too narrow, so none is given


def compare(first: Run, second: Run) -> Row:
    """Differences are the first run's F1 minus the second's."""
    counts = _paired_counts(first, second)
    costs = [
        {row["kind"]: row["brackets"] for row in mistake_rows(run.cases)} for run in (first, second)
    ]
    return {
        "first": first.title,
        "second": second.title,
        **_difference(counts),
        "first_failures": failure_rows(first.cases),
        "second_failures": failure_rows(second.cases),
        **{
            f"by_{by}": [
                {by: name, **_difference(counts[places])}
                for name, places in groups(first.cases, by).items()
            ]
            for by in GROUPINGS
        },
        "by_kind": [
            {
                "kind": kind,
                "first_brackets": costs[0].get(kind, 0),
                "second_brackets": costs[1].get(kind, 0),
            }
            for kind in costs[0] | costs[1]
        ],
    }


def advantages(first: Run, second: Run) -> np.ndarray:
    """For each sentence, how many fewer wrong brackets the first run has."""
    return _advantages(_paired_counts(first, second))


def _paired_counts(first: Run, second: Run) -> np.ndarray:
    """[sentences, run, (matched in both trees, brackets in both trees)]."""
    second = in_order_of(first, second)
    return np.array(
        [
            [(2 * case.tally.matched, case.tally.gold + case.tally.proposed) for case in pair]
            for pair in zip(first.cases, second.cases, strict=True)
        ],
        float,
    )


def _advantages(counts: np.ndarray) -> np.ndarray:
    wrong = counts[..., 1] - counts[..., 0]
    return np.asarray(wrong[:, 1] - wrong[:, 0], int)


def _f1(sums: np.ndarray) -> np.ndarray:
    return np.asarray(100 * sums[..., 0] / np.maximum(sums[..., 1], 1))


def _interval(counts: np.ndarray) -> list[float]:
    """The 95% interval of the difference, by a paired bootstrap: each resample scores both runs."""
    random, size = np.random.default_rng(0), len(counts)
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    flat = counts.reshape(size, -1)
    resampled = _f1(np.array([draw @ flat for draw in draws]).reshape(-1, 2, 2))
    return list(map(float, np.percentile(resampled[:, 0] - resampled[:, 1], [2.5, 97.5])))


def _difference(counts: np.ndarray) -> Row:
    low, high = _interval(counts) if len(counts) >= FEWEST_SENTENCES else [None, None]
    first, second = _f1(counts.sum(axis=0)).tolist()
    advantage = _advantages(counts)
    return {
        "sentences": len(counts),
        "first_f1": first,
        "second_f1": second,
        "difference": first - second,
        "low": low,
        "high": high,
        "first_wins": int((advantage > 0).sum()),
        "second_wins": int((advantage < 0).sum()),
    }
