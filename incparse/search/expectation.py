"""The first stage of scoring: how probable each tag and the next word are under each tree."""

from typing import NamedTuple

import numpy as np

from incparse.grammar.frontiers import Frontiers
from incparse.models.constraints import Constraints
from incparse.models.scorer import Prediction

BITS = 1 / float(np.log(2))  # bits in one nat
FALLBACK_COST = 30 * float(np.log(2))  # 30 bits, in nats


class Expectation(NamedTuple):
    """Log probabilities, each [trees, tags]."""

    tags: np.ndarray  # normalised over the legal tags; -inf throughout if there is none
    words: np.ndarray | None
    joint: np.ndarray  # tag and word together
    fit: np.ndarray  # how well each tag suits the word, legal or not


def expect(
    prediction: Prediction, frontiers: Frontiers, sentence: np.ndarray, constraints: Constraints
) -> Expectation:
    """A tag that a constraint gives is possible, even where the model rules it out."""
    tags = prediction.tags.astype(float)
    words = None if prediction.words is None else prediction.words.astype(float)
    evidence = tags if words is None else words
    universe = frontiers.universe
    for number, constraint in constraints.items():
        given = constraint.tags.get(frontiers.position, ())
        if columns := [universe.tags.index(tag) for tag in given if tag in universe.tags]:
            rows = slice(*np.searchsorted(sentence, [number, number + 1]))
            chosen = evidence[rows, columns]
            evidence[rows] = -np.inf
            evidence[rows, columns] = np.where(chosen > -np.inf, chosen, -FALLBACK_COST)
    fit = tags if words is None else tags + words
    tags = np.where(frontiers.legal_tags(), tags, -np.inf)
    total = log_sum(tags, axis=1)[:, None]
    tags -= np.where(total > -np.inf, total, 0)
    return Expectation(tags, words, tags if words is None else tags + words, fit)


def log_sum(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """log(sum(exp(values))). Importing SciPy for this would add half a second to every start."""
    top = np.nan_to_num(values.max(axis=axis, keepdims=True, initial=-np.inf), neginf=0)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.exp(values - top).sum(axis=axis)) + top.squeeze(axis))
