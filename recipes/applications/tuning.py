"""Find a task's weights by grid search: decode once, then rerank the candidates at each point."""

import sys
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter

from incparse.applications.channels.sources import language_model_of
from incparse.applications.decoder import MARGIN, decode
from incparse.applications.lattice import Candidate, Lattice, Result, Weights
from incparse.errors import InputError
from recipes.applications.systems import System
from recipes.applications.trials import Trial

_CANDIDATES = 40
_ROUNDS = 3


class Grid(NamedTuple):
    """The values to try. Those of `bonus` and `rarity` are multiplied by that of `language`."""

    language: np.ndarray
    bonus: np.ndarray
    rarity: np.ndarray


_CHANNEL_ALONE_GRID = Grid(np.zeros(1), np.linspace(-2, 2, 41), np.zeros(1))


def tune_weights(
    system: System,
    dev: Trial,
    lattices_of: Callable[[Sequence[str]], list[Lattice]],
    grid: Grid,
    start: Weights = Weights(),  # noqa: B008
    margin: float = MARGIN,
) -> Weights:
    """Decode with the weights `start`, and choose the weights that best rank the candidates.

    A lattice is then decoded again with the new weights, which may favour candidates that the old
    ones pruned. The candidates of all rounds are pooled. A list of candidates needs only one round.
    """
    dev, model = dev.for_system(system), language_model_of(system.model)
    lattices = lattices_of(dev.inputs)
    weights = Weights(language=0.0) if model is None else start
    pools = [Result(lattice.observed, []) for lattice in lattices]
    is_list = all(len(lattice.arcs) == 1 for lattice in lattices)
    for _ in range(1 if system.slow or is_list else _ROUNDS):
        results = decode(lattices, model, weights, count=_CANDIDATES, margin=margin)
        for pool, result in zip(pools, results, strict=True):
            pool.candidates.extend(result.candidates)
        weights = best_weights(system, dev, pools, grid)
    return weights


def best_weights(system: System, trial: Trial, results: Sequence[Result], grid: Grid) -> Weights:
    """The best point of the grid, after each point's score is smoothed with its neighbours'."""
    if system.model is None:
        grid, points = _CHANNEL_ALONE_GRID, np.array(list(product(*_CHANNEL_ALONE_GRID)))
    else:
        points = np.array(list(product(*grid)))
        points[:, 1:] *= points[:, :1]
    sums = np.zeros(1)  # becomes [points, counts]
    for given, answer, result in zip(trial.inputs, trial.answers, results, strict=True):
        tallies = np.array([trial.tally(given, answer, each.text) for each in result.candidates])
        sums = sums + tallies[best_candidates(points, result.candidates)]
    metric = trial.metrics[0]
    with np.errstate(invalid="ignore"):
        scores = metric.of(sums)
    if np.isnan(scores).any():
        raise InputError(f"The dev data is too small to tune {trial.task}: it has nothing to find.")
    smoothed = gaussian_filter(scores.reshape([*map(len, grid)]), 1, mode="nearest")
    best = smoothed.argmax() if metric.better == "higher" else smoothed.argmin()
    weights = Weights(*points[best].round(3).tolist())
    print(f"{trial.task}: {metric.name} {scores[best]:.2f} with {weights}", file=sys.stderr)
    return weights


def best_candidates(weights: np.ndarray, candidates: Sequence[Candidate]) -> np.ndarray:
    """For each row of `weights` [points, 3], the index of the candidate with the highest score."""
    terms = np.array([(it.channel, it.language, it.units, it.rarity) for it in candidates])
    best: np.ndarray = (np.insert(weights, 0, 1.0, axis=1) @ terms.T).argmax(axis=1)
    return best
