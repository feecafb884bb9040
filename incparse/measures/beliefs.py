"""What one token does to the parser's beliefs, in bits. None is what a model cannot give."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from incparse.measures.readings import Reading
from incparse.search.expectation import log_sum
from incparse.search.timeline import Moment

BITS = 1 / math.log(2)


class Update(NamedTuple):
    """Bayes's rule over (tree so far, next tag), as the next token is seen."""

    lexical: float  # the posterior mean of -log P(word | tag, tree)
    syntactic: float  # KL(after || before); with `lexical`, it adds up to the surprisal
    reanalysis: float  # KL(after || before) over the readings of the earlier words


def log_beliefs(moment: Moment | None) -> np.ndarray:
    """log P(tree | the tokens so far). Before the first token there is one empty tree."""
    scores = np.array([each.log_probability for each in moment.beam] if moment else [0.0])
    return np.asarray(scores - log_sum(scores))


def update(previous: Moment | None, moment: Moment, readings: Sequence[Reading]) -> Update | None:
    """`readings` are those of the previous beam."""
    words = moment.word_log_probabilities
    if words is None or moment.surprisal is None:
        return None
    trees = log_beliefs(previous)
    joint = trees[:, None] + moment.tag_log_probabilities + words
    after = np.exp(joint - joint.max())
    after /= after.sum()
    possible = after > 0
    lexical = min(-float(after[possible] @ words[possible]) * BITS, moment.surprisal)
    reading_of = np.zeros(len(trees), int)
    for number, reading in enumerate(readings):
        reading_of[list(reading.places)] = number
    reanalysis = _divergence(
        np.bincount(reading_of, after.sum(axis=1)), np.bincount(reading_of, np.exp(trees))
    )
    return Update(lexical, moment.surprisal - lexical, reanalysis)


def next_tag_entropy(moment: Moment, following: Moment) -> float | None:
    """A model that does not predict words has seen the next one when it scores tags."""
    if following.word_log_probabilities is None:
        return None
    tags = np.exp(log_beliefs(moment)) @ np.exp(following.tag_log_probabilities)
    return entropy(tags / tags.sum()) if tags.any() else None


def beam_entropy(moment: Moment) -> float:
    return entropy(np.array([each.probability for each in moment.beam]))


def entropy(probabilities: np.ndarray) -> float:
    possible = probabilities[probabilities > 0]
    return max(0.0, -float(possible @ np.log2(possible)))


def _divergence(after: np.ndarray, before: np.ndarray) -> float:
    possible = (after > 0) & (before > 0)  # `before` is 0 only by underflow
    return max(0.0, float(after[possible] @ np.log2(after[possible] / before[possible])))


def surprisal(moment: Moment, language_model_weight: float) -> float | None:
    """The parser's, or its probability interpolated with that of its language model."""
    if moment.surprisal is None or moment.language_model_surprisal is None:
        return moment.surprisal
    weights = np.array([1 - language_model_weight, language_model_weight])
    costs = np.array([moment.surprisal, moment.language_model_surprisal])[weights > 0]
    return -float(np.logaddexp2.reduce(np.log2(weights[weights > 0]) - costs))
