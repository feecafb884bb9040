"""Tuning and scoring, as the noisy-channel tasks share them."""

from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter

from incparse.applications.calibration.tuning import store, weights_for
from incparse.applications.channels.decoder import MARGIN, decode
from incparse.applications.channels.sources import CHANNEL_ALONE, Model, source_of
from incparse.applications.lattice import Result, Weights
from incparse.applications.registry import TASKS
from incparse.language.trigram_files import shipped_trigram
from incparse.parser import Parser

# The values to try for Weights.language, and for the other two weights as multiples of it.
Grid = tuple[np.ndarray, np.ndarray, np.ndarray]


class Metric(NamedTuple):
    name: str
    better: str
    of: Callable[[np.ndarray], np.ndarray]  # from tallies summed over items, along the last axis


def ratio(name: str, better: str, scale: float = 100, column: int = 0) -> Metric:
    return Metric(name, better, lambda sums: scale * sums[..., column] / sums[..., column + 1])


def f1(name: str) -> Metric:
    """A tally starts with how many were right, and how many were found plus how many wanted."""
    return ratio(name, "higher", 200)


class Trial(NamedTuple):
    data: str
    inputs: Sequence[str]
    answers: Sequence[Any]
    tally: Callable[[str, Any, str], Sequence[float]]  # of an input, its answer and an output
    metrics: Sequence[Metric]  # tuning serves the first
    stride: int = 1  # `large` reads every so many items

    def sampled(self) -> "Trial":
        return self._replace(
            inputs=self.inputs[:: self.stride], answers=self.answers[:: self.stride], stride=1
        )

    def tallies(self, outputs: Sequence[str]) -> np.ndarray:
        rows = zip(self.inputs, self.answers, outputs, strict=True)
        return np.array([self.tally(*row) for row in rows], float)

    def for_system(self, name: str) -> "Trial":
        return self.sampled() if name == "large" else self


def systems(parser: Parser, cased: bool = True) -> dict[str, Model]:
    """The baselines go with `default`, which also scores them on the samples of `large`."""
    kind = parser.card["kind"]
    trigram = shipped_trigram() if cased else shipped_trigram().uncased()
    baselines = {CHANNEL_ALONE: None, "trigram": trigram} if kind == "default" else {}
    return {**baselines, kind: parser}


def best_weights(trial: Trial, results: Sequence[Result], grid: Grid, name: str) -> Weights:
    """Rerank the candidates at each point of the grid. Scores are smoothed over neighbours."""
    if name == CHANNEL_ALONE:
        grid = (np.zeros(1), np.linspace(-2, 2, 41), np.zeros(1))
    points = np.array([(1.0, *point) for point in product(*grid)])
    if name != CHANNEL_ALONE:
        points[:, 2:] *= points[:, 1:2]
    sums = 0.0
    for given, answer, result in zip(trial.inputs, trial.answers, results, strict=True):
        parts = [(it.channel, it.language, it.units, it.rarity) for it in result.candidates]
        tallies = np.array([trial.tally(given, answer, it.text) for it in result.candidates])
        sums = sums + tallies[(points @ np.array(parts).T).argmax(axis=1)]
    metric = trial.metrics[0]
    scores = metric.of(np.asarray(sums))
    smooth = gaussian_filter(scores.reshape([*map(len, grid)]), 1, mode="nearest")
    best = smooth.argmax() if metric.better == "higher" else smooth.argmin()
    weights = Weights(*points[best, 1:].round(3).tolist())
    print(f"{trial.data}, {name}: {metric.name} {scores[best]:.2f} with {weights}", flush=True)
    return weights


def tune(task: str, name: str, model: Model, dev: Trial, grid: Grid, weights: Weights) -> None:
    """Decode with the given weights, keeping many candidates, and then rerank those.

    A lattice is searched again with the new weights, since they may favour candidates that the old
    ones pruned. The candidates of all rounds are pooled. `large` is slow, and has one round.
    """
    dev = dev.for_system(name)
    module = import_module(f"incparse.applications.{task}")
    lattices, margin = module.lattices(dev.inputs), getattr(module, "MARGIN", MARGIN)
    if name == CHANNEL_ALONE:
        weights = Weights(0.0)
    pools = [Result(lattice.observed, []) for lattice in lattices]
    for _ in range(3 if name != "large" and len(lattices[0].arcs) > 1 else 1):
        results = decode(lattices, source_of(model).model, weights, count=40, margin=margin)
        for pool, result in zip(pools, results, strict=True):
            pool.candidates.extend(result.candidates)
        weights = best_weights(dev, pools, grid, name)
    store(task, weights={name: weights})


def score(task: str, name: str, model: Model, test: Trial) -> None:
    read = test.for_system(name)
    results = TASKS[task].run(read.inputs, model, weights=weights_for(task, name))
    report(task, name, test, read.tallies([result.text for result in results]))


def report(task: str, name: str, test: Trial, tallies: np.ndarray) -> None:
    """Store the scores on the whole set and on its sample, as far as there are tallies."""
    whole = len(tallies) == len(test.inputs)
    parts = [(tallies, not whole)] + [(tallies[:: test.stride], True)] * (whole and test.stride > 1)
    for (counted, sample), metric in product(parts, test.metrics):
        draws = np.random.default_rng(0).integers(len(counted), size=(1000, len(counted)))
        with np.errstate(invalid="ignore"):
            resampled = metric.of(np.array([counted[draw].sum(axis=0) for draw in draws]))
        row = {
            "data": test.data,
            "metric": metric.name,
            "better": metric.better,
            "items": len(counted),
            "sample": sample,
            "scores": {name: round(float(metric.of(counted.sum(axis=0))), 2)},
            "intervals": {name: np.nanpercentile(resampled, [2.5, 97.5]).round(2).tolist()},
        }
        print(task, *row.values(), flush=True)
        store(task, results=[row])
