"""What one token does to the parser's beliefs, in bits. None is for what a model cannot give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from incparse.measures.readings import Reading
from incparse.search.expectation import BITS, log_sum
from incparse.search.timeline import Moment


class Update(NamedTuple):
    """Bayes's rule over (tree so far, next tag), as the next token is seen."""

    lexical: float  # the posterior mean of -log P(word | tag, tree)
    syntactic: float  # KL(after || before); with `lexical`, it adds up to the parser's surprisal
    reanalysis: float  # KL(after || before) over the readings of the earlier words


def log_beliefs(moment: Moment | None) -> np.ndarray:
    """log P(tree | the tokens so far). Before the first token there is one empty tree."""
    scores = np.array([each.log_probability for each in moment.beam] if moment else [0.0])
    return np.asarray(scores - log_sum(scores))


def update(previous: Moment | None, moment: Moment, readings: Sequence[Reading]) -> Update | None:
    """`readings` are those of the previous beam."""
    words = moment.word_log_probabilities
    if words is None or moment.parser_surprisal is None:
        return None
    trees = log_beliefs(previous)
    joint = trees[:, None] + moment.tag_log_probabilities + words
    after = np.exp(joint - joint.max())
    after /= after.sum()
    possible = after > 0
    lexical = min(-float(after[possible] @ words[possible]) * BITS, moment.parser_surprisal)
    reading_of = np.zeros(len(trees), int)
    for number, reading in enumerate(readings):
        reading_of[list(reading.places)] = number
    reanalysis = _divergence(
        np.bincount(reading_of, after.sum(axis=1)), np.bincount(reading_of, np.exp(trees))
    )
    return Update(lexical, moment.parser_surprisal - lexical, reanalysis)


def next_tag_entropy(moment: Moment, following: Moment) -> float | None:
    """None for a model that does not predict words: it scores tags after it sees the word."""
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
