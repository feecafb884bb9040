"""Stored test scores of the applications, and how a model compares there with the baselines.

A model's scores are in its folder, the trigram's are beside the trigram, and those of the other
baselines are with the channels. `python -m recipes application-scores` writes them.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from incparse.applications.calibration.weights import application_assets
from incparse.locations import shipped_trigram_file
from incparse.models.calibration import APPLICATION_SCORES, beside_trigram

BASELINE_SCORES = "baseline_scores.json"
ORACLE = "oracle"  # it always picks the best candidate, so it is a bound and not a baseline


class Benchmark(NamedTuple):
    """One metric on one set of items. Only scores on the same benchmark can be compared."""

    task: str
    data: str
    metric: str
    better: str  # "higher" or "lower"
    items: int
    sample: bool  # whether the items are only a sample of the data


class Score(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None  # 95%, by bootstrap over the items


Scores = dict[Benchmark, dict[str, Score]]  # the inner key is the system's name


class Comparison(NamedTuple):
    """A benchmark on which a model is not clearly better than a baseline."""

    benchmark: Benchmark
    baseline: str
    behind: bool  # False if the model is ahead, but the baseline is inside the model's interval


def read_scores(files: Iterable[Path]) -> Scores:
    """Each file is a list with one object a score. A missing file has no scores."""
    scores: Scores = {}
    for file in filter(Path.exists, files):
        for row in json.loads(file.read_bytes()):
            benchmark = Benchmark(*(row[name] for name in Benchmark._fields))
            interval = row["interval"] and tuple(row["interval"])
            scores.setdefault(benchmark, {})[row["system"]] = Score(row["score"], interval)
    return scores


def baseline_files() -> list[Path]:
    trigram = shipped_trigram_file()
    return [beside_trigram(trigram, APPLICATION_SCORES), application_assets() / BASELINE_SCORES]


def scores_of(model: str, task: str, scores: Scores) -> Scores:
    """The task's benchmarks that the model has run, without samples of sets that it read whole."""
    own = [each for each in scores if each.task == task and model in scores[each]]
    whole = {(each.data, each.metric) for each in own if not each.sample}
    return {
        each: scores[each]
        for each in own
        if not each.sample or (each.data, each.metric) not in whole
    }


def unbeaten_baselines(
    model: str, scores: Mapping[Benchmark, Mapping[str, Score]]
) -> Iterator[Comparison]:
    """Every system in `scores` but the model and the oracle counts as a baseline."""
    for benchmark, by_system in scores.items():
        own, sign = by_system[model], 1 if benchmark.better == "higher" else -1
        low, high = own.interval or (own.value, own.value)
        for name, other in by_system.items():
            behind = sign * (own.value - other.value) <= 0
            if name not in (model, ORACLE) and (behind or low <= other.value <= high):
                yield Comparison(benchmark, name, behind)
