"""The generative network's view of a batch of incremental trees, and how a step changes it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor

from incparse.grammar.frontiers import Forests, Moves, keep_above
from incparse.grammar.universe import NONE
from incparse.models.generative.cells import OpenNodes
from incparse.models.generative.heads import Trees
from incparse.models.generative.prefixes import Prefixes
from incparse.models.layers import array, index_on, rows_of
from incparse.models.scorer import Attachments, Prediction

if TYPE_CHECKING:
    from incparse.models.generative.network import GenerativeNetwork


class Text(NamedTuple):
    """A batch of encoded sentences. Each row is a prefix together with the token that follows."""

    prefixes: Prefixes
    number: np.ndarray  # of the token's form
    ends: np.ndarray  # whether the token is the end of its sentence
    lexical: Tensor  # [rows, tags]: the factors of P(word | tag, tree) that need no tree
    path_vectors: Tensor


class NodeStates(NamedTuple):
    """What is kept of each open node, to extend its trees."""

    label: np.ndarray
    finished: np.ndarray  # how many of its children are finished
    tally: Tensor  # of those children; see Composer
    state: Tensor


@dataclass(frozen=True, slots=True)
class GenerativeStates:
    """Trees with a common history share their upper nodes. Nodes of pruned trees are dropped."""

    network: GenerativeNetwork
    text: Text
    trees: Trees
    nodes: NodeStates
    foot: np.ndarray  # each tree's last tag
    position: int

    def predict(self) -> Prediction:
        network, text, trees = self.network, self.text, self.trees
        context, tags = network.predictor(trees, text.prefixes)

        def attach(forests: Forests) -> Attachments:
            anchors, hidden, rows = network.attacher.anchors(trees, text.prefixes, context, forests)

            def paths(chosen: np.ndarray) -> np.ndarray:
                queries, candidates = rows_of(hidden, rows[chosen]), forests.candidates(chosen)
                return array(network.attacher.paths(queries, text.path_vectors, *candidates))

            return Attachments(array(anchors), paths)

        def next_words(tree: np.ndarray, belief: np.ndarray) -> np.ndarray:
            query = text.prefixes.next_form[trees.row[tree[0]]]
            weights = network.tensor(belief).float()
            forms = network.words.next_forms(rows_of(context, tree), weights, query)
            return np.append(array(forms), belief[:, network.universe.end].sum())

        words = network.word_given_tags(text, trees.row, context)
        return Prediction(array(tags), array(words), attach, next_words)

    def extend(self, moves: Moves) -> GenerativeStates:
        network, trees, nodes = self.network, self.trees, self.nodes
        wrap, descent, foot = moves.shapes
        row = trees.row[moves.tree] + 1
        if self.position == 0:
            return lone_roots(network, self.text, foot, row, 1)

        # The host is the node that gains a child: the anchor, or the top of the wrap.
        every, wraps = np.arange(len(row)), (wrap != NONE).sum(axis=1)
        anchor, attached = trees.frontier[moves.tree, moves.depth], wraps == 0
        label = np.where(attached, nodes.label[anchor], wrap[every, wraps - 1])
        closed, closed_label = self._close(moves, wraps)
        earlier = rows_of(nodes.tally, anchor) * index_on(closed, attached)[:, None]
        tally = earlier + network.composer.tally(closed, label)

        # New nodes are the hosts, then the descents level by level.
        chain = np.column_stack([label, descent, foot])
        lengths = 1 + (descent != NONE).sum(axis=1)
        chain[every, lengths] = foot
        levels = [np.flatnonzero(lengths > level) for level in range(lengths.max())]
        move, level = np.concatenate(levels), np.repeat(range(len(levels)), list(map(len, levels)))
        hosts = level == 0
        new = OpenNodes(
            label=chain[move, level],
            latest_label=chain[move, level + 1],
            previous_label=np.where(hosts, closed_label[move], NONE),
            finished=np.where(hosts, (nodes.finished[anchor] * attached + 1)[move], 0),
            first_row=np.where(hosts, trees.first_row[anchor[move]], row[move]),
            latest_row=row[move],
        )
        below_hosts = (0, 0, 0, len(move) - len(row))  # padding: a descent has no finished child
        children = torch.cat([network.composer.mean(tally), closed], dim=1)
        above = rows_of(nodes.state, trees.frontier[moves.tree, np.maximum(moves.depth - 1, 0)])
        state, predict_keys, attach_keys = network.opener(
            new,
            torch.nn.functional.pad(children, below_hosts),
            self.text.prefixes,
            above * index_on(above, moves.depth > 0)[:, None],
            [np.searchsorted(*pair) for pair in pairwise(levels)],
        )

        # Keep only the old nodes that some new tree uses, and number the new ones after them.
        frontier = keep_above(trees.frontier, moves, int((moves.depth + lengths).max()))
        frontier[move, moves.depth[move] + level] = len(nodes.label) + np.arange(len(move))
        used = np.zeros(len(nodes.label) + len(move) + 1, bool)  # the last is for NONE
        used[frontier] = True
        old = np.flatnonzero(used[: len(nodes.label)])
        frontier = np.where(frontier == NONE, NONE, np.cumsum(used)[frontier] - 1)

        def joined(before: Tensor, added: Tensor) -> Tensor:
            return torch.cat([rows_of(before, old), added])

        return GenerativeStates(
            network,
            self.text,
            Trees(
                frontier,
                row,
                np.append(trees.first_row[old], new.first_row),
                joined(trees.predict_keys, predict_keys),
                joined(trees.attach_keys, attach_keys),
            ),
            NodeStates(
                np.append(nodes.label[old], new.label),
                np.append(nodes.finished[old], new.finished),
                joined(nodes.tally, torch.nn.functional.pad(tally, below_hosts)),
                joined(nodes.state, state),
            ),
            foot,
            self.position + 1,
        )

    def _close(self, moves: Moves, wraps: np.ndarray) -> tuple[Tensor, np.ndarray]:
        """The subtree that each move finishes under its host, and that subtree's label."""
        composer, nodes = self.network.composer, self.nodes
        frontier, label = self.trees.frontier[moves.tree], self.foot[moves.tree]
        closed = composer.leaf(rows_of(self.text.prefixes.leaf, self.trees.row[moves.tree]), label)

        def enclose(move: np.ndarray, parent: np.ndarray, earlier: Tensor | float) -> None:
            tally = earlier + composer.tally(rows_of(closed, move), parent)
            closed[index_on(closed, move)] = composer.phrase(tally, parent)
            label[move] = parent

        lowest = (frontier != NONE).sum(axis=1) - 1
        # After the first word, a tree is only that word's tag, so it has no phrase to close.
        closing = (lowest - moves.depth + (wraps > 0)) * (self.position > 1)
        for height in range(closing.max()):
            move = np.flatnonzero(closing > height)
            node = frontier[move, lowest[move] - height]
            enclose(move, nodes.label[node], rows_of(nodes.tally, node))
        for height in range(wraps.max() - 1):
            move = np.flatnonzero(wraps - 1 > height)
            enclose(move, moves.shapes.wrap[move, height], 0.0)
        return closed, label


def lone_roots(
    network: GenerativeNetwork, text: Text, label: np.ndarray, row: np.ndarray, position: int
) -> GenerativeStates:
    """Trees of one node: the empty tree, or the first word under its tag."""
    none = np.zeros_like(label)
    tally = text.lexical.new_zeros(len(label), 2 * network.settings["subtree_width"])
    above = tally.new_zeros(len(label), network.settings["node_width"])
    new = OpenNodes(label, label, none + NONE, none, row, row)
    state, *keys = network.opener(new, tally, text.prefixes, above, [])
    trees = Trees(np.arange(len(label))[:, None], row, row, *keys)
    return GenerativeStates(
        network, text, trees, NodeStates(label, none, tally, state), label, position
    )
