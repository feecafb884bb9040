"""A small generative model whose every probability can be worked out without the search."""

import random
from functools import cache

import numpy as np
import pytest

from incparse.grammar.steps import EMPTY, END_TAG, ConnectionPath, Grammar, Step, extend
from incparse.grammar.universe import NONE, universe_from_trees
from incparse.models.calibration import Calibration
from incparse.models.kind import INCREMENTAL, Ability
from incparse.models.protocols import BaseParser
from incparse.models.scorer import Attachments, Prediction
from incparse.search.recording import record
from incparse.trees.brackets import tree_from_string

TREES = [
    "(S (NP (NN a)) (VP (VBD b)))",
    "(S (NP (NN a) (NN a)) (VP (VBD b) (NP (NN a))))",
    "(S (NP (NP (NN a)) (VP (VBN b) (NP (NN a) (NN a)))) (VP (VBD b)))",
    "(S (NP (NN a)) (VP (VBD b) (S (NP (NN a)) (VP (VBD b)))))",
]
VOCABULARY = ["dogs", "chased", "cats", "<other>"]


@cache
def distribution(seed, size):
    weights = np.array([random.Random(f"{seed} {at}").random() ** 2 + 0.01 for at in range(size)])
    return weights / weights.sum()


class ToyModel(BaseParser):
    """It is its own scorer. Tags and words depend on the whole tree; steps are equally likely."""

    def __init__(self, predicts_words=True):
        self.universe = universe_from_trees(map(tree_from_string, TREES), Grammar.EAGER)
        self.predicts_words = predicts_words
        self.card = {"kind": "toy", "hash": "abc"}
        self.name = "toy"
        self.abilities = INCREMENTAL | Ability.SURPRISAL if predicts_words else INCREMENTAL

    scorer = property(lambda self: self)
    calibration = Calibration()
    k_best = language_model = None  # no measure needs them

    def tag_weights(self, tree):
        return distribution(str(tree), len(self.universe.tags))

    def word_probability(self, word, tag, tree):
        if tag == END_TAG or not word:
            return float(tag == END_TAG and not word)
        index = VOCABULARY.index(word) if self.knows(word) else -1
        return distribution(f"{tree} {tag}", len(VOCABULARY))[index]

    def __reduce__(self):
        """Like a Parser, it is sent to a worker as what makes it."""
        return ToyModel, (self.predicts_words,)

    def knows(self, word):
        return word in VOCABULARY

    def start(self, sentences):
        return ToyStates(self, [(EMPTY, [*sentence.words, ""]) for sentence in sentences])

    def timelines(self, sentences, beam, next_word_entropy=False):
        return record(self, sentences, beam, None, next_word_entropy) if sentences else []


class ToyStates:
    def __init__(self, model, states):
        self.model, self.states = model, states  # (tree, the words to come)

    def predict(self):
        model, tags = self.model, self.model.universe.tags
        weights = np.array([model.tag_weights(tree) for tree, _ in self.states])
        words = np.array(
            [
                [model.word_probability(rest[0], tag, tree) for tag in tags]
                for tree, rest in self.states
            ]
        )
        with np.errstate(divide="ignore"):
            if not model.predicts_words:
                return Prediction(np.log(weights * words), None, self.attach)
            return Prediction(np.log(weights), np.log(words), self.attach, self.next_words)

    def attach(self, forests):
        totals = np.bincount(forests.forest, forests.size)[forests.forest]
        return Attachments(
            np.log(forests.size / totals),
            lambda anchors: np.repeat(-np.log(forests.size[anchors]), forests.size[anchors]),
        )

    def next_words(self, trees, beliefs):
        return np.array(
            [
                sum(
                    belief * self.model.word_probability(word, tag, self.states[tree][0])
                    for tree, row in zip(trees, beliefs, strict=True)
                    for tag, belief in zip(self.model.universe.tags, row, strict=True)
                )
                for word in [*VOCABULARY, ""]
            ]
        )

    def extend(self, moves):
        labels, grown = self.model.universe.labels, []
        for index, depth, wrap, descent, foot in zip(
            moves.tree, moves.depth, *moves.shapes, strict=True
        ):
            tree, rest = self.states[index]
            chains = [tuple(labels[at] for at in chain if at != NONE) for chain in (wrap, descent)]
            path = ConnectionPath(tree.frontier()[depth].label, depth == 0, *chains, labels[foot])
            grown.append((extend(tree, Step(depth, path), rest[0]), rest[1:]))
        return ToyStates(self.model, grown)


@pytest.fixture
def toy():
    return ToyModel()


@pytest.fixture
def toy_without_words():
    return ToyModel(predicts_words=False)
