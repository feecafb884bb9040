"""The recursive network of Costa, Lombardo, Frasconi and Soda (2001).

A node's *input* is W·[x(child 1) … x(child 15), one-hot label], its *state* x is the tanh of
that, and a linear unit scores the root's state. The input is a sum with one term for the label
and one for each child, so the terms of finished subtrees are added once and never redone.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.grammar.frontiers import Moves, keep_above
from incparse.grammar.universe import NONE, Shapes, Universe
from incparse.models.layers import rows_of
from incparse.trees.tree import Tree

_CANDIDATES_AT_ONCE = 16_384  # so that their states stay in the processor's cache


class FlatTrees(NamedTuple):
    """Whole trees as arrays, parents first and left to right."""

    label: np.ndarray
    parent: np.ndarray  # NONE for a root
    slot: np.ndarray  # how many siblings come before it
    depth: np.ndarray


class Spines(NamedTuple):
    """Incremental trees, reduced to the phrases on their right frontiers, root first."""

    finished: Tensor  # [trees, depth, components]: the terms of the label and earlier children
    slots: np.ndarray  # [trees, depth]: the slot of the last child; NONE below the lowest phrase
    inputs: Tensor  # [trees, depth, components]: with the last child's term


class Paths(NamedTuple):
    """Connection paths, as far as they can be read without an anchor."""

    wrap: np.ndarray  # [paths, at least 1], lowest first
    descent: Tensor  # [paths, components]: the state of the new child; zero for an end step


def nodes_from_tree(tree: Tree, universe: Universe) -> FlatTrees:
    found: list[tuple[int, int, int, int]] = []
    waiting = [(tree, NONE, 0, 0)]
    while waiting:
        node, parent, slot, depth = waiting.pop()
        places = reversed(range(len(node.children)))
        waiting += [(node.children[place], len(found), place, depth + 1) for place in places]
        found.append((universe.label_id(node.label), parent, slot, depth))
    return FlatTrees(*np.array(found).T)


def _tanh(inputs: Tensor) -> Tensor:
    """Overwrites its argument. On some processors torch's own tanh takes five times as long."""
    return inputs.mul_(2).sigmoid_().mul(2).sub_(1)


def _with_rows(table: Tensor, indices: np.ndarray, values: Tensor) -> Tensor:
    return table.index_copy(0, torch.from_numpy(indices), values)


class RecursiveNetwork(nn.Module):
    """For the eager grammar, in which only the root is ever wrapped."""

    def __init__(self, labels: int, end: int, components: int, blocks: int) -> None:
        super().__init__()
        self.end = end
        self.last_block = blocks - 1
        self.label_weights = nn.Parameter(0.3 * torch.randn(labels, components))
        # Near the identity, so that from the first batch a deep anchor affects the root.
        noise = 0.5 * torch.randn(blocks, components, components) / components**0.5
        self.child_weights = nn.Parameter(0.5 * torch.eye(components) + noise)
        self.read_out = nn.Parameter(12 * torch.randn(components) / components**0.5)

    def child_terms(self, inputs: Tensor, slots: np.ndarray) -> Tensor:
        """What nodes with these inputs add to their parents' inputs."""
        weights = rows_of(self.child_weights, np.minimum(slots, self.last_block))
        return (inputs.tanh()[:, :, None] * weights).sum(dim=1)

    def read_trees(self, nodes: FlatTrees) -> tuple[Tensor, Tensor]:
        """Each node's input, and the part of its parent's input that comes before its own term."""
        inputs = labels = rows_of(self.label_weights, nodes.label)
        order = np.argsort(nodes.depth, kind="stable")  # siblings stay side by side
        levels = np.split(order, np.flatnonzero(np.diff(nodes.depth[order])) + 1)
        terms = []
        for level in levels[:0:-1]:
            terms.append(self.child_terms(rows_of(inputs, level), nodes.slot[level]))
            inputs = inputs.index_add(0, torch.from_numpy(nodes.parent[level]), terms[-1])
        ordered = torch.cat([*terms, labels.new_zeros(len(levels[0]), labels.shape[1])][::-1])
        earlier = ordered.cumsum(dim=0) - ordered
        place = np.argsort(order)
        siblings = rows_of(earlier, place) - rows_of(earlier, place - nodes.slot)
        return inputs, rows_of(labels, np.maximum(nodes.parent, 0)) + siblings

    def read_paths(self, shapes: Shapes) -> Paths:
        tops = self._under(rows_of(self.label_weights, shapes.foot), shapes.descent[:, ::-1])
        return Paths(shapes.wrap, tops.tanh() * torch.from_numpy(shapes.foot != self.end)[:, None])

    def spines(self, finished: Tensor, slots: np.ndarray, foot: np.ndarray) -> Spines:
        """Work out each frontier's inputs, from its last tag up. A lone tag is its own root."""
        inputs, levels = rows_of(self.label_weights, foot), []
        for depth, terms in reversed(list(enumerate(finished.unbind(dim=1)))):
            trees = np.flatnonzero(slots[:, depth] != NONE)
            last_child = self.child_terms(rows_of(inputs, trees), slots[trees, depth])
            inputs = _with_rows(inputs, trees, rows_of(terms, trees) + last_child)
            levels.append(inputs)
        return Spines(finished, slots, torch.stack(levels[::-1], dim=1))

    def extend(self, spines: Spines, moves: Moves) -> Spines:
        wrap, descent, foot = moves.shapes
        trees, anchor = np.arange(len(foot)), (moves.tree, moves.depth)
        added, level = np.nonzero(descent != NONE)
        new = added, moves.depth[added] + level + 1
        width = 1 + max(moves.depth.max(), new[1].max(initial=0))

        slots = keep_above(spines.slots, moves, width)
        slots[trees, moves.depth] = np.where(wrap[:, 0] == NONE, spines.slots[anchor] + 1, 1)
        slots[new] = 0
        kept = np.minimum(np.arange(width), moves.depth[:, None])
        finished = spines.finished[moves.tree[:, None], kept]
        finished[trees, moves.depth] = self._under(spines.inputs[anchor], wrap)
        finished[new] = self.label_weights[descent[added, level]]
        return self.spines(finished, slots, foot)

    def scores(
        self, spines: Spines, paths: Paths, tree: np.ndarray, depth: np.ndarray, path: np.ndarray
    ) -> Tensor:
        """The score of each candidate: paths[path] joined to spines[tree] at this depth."""
        wraps = (paths.wrap[:, 0] != NONE)[path]
        wrapping, hanging = np.flatnonzero(wraps), np.flatnonzero(~wraps)
        tops = self._under(rows_of(spines.inputs[:, 0], tree[wrapping]), paths.wrap[path[wrapping]])
        roots = tops.addmm(rows_of(paths.descent, path[wrapping]), self.child_weights[1]).tanh()
        places, scores = [wrapping], [roots @ self.read_out]

        targets = _child_places(spines, self.last_block)
        borders = range(_CANDIDATES_AT_ONCE, len(hanging), _CANDIDATES_AT_ONCE)
        for part in np.split(hanging, borders):
            anchors = tree[part] * spines.slots.shape[1] + depth[part]
            place, score = self._climb(targets, anchors, paths.descent, path[part])
            places.append(part[place])
            scores.append(score)
        joined = torch.cat(scores)
        return _with_rows(torch.empty_like(joined), np.concatenate(places), joined)

    def _climb(
        self, targets: _ChildPlaces, target: np.ndarray, states: Tensor, state: np.ndarray
    ) -> tuple[np.ndarray, Tensor]:
        """Put states[state] at targets[target], and carry the change up to the root by levels.

        Candidates are sorted by their block of weights, so that each block is one product.
        Gives the order in which they reached the root, and their scores in that order.
        """
        weights = self.child_weights.unbind()
        place, places, scores = np.arange(len(target)), [], []
        while True:
            block = targets.block[target]
            order = np.argsort(block, kind="stable")
            sizes = np.bincount(block, minlength=len(weights) + 1).tolist()
            *groups, roots = rows_of(states, state[order]).split(sizes)
            climbing, arrived = np.split(order, [len(order) - len(roots)])
            places.append(place[arrived])
            scores.append(roots @ self.read_out)
            if not len(climbing):
                return np.concatenate(places), torch.cat(scores)
            target, place, state = target[climbing], place[climbing], np.arange(len(climbing))
            pairs = zip(groups, weights, strict=True)
            terms = torch.cat([group @ weight for group, weight in pairs if group.numel()])
            states = _tanh(terms.add_(rows_of(targets.terms, target)))
            target = targets.above[target]

    def _under(self, inputs: Tensor, chains: np.ndarray) -> Tensor:
        """Put nodes under unary chains, given lowest first; the inputs of the chains' tops."""
        for labels in chains.T[(chains != NONE).any(axis=0)]:
            nodes = np.flatnonzero(labels != NONE)
            parents = rows_of(self.label_weights, labels[nodes])
            parents = parents.addmm(rows_of(inputs, nodes).tanh(), self.child_weights[0])
            inputs = _with_rows(inputs, nodes, parents)
        return inputs


class _ChildPlaces(NamedTuple):
    """Places where a changed subtree can go: first as a new child of each frontier node, then
    instead of each one's last child, and last, above the root."""

    terms: Tensor  # the rest of the node's input
    block: np.ndarray  # of the child weights; one past the last above the root
    above: np.ndarray  # the place of the node itself, under its parent


def _child_places(spines: Spines, last_block: int) -> _ChildPlaces:
    count = spines.slots.size
    above = count + np.arange(count).reshape(spines.slots.shape) - 1
    above[:, 0] = 2 * count
    blocks = np.clip([spines.slots + 1, spines.slots], 0, last_block)
    return _ChildPlaces(
        torch.cat([spines.inputs, spines.finished]).flatten(end_dim=1),
        np.append(blocks, last_block + 1).astype(np.uint8),
        np.tile(above.ravel(), 2),
    )
