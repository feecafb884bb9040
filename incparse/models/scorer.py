"""The question that every incremental model answers, for a batch of trees at a time:
given the next word, how probable is each step?

It is asked in stages (tags, anchors, paths), so that search can prune between them. All
probabilities are natural logarithms in NumPy arrays. Search calls these in inference mode.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from incparse.grammar.frontiers import Forests, Moves
from incparse.grammar.universe import Universe
from incparse.text.tokenized import Sentence


class Attachments(NamedTuple):
    """P(anchor, path | tree, word, tag) over some forests."""

    anchors: np.ndarray  # [anchors]: log P(anchor | tree, word, tag)
    # For some of the anchors: log P(path | anchor, ...), in the order of Forests.candidates.
    paths: Callable[[np.ndarray], np.ndarray]


class Prediction(NamedTuple):
    """What a batch of trees makes of the next token, or of the end of the sentence."""

    # [trees, tags]. Search normalises these over the legal tags. A model that predicts words
    # scores tags before it sees the word. Any other scores them after: it gives -inf to a tag
    # that it does not propose, and proposes END alone at the end of the sentence.
    tags: np.ndarray
    # [trees, tags]: log P(word | tag, tree); at the end, 0 for END and -inf for the rest.
    words: np.ndarray | None
    attach: Callable[[Forests], Attachments]
    # From some trees of one sentence and their [trees, tags] probabilities, P(next word) over
    # the vocabulary, which counts all unknown words as one and has the end as its last entry.
    next_words: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None


class States(Protocol):
    """A model's view of a batch of incremental trees, all at one position. It never changes."""

    def predict(self) -> Prediction: ...

    def extend(self, moves: Moves) -> States:
        """After steps that read a word. Their paths need not be in the universe."""


@runtime_checkable
class Scorer(Protocol):
    universe: Universe
    predicts_words: bool

    def start(self, sentences: Sequence[Sentence]) -> States:
        """One empty tree for each sentence. No score may depend on a later token."""

    def knows(self, word: str) -> bool:
        """Whether the word is in the model's vocabulary."""


@runtime_checkable
class Pretrained(Protocol):
    """A scorer over a language model that predicts words itself."""

    @property
    def language_model_weight(self) -> float:
        """Its share in the mixture of its own and the parser's word probabilities."""

    def language_model_surprisals(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """Bits, for each token."""
