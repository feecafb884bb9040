"""Training `paper`: it learns to pick the right step from a forest, given the right tree so far."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from incparse.grammar.frontiers import forests_at
from incparse.grammar.ragged import log_softmax_in_runs, run_starts
from incparse.grammar.steps import Grammar, steps_from_tree
from incparse.grammar.universe import NONE, site_of, universe_from_trees
from incparse.models.layers import rows_of
from incparse.models.objective import Objective, Scores, batches_by_words
from incparse.models.paper.network import SETTINGS, PaperNetwork
from incparse.models.paper.recursive import FlatTrees, Spines, nodes_from_tree
from incparse.models.paper.tagger import UNKNOWN, tagger_vocabulary
from incparse.models.settings import SettingRules, Settings
from incparse.models.trainers import NetworkTrainer
from incparse.trees.tree import Tree

_BATCH_WORDS = 300
_ALWAYS_SAMPLED = 0.05  # a candidate this probable always takes part in the gradient
_LOWER_CASE = 0.15  # the share of sentences that the tagger reads in lower case
_HIDDEN_WORDS = 0.05  # the share of words that it must tag by spelling and context alone


class EncodedTree(NamedTuple):
    """A training tree as arrays. After each of its words, the network must choose the next step."""

    nodes: FlatTrees
    spelling: np.ndarray  # [2, words, codes]: for the tagger, as written and in lower case
    phrases: np.ndarray  # [words]: how many are on the frontier after the word
    next_steps: np.ndarray  # [words, 3]: depth, path (NONE outside the universe) and foot


class ForestCandidates(NamedTuple):
    """The candidates of a batch of forests, forest by forest."""

    spines: Spines
    tree: np.ndarray
    depth: np.ndarray
    path: np.ndarray
    right: np.ndarray  # whether it is the treebank's


class PaperObjective(Objective):
    network: PaperNetwork
    bfloat16 = False

    def __init__(self, train: Sequence[Tree], dev: Sequence[Tree], settings: Settings) -> None:
        self._universe = universe_from_trees(train, Grammar.EAGER)
        vocabulary = tagger_vocabulary(word for tree in train for word in tree.words())
        self.network = PaperNetwork(SETTINGS | settings, vocabulary, self._universe)
        self._encode = cache(self.network.tagger.encode)
        self._train = [self._encoded(tree) for tree in train]
        self._dev = [self._encoded(tree) for tree in dev]

    def parameter_groups(self) -> list[dict[str, Any]]:
        recursive, tagger = self.network.recursive, self.network.tagger
        vectors = [recursive.label_weights, recursive.read_out]
        return [
            {"params": vectors, "lr": 2e-2, "weight_decay": 0},
            {"params": [recursive.child_weights], "lr": 7e-3, "weight_decay": 0},
            {"params": list(tagger.parameters()), "lr": 6e-3, "weight_decay": 0.02},
        ]

    def batches(self, random: np.random.Generator) -> list[list[EncodedTree]]:
        return _batches(self._train, random)

    def loss(self, batch: list[EncodedTree]) -> Tensor:
        random = np.random.default_rng(int(torch.randint(2**62, ())))
        return (self._forest_loss(batch, random) + self._tag_loss(batch, random)) / _BATCH_WORDS

    def validate(self) -> Scores:
        """Only words with a right candidate and a rival are ranked. A tie counts as a loss."""
        ranks, tagged = [], []
        for batch in _batches(self._dev):
            candidates = self._candidates(batch)
            scores = self._scores(candidates, slice(None)).numpy()
            trees = len(candidates.spines.slots)
            to_beat = np.full(trees, np.inf)
            is_word = self._universe.shapes.foot[candidates.path] != self._universe.end
            right = candidates.right & is_word
            to_beat[candidates.tree[right]] = scores[right]
            rank = np.bincount(candidates.tree, scores >= to_beat[candidates.tree], trees)
            ranks += rank[(rank > 0) & (np.bincount(candidates.tree, None, trees) > 1)].tolist()
            guesses = self._tag_scores([tree.spelling[0] for tree in batch]).argmax(dim=1)
            tagged += (guesses.numpy() == _tags(batch)).tolist()
        return {
            "mean_rank": float(np.mean(ranks or [1])),
            "first_position": 100 * float(np.mean(np.equal(ranks or [1], 1))),
            "tag_accuracy": 100 * float(np.mean(tagged or [1])),
        }

    def _forest_loss(self, batch: list[EncodedTree], random: np.random.Generator) -> Tensor:
        """A loss whose gradient, on average, is that of the cross-entropy over whole forests.

        That gradient is the sum of each score's gradient times its probability, minus 1 for the
        right candidate. Most candidates are very improbable, so they are sampled and reweighted.
        """
        candidates = self._candidates(batch)
        with torch.no_grad():
            scores = self._scores(candidates, slice(None)).numpy()
        probability = np.exp(log_softmax_in_runs(scores, run_starts(candidates.tree))[1])
        chance = np.where(candidates.right, 1, np.minimum(probability / _ALWAYS_SAMPLED, 1))
        drawn = np.flatnonzero(random.random(len(chance), np.float32) < chance)
        weights = probability[drawn] / chance[drawn] - candidates.right[drawn]
        return self._scores(candidates, drawn) @ torch.from_numpy(weights)

    def _tag_loss(self, batch: list[EncodedTree], random: np.random.Generator) -> Tensor:
        sentences = [tree.spelling[int(random.random() < _LOWER_CASE)].copy() for tree in batch]
        for codes in sentences:
            codes[random.random(len(codes)) < _HIDDEN_WORDS, 0] = UNKNOWN
        scores, tags = self._tag_scores(sentences), torch.from_numpy(_tags(batch))
        return torch.nn.functional.nll_loss(scores, tags, reduction="sum")

    def _tag_scores(self, sentences: list[np.ndarray]) -> Tensor:
        lengths = np.array([len(words) for words in sentences])
        real = np.flatnonzero(np.arange(lengths.max()) < lengths[:, None])
        return rows_of(self.network.tagger(sentences).flatten(end_dim=1), real)

    def _scores(self, candidates: ForestCandidates, wanted: np.ndarray | slice) -> Tensor:
        recursive, path = self.network.recursive, candidates.path[wanted]
        used = np.bincount(path, minlength=len(self._universe.paths)) > 0
        paths = recursive.read_paths(self._universe.shapes.take(used))
        path = (np.cumsum(used) - 1)[path]
        return recursive.scores(
            candidates.spines, paths, candidates.tree[wanted], candidates.depth[wanted], path
        )

    def _candidates(self, batch: list[EncodedTree]) -> ForestCandidates:
        spines, sites = self._incremental_trees(batch)
        depth, path, foot = np.concatenate([tree.next_steps for tree in batch]).T
        trees = np.flatnonzero(path != NONE)
        forests = forests_at(self._universe, sites[trees], trees, foot[trees])
        anchor, paths = forests.candidates(np.arange(len(forests.depth)))
        tree, depths = forests.tree[forests.forest][anchor], forests.depth[anchor]
        right = (paths == path[tree]) & (depths == depth[tree])
        return ForestCandidates(spines, tree, depths, paths, right)

    def _incremental_trees(self, batch: list[EncodedTree]) -> tuple[Spines, np.ndarray]:
        """The tree after each word, and its frontier's sites: the word's nearest ancestors."""
        nodes = _joined([tree.nodes for tree in batch])
        leaves = _leaves(nodes)
        phrases = np.concatenate([tree.phrases for tree in batch])
        last_child = np.full((len(leaves), max(phrases.max(), 1)), NONE)
        node = leaves.copy()
        for height in range(phrases.max()):
            trees = np.flatnonzero(phrases > height)
            last_child[trees, phrases[trees] - 1 - height] = node[trees]
            node[trees] = nodes.parent[node[trees]]

        present, foot = last_child != NONE, nodes.label[leaves]
        at_root = np.arange(last_child.shape[1]) == 0
        labels = nodes.label[nodes.parent[last_child]]
        sites = np.where(present, site_of(labels, at_root, False), NONE)
        sites[phrases == 0, 0] = site_of(foot[phrases == 0], True, True)

        _, before = self.network.recursive.read_trees(nodes)
        finished = rows_of(before, np.maximum(last_child, 0).ravel()).view(*last_child.shape, -1)
        slots = np.where(present, nodes.slot[last_child], NONE)
        return self.network.recursive.spines(finished, slots, foot), sites

    def _encoded(self, tree: Tree) -> EncodedTree:
        universe, words = self._universe, tree.words()
        steps = steps_from_tree(tree, Grammar.EAGER)
        spelling = [[self._encode(form) for form in (word, word.lower())] for word in words]
        phrases = [0, *(step.depth + 1 + len(step.path.descent) for step in steps[1:-1])]
        next_steps = [
            (depth, universe.path_ids.get(path, NONE), universe.label_id(path.foot))
            for depth, path, _ in steps[1:]
        ]
        return EncodedTree(
            nodes_from_tree(tree, universe),
            np.array(spelling).swapaxes(0, 1),
            np.array(phrases),
            np.array(next_steps),
        )


def _batches(
    trees: list[EncodedTree], random: np.random.Generator | None = None
) -> list[list[EncodedTree]]:
    lengths = np.array([len(tree.phrases) for tree in trees], int)
    batches = batches_by_words(lengths, _BATCH_WORDS, random)
    return [[trees[index] for index in batch] for batch in batches if len(batch)]


def _joined(trees: list[FlatTrees]) -> FlatTrees:
    nodes = FlatTrees(*map(np.concatenate, zip(*trees, strict=True)))
    roots = nodes.parent == NONE
    own_root = np.flatnonzero(roots)[np.cumsum(roots) - 1]
    return nodes._replace(parent=np.where(roots, NONE, nodes.parent + own_root))


def _leaves(nodes: FlatTrees) -> np.ndarray:
    return np.flatnonzero(np.append(nodes.depth[1:], 0) <= nodes.depth)


def _tags(batch: list[EncodedTree]) -> np.ndarray:
    return np.concatenate([tree.nodes.label[_leaves(tree.nodes)] for tree in batch])


TRAINER = NetworkTrainer(
    SettingRules(
        SETTINGS,
        ranges={"child_blocks": (2, 200), "tag_odds": (0, 1)},
        unused_when={"tag_odds": {"tags_proposed": 1}},
    ),
    lambda setup: PaperObjective(setup.data.one_epoch(), setup.data.dev, setup.changes),
    epochs=8,
)
