"""A parser whose every choice can be worked out on paper."""

from typing import NamedTuple

import numpy as np
import pytest

from incparse.evaluation.cases import unparsed_run
from incparse.grammar.steps import END_TAG, Grammar
from incparse.grammar.universe import universe_from_trees
from incparse.models.scorer import Attachments, Prediction
from incparse.trees.brackets import tree_from_string
from incparse.trees.treebank import Treebank


class CountingParser:
    """A step is as probable as its path is frequent. A word takes the tags it was seen with."""

    predicts_words = False
    incremental = True

    def __init__(self, bracketed, grammar=Grammar.ADJUNCTION):
        trees = [tree_from_string(tree) for tree in bracketed]
        self.universe = universe_from_trees(trees, grammar)
        self.seen = {("", END_TAG)} | {
            (tag.word, tag.label) for tree in trees for tag in tree.leaves()
        }
        self.card = {"kind": "counting", "hash": "abc"}
        self.scorer = self

    def beam_used(self, beam):
        return beam

    def require(self, ability):
        pass

    def knows(self, word):
        return True

    def start(self, sentences):
        return CountingStates(self, [[*sentence.words, ""] for sentence in sentences])


class CountingStates(NamedTuple):
    model: CountingParser
    to_come: list[list[str]]

    def predict(self):
        seen, tags = self.model.seen, self.model.universe.tags
        allowed = [[(words[0], tag) in seen for tag in tags] for words in self.to_come]
        return Prediction(np.where(allowed, 0.0, -np.inf), None, self.attach)

    def attach(self, forests):
        counts = np.maximum(self.model.universe.counts, 0.5)
        anchor, paths = forests.candidates(np.arange(len(forests.forest)))
        at_anchor = np.bincount(anchor, counts[paths])

        def path_scores(anchors):
            owner, paths = forests.candidates(anchors)
            return np.log(counts[paths] / at_anchor[anchors[owner]])

        totals = np.bincount(forests.forest, at_anchor)[forests.forest]
        return Attachments(np.log(at_anchor / totals), path_scores)

    def extend(self, moves):
        return self._replace(to_come=[self.to_come[tree][1:] for tree in moves.tree])


@pytest.fixture(scope="session")
def counting():
    return CountingParser


@pytest.fixture(scope="session")
def gold_run():
    def build(*trees):
        treebank = Treebank()
        treebank.add("news/gold.mrg", "\n".join(trees).encode())
        return unparsed_run(treebank)

    return build
