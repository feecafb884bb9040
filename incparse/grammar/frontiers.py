"""The right frontiers of many incremental trees at once, and the forests that they allow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from incparse.grammar.ragged import ranges
from incparse.grammar.steps import START, Grammar
from incparse.grammar.universe import NONE, Shapes, Universe, site_of


class Moves(NamedTuple):
    """Steps as arrays: new tree i is tree[i] with shapes[i] joined at depth[i]."""

    tree: np.ndarray
    depth: np.ndarray
    shapes: Shapes

    def take(self, rows: np.ndarray) -> Moves:
        return Moves(self.tree[rows], self.depth[rows], self.shapes.take(rows))


class Forests(NamedTuple):
    """The forests of some (tree, tag) pairs. Each lists its anchors from the root down."""

    tree: np.ndarray  # [forests]
    tag: np.ndarray  # [forests]
    forest: np.ndarray  # [anchors]: the forest that the anchor belongs to
    depth: np.ndarray  # [anchors]
    first: np.ndarray  # [anchors]: the number of the first path that fits
    size: np.ndarray  # [anchors]: how many fit; never 0

    def candidates(self, anchors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate at these anchors: (its place in `anchors`, its path's number)."""
        return ranges(self.first[anchors], self.size[anchors])


@dataclass(frozen=True, slots=True)
class Frontiers:
    """The phrases on each frontier, root first. A tag is listed only while it is the root."""

    universe: Universe
    sites: np.ndarray  # [trees, depth], padded with NONE
    starts: np.ndarray  # [trees, depth]: the first word of each node
    position: int  # words read

    @staticmethod
    def empty(universe: Universe, count: int) -> Frontiers:
        sites = np.full((count, 1), site_of(universe.label_ids[START], True, False))
        return Frontiers(universe, sites, np.zeros_like(sites), 0)

    def legal_tags(self) -> np.ndarray:
        """[trees, tags]: whether the forest has any candidate."""
        return np.asarray((self.universe.size > 0)[self.sites].any(axis=1))

    def forests(self, tree: np.ndarray, tag: np.ndarray) -> Forests:
        return forests_at(self.universe, self.sites[tree], tree, tag)

    def extend(self, moves: Moves) -> Frontiers:
        """The frontiers after steps that read a word."""
        wrap, descent, foot = moves.shapes
        if self.position == 0:
            sites = site_of(foot, True, True)[:, None]
            return Frontiers(self.universe, sites, np.zeros_like(sites), 1)
        trees, depth = np.arange(len(foot)), moves.depth
        added, level = np.nonzero(descent != NONE)
        width = 1 + max(depth.max(initial=0), (depth[added] + level + 1).max(initial=0))
        sites = keep_above(self.sites, moves, width)
        starts = keep_above(self.starts, moves, width)

        wraps = (wrap != NONE).sum(axis=1)
        wrapped = site_of(wrap[trees, wraps - 1], depth == 0, False)
        sites[trees, depth] = np.where(wraps > 0, wrapped, sites[trees, depth])
        below = np.append(descent[:, 1:], np.full((len(foot), 1), NONE), axis=1)
        repeated = (descent == below) & (self.universe.grammar is Grammar.ADJUNCTION)
        places = added, depth[added] + level + 1
        sites[places] = site_of(descent, False, repeated)[added, level]
        starts[places] = self.position
        return Frontiers(self.universe, sites, starts, self.position + 1)


def forests_at(universe: Universe, sites: np.ndarray, tree: np.ndarray, tag: np.ndarray) -> Forests:
    """The forest of each pair (tree[i], tag[i]), whose frontier is sites[i]."""
    sizes = universe.size[sites, tag[:, None]]
    forest, depth = np.nonzero(sizes)
    first = universe.first[sites[forest, depth], tag[forest]]
    return Forests(tree, tag, forest, depth, first, sizes[forest, depth])


def keep_above(values: np.ndarray, moves: Moves, width: int) -> np.ndarray:
    """[moves, width]: for each move, its tree's values from the root to the anchor, then NONE."""
    kept = np.full((len(moves.tree), width), NONE)
    shared = min(width, values.shape[1])
    kept[:, :shared] = values[moves.tree, :shared]
    kept[np.arange(width) > moves.depth[:, None]] = NONE
    return kept
