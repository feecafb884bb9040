"""Fit a reranker: make each list's best parses probable, under a Gaussian prior on the weights."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from incparse.evaluation.parseval import brackets
from incparse.grammar.ragged import log_softmax_in_runs
from incparse.models.parses import Parse
from incparse.reranking.features import Surface, features_at
from incparse.reranking.local_trees import differing_local_trees
from incparse.reranking.reranker import FIRST_STAGE, SECOND_OPINION, TreeScorer, list_scores
from incparse.trees.tree import Tree

_LEAST_LISTS = 3  # a feature must tell parses apart in this many lists
_LEAST_WEIGHT = 0.02  # smaller weights would fill most of the file, and hardly change a score
_ITERATIONS = 80


class TrainingList(NamedTuple):
    """One k-best list. A parse has the features of its local trees.

    Its two scores are stored as if they were the counts of two more local trees.
    """

    local_trees: sparse.csr_array  # [parses, local trees]
    features: sparse.csr_array  # [local trees, names]
    names: list[str]
    best: np.ndarray  # by parse: whether it has the list's highest F1


class Examples(NamedTuple):
    """Many lists as one, with their parses and their local trees end to end."""

    local_trees: sparse.csr_array
    features: sparse.csr_array
    names: list[str]
    best: np.ndarray
    starts: np.ndarray  # each list's first parse


def example_from(
    parses: Sequence[Parse], right: Tree, second_opinion: TreeScorer | None
) -> TrainingList | None:
    """None if the parses are all equally good, so that the list teaches nothing."""
    trees, tags = [parse.tree for parse in parses], right.tags()
    wanted = brackets(right, tags)
    proposals = [brackets(tree, tags) for tree in trees]
    f1 = np.array(
        [(wanted & each).total() / (wanted.total() + each.total() or 1) for each in proposals]
    )
    if f1.min() == f1.max():
        return None
    (local_trees, counts), surface = differing_local_trees(trees), Surface(trees[0])
    found = [[FIRST_STAGE], [SECOND_OPINION], *(features_at(it, surface) for it in local_trees)]
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(name, len(numbers)) for name in chain.from_iterable(found)]
    rows = np.cumsum([0, *map(len, found)])
    features = sparse.csr_array((np.ones(len(columns), np.float32), columns, rows))
    scores = list_scores(parses, second_opinion)
    amounts = np.hstack([scores, counts - counts[0]]).astype(np.float32)
    telling = np.flatnonzero((features.T @ amounts.T).any(axis=1))
    names = list(numbers)
    return TrainingList(
        sparse.csr_array(amounts),
        features[:, telling],
        [names[number] for number in telling.tolist()],
        f1 == f1.max(),
    )


def gathered(examples: Iterable[TrainingList | None]) -> Examples | None:
    """Join the lists, keeping the features that enough of them have. None if there is no list."""
    numbers: dict[str, int] = {}
    kept, columns = [], []
    for example in filter(None, examples):
        found = [numbers.setdefault(name, len(numbers)) for name in example.names]
        columns.append(np.array(found, np.int32))
        kept.append(example._replace(names=[]))
    if not kept:
        return None
    blocks = [
        sparse.csr_array(
            (each.features.data, renumbered[each.features.indices], each.features.indptr),
            shape=(each.features.shape[0], len(numbers)),
        )
        for each, renumbered in zip(kept, columns, strict=True)
    ]
    common = np.flatnonzero(np.bincount(np.concatenate(columns)) >= _LEAST_LISTS)
    names = list(numbers)
    return Examples(
        sparse.block_diag([each.local_trees for each in kept], format="csr"),
        sparse.vstack(blocks, format="csr")[:, common],
        [names[number] for number in common.tolist()],
        np.concatenate([each.best for each in kept]),
        np.cumsum([0, *(len(each.best) for each in kept[:-1])]),
    )


def fitted_weights(examples: Examples | None, variance: float) -> dict[str, float]:
    """With too few examples to learn from, the weights keep the first stage's order."""
    if examples is None or FIRST_STAGE not in examples.names:
        return {FIRST_STAGE: 1.0}
    # Scores differ by many nats and counts by one, so a score's weight takes smaller steps.
    units = np.array([0.05 if n in (FIRST_STAGE, SECOND_OPINION) else 1 for n in examples.names])

    def scaled_loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = loss(examples, steps * units, variance)
        return value, gradient * units

    result = optimize.minimize(
        scaled_loss, 0.0 * units, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}
    )
    weights = zip(examples.names, (result.x * units).round(3).tolist(), strict=True)
    return {name: weight for name, weight in weights if abs(weight) >= _LEAST_WEIGHT}


def loss(examples: Examples, weights: np.ndarray, variance: float) -> tuple[float, np.ndarray]:
    """Minus the log of the best parses' probability and of the prior, and its gradient."""
    scores = (examples.local_trees @ (examples.features @ weights.astype(np.float32))).astype(float)
    of_all, among_all = log_softmax_in_runs(scores, examples.starts)
    best_scores = np.where(examples.best, scores, -np.inf)
    of_best, among_best = log_softmax_in_runs(best_scores, examples.starts)
    by_parse = (np.exp(among_all) - np.exp(among_best)).astype(np.float32)
    gradient = by_parse @ examples.local_trees @ examples.features + weights / variance
    return of_all.sum() - of_best.sum() + weights @ weights / (2 * variance), gradient
