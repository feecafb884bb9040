"""The question that every incremental model answers, for a batch of trees at a time:
given the next word, how probable is each step?

It is asked in stages (tags, anchors, paths), so that search can prune between them. All
probabilities are natural logarithms in NumPy arrays. Search calls these in inference mode.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from incparse.grammar.frontiers import Forests, Moves
from incparse.grammar.universe import Universe
from incparse.models.encoders.protocol import Branches, WordPredictor
from incparse.text.tokenized import Sentence


class Attachments(NamedTuple):
    """P(anchor, path | tree, word, tag) over some forests."""

    anchors: np.ndarray  # [anchors]: log P(anchor | tree, word, tag)
    # For some of the anchors: log P(path | anchor, ...), in the order of Forests.candidates.
    paths: Callable[[np.ndarray], np.ndarray]


class Prediction(NamedTuple):
    """The scores that a batch of trees gives to the next token, or to the end of the sentence."""

    # [trees, tags]. Search normalises these over the legal tags. A model that predicts words
    # scores tags before it sees the word. Any other scores them after: it gives -inf to a tag
    # that it does not propose, and proposes only the end tag at the end of the sentence.
    tags: np.ndarray
    # [trees, tags]: log P(word | tag, tree); at the end, 0 for the end tag and -inf for the rest.
    words: np.ndarray | None
    attach: Callable[[Forests], Attachments]
    # From some trees of one sentence and their [trees, tags] probabilities, P(next word) over
    # the vocabulary, which counts all unknown words as one and has the end as its last entry.
    next_words: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None


class States(Protocol):
    """A model's view of a batch of incremental trees, all at one position. It never changes."""

    def predict(self) -> Prediction: ...

    def extend(self, moves: Moves) -> States:
        """The trees after steps that read a word. The steps' paths need not be in the universe."""


@runtime_checkable
class Scorer(Protocol):
    universe: Universe
    predicts_words: bool

    def start(self, sentences: Sequence[Sentence]) -> States:
        """One empty tree for each sentence. No score may depend on a later token."""

    def knows(self, word: str) -> bool:
        """Whether the word is in the model's vocabulary."""


class ChosenTrees(NamedTuple):
    """Some trees of one batch, each to be copied for one prefix. A tree may be chosen twice."""

    states: States
    tree: np.ndarray  # places in `states`
    prefix: np.ndarray  # places among the prefixes given to `fork`


@runtime_checkable
class Forkable(Scorer, Protocol):
    """A scorer that predicts words, and can be given a sentence one token at a time.

    A prefix is the scorer's own record of the tokens so far. It never changes, so it can go on
    in several ways.
    """

    def empty_prefix(self) -> Any: ...

    def fork(
        self, prefixes: Sequence[Any], tokens: Sequence[str], trees: Sequence[ChosenTrees]
    ) -> tuple[States, Sequence[Any]]:
        """One batch of `trees`, each about to read its prefix's token; and the longer prefixes."""

    def prefetch(self, prefixes: Sequence[Any], branches: Sequence[Branches]) -> Sequence[Any]:
        """As WordEncoder.prefetch."""


@runtime_checkable
class Mixing(Protocol):
    """A scorer whose word probabilities are mixed with those of a pretrained language model."""

    @property
    def language_model(self) -> WordPredictor[Any]: ...

    @property
    def language_model_weight(self) -> float:
        """The language model's share of the mixture."""
