"""The universe: every connection path found in a treebank. It is the grammar."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from incparse.grammar.steps import END_TAG, START, ConnectionPath, Grammar, steps_from_tree
from incparse.trees.labels import UNKNOWN_PHRASE
from incparse.trees.tree import Label, Tree

NONE = -1  # pads arrays of label numbers


class Shapes(NamedTuple):
    """Connection paths as label numbers, padded on the right with NONE."""

    wrap: np.ndarray  # [paths, at least 1], lowest first
    descent: np.ndarray  # [paths, at least 1], highest first
    foot: np.ndarray  # [paths]

    def take(self, rows: np.ndarray) -> Shapes:
        return Shapes(self.wrap[rows], self.descent[rows], self.foot[rows])


class Universe:
    """Paths are numbered so that those which fit one anchor and foot are consecutive.

    `labels` starts with `tags`, whose last is END_TAG, so a tag's number is its label's number.

    What fits a node depends on its *site*: its label, whether it is the root, and whether it
    can only be wrapped. Paths first[site, tag] to first[site, tag] + size[site, tag] fit it.
    The site NONE pads frontiers, and nothing fits it.
    """

    def __init__(self, grammar: Grammar, counts: Mapping[ConnectionPath, int]) -> None:
        self.grammar = grammar
        self.tags = [*sorted({path.foot for path in counts} - {END_TAG}), END_TAG]
        self.end = len(self.tags) - 1
        phrases = {label for path in counts for label in (path.anchor, *path.wrap, *path.descent)}
        self.labels = self.tags + sorted((phrases | {START, UNKNOWN_PHRASE}) - set(self.tags))
        self.label_ids = {label: number for number, label in enumerate(self.labels)}
        # Any tag may start a sentence.
        starts = {ConnectionPath(START, True, (), (), tag): 0 for tag in self.tags[:-1]}
        counts = {**starts, **counts}
        self.paths = sorted(counts, key=lambda path: (path.anchor, path.at_root, path.foot, path))
        self.path_ids = {path: number for number, path in enumerate(self.paths)}
        self.counts = np.array([counts[path] for path in self.paths])
        self.shapes = self.shapes_of(self.paths)
        self.first, self.size = self._index()

    def label_id(self, label: Label) -> int:
        """A label never seen counts as the unknown phrase."""
        return self.label_ids.get(label, self.label_ids[UNKNOWN_PHRASE])

    def shapes_of(self, paths: Sequence[ConnectionPath]) -> Shapes:
        """The paths as arrays of label numbers. They need not be in the universe."""
        return Shapes(
            self._padded([path.wrap for path in paths]),
            self._padded([path.descent for path in paths]),
            np.array([self.label_id(path.foot) for path in paths], int),
        )

    def _padded(self, chains: Sequence[tuple[Label, ...]]) -> np.ndarray:
        distinct = {chain: row for row, chain in enumerate(dict.fromkeys(chains))}
        table = np.full((len(distinct), max([1, *map(len, distinct)])), NONE)
        for chain, row in distinct.items():
            table[row, : len(chain)] = [self.label_id(label) for label in chain]
        return table[[distinct[chain] for chain in chains]]

    def _index(self) -> tuple[np.ndarray, np.ndarray]:
        """[sites, tags] twice: the number of the first path that fits, and how many fit."""
        first = np.full((4 * len(self.labels) + 1, len(self.tags)), len(self.paths))
        size = np.zeros_like(first)
        anchors = np.array([self.label_ids[path.anchor] for path in self.paths])
        at_root = np.array([path.at_root for path in self.paths])
        feet = self.shapes.foot
        adds_no_child = (self.shapes.wrap[:, 0] != NONE) | (feet == self.end)
        for wrap_only, fits in ((False, np.arange(len(feet))), (True, adds_no_child.nonzero()[0])):
            cells = site_of(anchors[fits], at_root[fits], wrap_only), feet[fits]
            np.minimum.at(first, cells, fits)
            np.add.at(size, cells, 1)
        return first, size

    def as_json(self) -> dict[str, Any]:
        rows = zip(self.paths, self.counts.tolist(), strict=True)
        return {"grammar": self.grammar.value, "paths": [[*path, count] for path, count in rows]}


def site_of(label: Any, at_root: Any, wrap_only: Any) -> Any:
    """Pack the three facts into one number. It takes numbers or arrays."""
    return 4 * label + 2 * at_root + wrap_only


def label_of(site: Any) -> Any:
    return site // 4


def is_wrap_only(site: Any) -> Any:
    """True if the node can take no new child until it has been wrapped.

    That holds for a tag, and under adjunction for a node whose only child has the same label.
    """
    return site % 2 == 1


def universe_from_json(content: Mapping[str, Any]) -> Universe:
    counts = {
        ConnectionPath(anchor, at_root, tuple(wrap), tuple(descent), foot): count
        for anchor, at_root, wrap, descent, foot, count in content["paths"]
    }
    return Universe(Grammar(content["grammar"]), counts)


def count_paths(trees: Iterable[Tree], grammar: Grammar) -> Counter[ConnectionPath]:
    return Counter(step.path for tree in trees for step in steps_from_tree(tree, grammar))


def universe_from_trees(trees: Iterable[Tree], grammar: Grammar) -> Universe:
    return Universe(grammar, count_paths(trees, grammar))
