"""The method by its definitions, one tree at a time, and a model that scores trees at random."""

import math
from typing import NamedTuple
from zlib import crc32

import numpy as np

from incparse.grammar.steps import EMPTY, END_TAG, ConnectionPath, Step, extend, steps_from_tree
from incparse.grammar.universe import NONE
from incparse.models.scorer import Attachments, Prediction


def forest(universe, steps, tree, tag):
    """Every path at every frontier node, if that is how the oracle builds the new tree."""
    tried = [
        Step(depth, path)
        for depth, node in enumerate(tree.frontier())
        for path in universe.paths
        if (path.anchor, path.at_root, path.foot) == (node.label, depth == 0, tag)
    ]
    derivations = (steps_from_tree(extend(tree, step), universe.grammar) for step in tried)
    return [
        step
        for step, derivation in zip(tried, derivations, strict=True)
        if derivation[: len(steps) + 1] == [*steps, step]
    ]


def all_parses(scorer, words):
    """Each full tree with its log probability under a RandomScorer."""
    universe, alive = scorer.universe, [([], EMPTY, 0.0)]
    for word in [*words, ""]:
        grown = []
        for steps, tree, score in alive:
            forests = {tag: forest(universe, steps, tree, tag) for tag in universe.tags}
            tags = sum(weight(tree, tag) for tag in forests if forests[tag])
            for tag, candidates in forests.items():
                total = sum(weight(extend(tree, step, word)) for step in candidates)
                for step in candidates if (tag == END_TAG) == (not word) else []:
                    after = extend(tree, step, word)
                    chance = weight(tree, tag) / tags * weight(after) / total
                    chance *= word_probability(word, tag)
                    grown.append(([*steps, step], after, score + math.log(chance)))
        alive = grown
    return [(tree, score) for _, tree, score in alive]


def weight(*things):
    return 0.05 + crc32(repr(things).encode()) / 2**32


def word_probability(word, tag):
    if tag == END_TAG or not word:
        return float(tag == END_TAG and not word)
    return weight(word, tag) / 3


class RandomScorer(NamedTuple):
    """Every score depends on the whole tree, so search cannot mix up two trees unnoticed."""

    universe: object
    predicts_words = True

    def knows(self, word):
        return True

    def start(self, sentences):
        return RandomStates(self.universe, [(EMPTY, [*each.words, ""]) for each in sentences])


class RandomStates(NamedTuple):
    universe: object
    trees: list  # each with the words to come

    def predict(self):
        tags = self.universe.tags
        weights = [[weight(tree, tag) for tag in tags] for tree, _ in self.trees]
        words = [[word_probability(rest[0], tag) for tag in tags] for _, rest in self.trees]
        with np.errstate(divide="ignore"):
            return Prediction(np.log(weights), np.log(words), self.attach)

    def attach(self, forests):
        anchor, paths = forests.candidates(np.arange(len(forests.depth)))
        weights = np.zeros(len(paths))
        for place, (at, path) in enumerate(zip(anchor, paths, strict=True)):
            tree, rest = self.trees[forests.tree[forests.forest[at]]]
            step = Step(forests.depth[at], self.universe.paths[path])
            weights[place] = weight(extend(tree, step, rest[0]))
        anchors = np.bincount(anchor, weights)
        return Attachments(
            np.log(anchors / np.bincount(forests.forest, anchors)[forests.forest]),
            lambda chosen: np.log(weights / anchors[anchor])[np.isin(anchor, chosen)],
        )

    def extend(self, moves):
        labels, grown = self.universe.labels, []
        for row, index in enumerate(moves.tree):
            (tree, rest), depth = self.trees[index], moves.depth[row]
            *chains, foot = moves.shapes.take(row)
            wrap, descent = (tuple(labels[at] for at in chain[chain != NONE]) for chain in chains)
            anchor = tree.frontier()[depth].label
            path = ConnectionPath(anchor, depth == 0, wrap, descent, labels[foot])
            grown.append((extend(tree, Step(depth, path), rest[0]), rest[1:]))
        return self._replace(trees=grown)
