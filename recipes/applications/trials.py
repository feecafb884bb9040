"""A trial is a data set with a way to score outputs. Tuning and scoring both work on trials."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from incparse.applications.calibration.scores import Benchmark, Score
from incparse.applications.registry import TASKS
from recipes.applications.systems import System

_RESAMPLES = 1000

Measurement = tuple[Benchmark, str, Score]  # the string is the system's name


class Metric(NamedTuple):
    name: str
    better: str
    of: Callable[[np.ndarray], np.ndarray]  # from the tallies summed over items, on the last axis


def ratio(name: str, better: str, scale: float = 100, column: int = 0) -> Metric:
    """One column of the tallies, divided by the next."""
    return Metric(name, better, lambda sums: scale * sums[..., column] / sums[..., column + 1])


def f1(name: str) -> Metric:
    """For tallies that start with the number right, and the number found plus the number wanted."""
    return ratio(name, "higher", 200)


class Trial(NamedTuple):
    task: str
    data: str
    inputs: Sequence[str]
    answers: Sequence[Any]
    tally: Callable[[str, Any, str], Sequence[float]]  # counts for an input, answer and output
    metrics: Sequence[Metric]  # tuning optimises the first
    stride: int = 1  # a slow system reads one item in this many

    def for_system(self, system: System) -> "Trial":
        """The items that the system reads."""
        step = self.stride if system.slow else 1
        return self._replace(inputs=self.inputs[::step], answers=self.answers[::step])

    def tallies(self, outputs: Sequence[str]) -> np.ndarray:
        """[items, counts]"""
        rows = zip(self.inputs, self.answers, outputs, strict=True)
        return np.array([self.tally(*row) for row in rows], float)


def run_trial(system: System, trial: Trial) -> Iterator[Measurement]:
    """Run the task as a user would, with the system's own weights."""
    read = trial.for_system(system)
    results = TASKS[trial.task].run(read.inputs, system.model)
    return measurements(system.name, trial, read.tallies([result.text for result in results]))


def measurements(name: str, trial: Trial, tallies: np.ndarray) -> Iterator[Measurement]:
    """A system that read the whole set is also scored on the sample that slow systems read."""
    is_sample = len(tallies) < len(trial.inputs)
    parts = [(tallies, is_sample)]
    if not is_sample and trial.stride > 1:
        parts.append((tallies[:: trial.stride], True))
    for (counts, sample), metric in product(parts, trial.metrics):
        items = len(counts)
        benchmark = Benchmark(trial.task, trial.data, metric.name, metric.better, items, sample)
        yield benchmark, name, _bootstrapped(metric, counts)


def _bootstrapped(metric: Metric, tallies: np.ndarray) -> Score:
    draws = np.random.default_rng(0).integers(len(tallies), size=(_RESAMPLES, len(tallies)))
    with np.errstate(invalid="ignore"):  # a resample may have nothing to count
        resampled = metric.of(np.array([tallies[draw].sum(axis=0) for draw in draws]))
    low, high = np.nanpercentile(resampled, [2.5, 97.5]).round(2).tolist()
    return Score(round(float(metric.of(tallies.sum(axis=0))), 2), (low, high))
