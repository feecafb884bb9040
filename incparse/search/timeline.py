"""The record of one sentence's reading. Pages, commands and the Python API all read it.

Log probabilities are natural logarithms; surprisals and entropies are in bits.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from incparse.grammar.steps import Grammar, Step
from incparse.grammar.universe import Universe
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Label, Tree, nltk_from_tree

if TYPE_CHECKING:
    import nltk


class Candidate(NamedTuple):
    step: Step
    probability: float  # within its forest


@dataclass(frozen=True, slots=True, eq=False)
class Forest:
    """Every way to join one tag to one tree, with P(anchor, path | tree, word, tag)."""

    universe: Universe
    depths: np.ndarray
    paths: np.ndarray  # numbers in the universe
    log_probabilities: np.ndarray

    def __len__(self) -> int:
        return len(self.paths)

    def candidates(self, count: int | None = None) -> list[Candidate]:
        """The best `count` candidates, or all of them, best first."""
        return [
            Candidate(
                Step(self.depths.item(index), self.universe.paths[self.paths[index]]),
                math.exp(self.log_probabilities[index]),
            )
            for index in np.argsort(-self.log_probabilities, kind="stable")[:count]
        ]

    def index(self, step: Step) -> int | None:
        """The step's place in the arrays; None if it is not a candidate."""
        path = self.universe.path_ids.get(step.path)
        found = np.flatnonzero((self.paths == path) & (self.depths == step.depth))
        return int(found[0]) if len(found) else None

    def log_probability(self, step: Step) -> float | None:
        index = self.index(step)
        return None if index is None else float(self.log_probabilities[index])

    def rank(self, step: Step) -> int | None:
        """From 1. Ties count against the step."""
        index = self.index(step)
        scores = self.log_probabilities
        return None if index is None else int((scores >= scores[index]).sum())


@dataclass(frozen=True, slots=True, eq=False)
class Hypothesis:
    """One tree of a beam."""

    root: Tree
    probability: float  # normalised within the beam
    log_probability: float = field(repr=False)  # the sum over its steps
    parent: int = field(repr=False)  # its place in the previous beam; 0 at the first token
    step: Step = field(repr=False)
    forest: Forest = field(repr=False)  # all candidates for the step; empty for a fallback step

    @property
    def tree(self) -> nltk.Tree:
        return nltk_from_tree(self.root)


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    """The parser's state after one token, or after the end of the sentence."""

    word: str  # as typed; "" at the end
    beam: tuple[Hypothesis, ...] = field(repr=False)  # best first
    # -log2 P(token | earlier tokens). None where the model does not predict words, or no tree had
    # a candidate. If the model has a pretrained language model, P mixes that model's probability
    # with the parser's. Otherwise, and at the end of the sentence, this is `parser_surprisal`.
    surprisal: float | None
    parser_surprisal: float | None = field(repr=False)  # summed over the previous beam
    pruned_mass: float  # the share of probability after this token that left the beam
    # [previous beam, Timeline.tags]: log P(tag | tree). A model that does not predict words
    # has seen the word. The beam before the first token is one empty tree.
    tag_log_probabilities: np.ndarray = field(repr=False)
    word_log_probabilities: np.ndarray | None = field(repr=False)  # log P(word | tag, tree)
    unknown: bool = False  # whether the word is outside the model's vocabulary
    next_word_entropy: float | None = None  # bits, before this token; only on request
    language_model_surprisal: float | None = None  # bits, from the pretrained language model alone

    @property
    def fallback(self) -> bool:
        return self.beam[0].step.fallback


@dataclass(frozen=True, eq=False)
class Timeline:
    sentence: Sentence
    steps: tuple[Moment, ...]  # one for each token
    end: Moment  # its beam holds the full parses
    universe: Universe = field(repr=False)
    width: float

    @property
    def words(self) -> list[str]:
        return self.sentence.words

    @property
    def tags(self) -> list[Label]:
        """The columns of each moment's arrays. The last is END_TAG."""
        return self.universe.tags

    @property
    def grammar(self) -> Grammar:
        return self.universe.grammar

    @property
    def moments(self) -> tuple[Moment, ...]:
        return (*self.steps, self.end)

    @property
    def best(self) -> Hypothesis:
        return self.end.beam[0]

    @property
    def tree(self) -> nltk.Tree:
        """The best full parse."""
        return self.best.tree

    def lineage(self, position: int = -1, place: int = 0) -> list[Hypothesis]:
        """moments[position].beam[place] and its ancestors, from the first token on."""
        ancestors = []
        for moment in self.moments[position::-1]:
            ancestors.append(moment.beam[place])
            place = ancestors[-1].parent
        return ancestors[::-1]

    def as_json(self) -> dict[str, Any]:
        steps = [
            {
                "word": moment.word,
                "surprisal": moment.surprisal,
                "fallback": moment.fallback,
                "beam": [
                    {"tree": str(each.root), "probability": each.probability, "parent": each.parent}
                    for each in moment.beam
                ],
            }
            for moment in self.steps
        ]
        return {"words": self.words, "tree": str(self.best.root), "steps": steps}

    def __repr__(self) -> str:
        return f"<Timeline {self.best.root}>"
