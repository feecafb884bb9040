"""The `paper` model: a tagger proposes tags, and the recursive network ranks each tag's forest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch

from incparse.grammar.frontiers import Forests, Moves
from incparse.grammar.ragged import log_softmax_in_runs, ranges, run_starts
from incparse.grammar.steps import Grammar
from incparse.grammar.universe import NONE, Universe
from incparse.models.network import Network, Vocabulary
from incparse.models.paper.recursive import Paths, RecursiveNetwork, Spines, nodes_from_tree
from incparse.models.paper.tagger import Tagger
from incparse.models.scorer import Attachments, Prediction
from incparse.models.settings import Settings
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Tree

SETTINGS: Settings = {
    "components": 20,
    "child_blocks": 15,  # later children share the last
    "tagger_embedding": 28,
    "tagger_hidden": 96,
    "tags_proposed": 3,  # at most, for one word
    "tag_odds": 0.02,  # the least odds of a proposed tag against the best
}


class NodeStates(NamedTuple):
    """How the network sees one tree."""

    states: np.ndarray  # [nodes, components], from -1 to 1, in the order of Tree.nodes()
    score: float  # a softmax of these over a forest gives its probabilities


class PaperNetwork(Network):
    kind = "paper"
    predicts_words = False

    def __init__(self, settings: Settings, vocabulary: Vocabulary, universe: Universe) -> None:
        super().__init__(settings, vocabulary)
        if universe.grammar is not Grammar.EAGER:
            raise ValueError("the paper's network needs the eager grammar")
        self.universe = universe
        self._most_tags = min(max(int(settings["tags_proposed"]), 1), len(universe.tags) - 1)
        self._least_odds = min(settings["tag_odds"], 1)
        self.tagger = Tagger(settings, vocabulary, len(universe.tags) - 1)
        self.recursive = RecursiveNetwork(
            len(universe.labels), universe.end, settings["components"], settings["child_blocks"]
        )

    def knows(self, word: str) -> bool:
        return self.tagger.knows(word)

    def start(self, sentences: Sequence[Sentence]) -> PaperStates:
        paths = self.recursive.read_paths(self.universe.shapes)
        return PaperStates(self, paths, self._propose(sentences), np.arange(len(sentences)))

    @torch.inference_mode()
    def view(self, tree: Tree) -> NodeStates:
        """For any tree, incremental or whole. Only its labels count, never its words."""
        inputs, _ = self.recursive.read_trees(nodes_from_tree(tree, self.universe))
        states = inputs.tanh()
        return NodeStates(states.numpy(), float(states[0] @ self.recursive.read_out))

    def _propose(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """[sentences, positions, tags]: the likely tags of each word, then END alone."""
        codes = [np.array([self.tagger.encode(word) for word in each.words]) for each in sentences]
        scores = self.tagger(codes)
        best = scores.topk(self._most_tags).values
        unlikely = (scores < best[..., -1:]) | ((scores - best[..., :1]).exp() < self._least_odds)
        likely = scores.masked_fill(unlikely, -np.inf).numpy()
        proposed = np.pad(likely, [(0, 0), (0, 1), (0, 1)], constant_values=-np.inf)
        for tags, words in zip(proposed, codes, strict=True):
            tags[len(words)] = -np.inf
            tags[len(words), self.universe.end] = 0
        return proposed


@dataclass(frozen=True)
class PaperStates:
    network: PaperNetwork
    paths: Paths  # of the universe
    proposed: np.ndarray  # [sentences, positions from here on, tags]
    sentence: np.ndarray  # [trees]
    spines: Spines | None = None  # before the first word

    def predict(self) -> Prediction:
        return Prediction(self.proposed[self.sentence, 0], None, self._attach)

    def extend(self, moves: Moves) -> PaperStates:
        recursive, foot = self.network.recursive, moves.shapes.foot
        if self.spines is None:
            nothing = torch.zeros(len(foot), 1, len(recursive.read_out))
            spines = recursive.spines(nothing, np.full((len(foot), 1), NONE), foot)
        else:
            spines = recursive.extend(self.spines, moves)
        later, sentence = self.proposed[:, 1:], self.sentence[moves.tree]
        return replace(self, proposed=later, sentence=sentence, spines=spines)

    def _attach(self, forests: Forests) -> Attachments:
        """The softmax is over whole forests, so every candidate is scored at once."""
        anchor, path = forests.candidates(np.arange(len(forests.depth)))
        if self.spines is None:
            scores = np.zeros(len(path))
        else:
            tree, depth = forests.tree[forests.forest][anchor], forests.depth[anchor]
            found = self.network.recursive.scores(self.spines, self.paths, tree, depth, path)
            scores = found.numpy()
        firsts = np.cumsum(forests.size) - forests.size
        anchors, paths = log_softmax_in_runs(scores, firsts)
        return Attachments(
            log_softmax_in_runs(anchors, run_starts(forests.forest))[1],
            lambda chosen: paths[ranges(firsts[chosen], forests.size[chosen])[1]],
        )
