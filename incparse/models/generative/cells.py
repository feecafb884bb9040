"""The recursive network over a tree: finished subtrees flow up, open nodes flow down.

Training runs these cells over whole derivations, level by level; search runs them a step at a
time. Either way a subtree is composed once, and an open node is computed when it gains a child.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.models.generative.prefixes import Prefixes
from incparse.models.layers import Linear, normalised, rows_of, summed_rows, table

_MOST_CHILDREN = 7  # a larger number of children counts as this one


class Composer(nn.Module):
    """A subtree's vector is made from a gated mean of its children's, which can pick out a head.

    A *tally* is the running numerator and denominator of that mean, side by side.
    """

    def __init__(self, labels: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.label, self.gate_label = table(labels, width), table(labels, width)
        self.gate, self.mix = Linear(width, width), Linear(width, width)

    def leaf(self, word: Tensor, tag: np.ndarray) -> Tensor:
        return normalised(word + rows_of(self.label, tag))

    def tally(self, child: Tensor, parent_label: np.ndarray) -> Tensor:
        gate = (self.gate(child) + rows_of(self.gate_label, parent_label)).sigmoid()
        return torch.cat([gate * child, gate], dim=1)

    def mean(self, tally: Tensor) -> Tensor:
        total, weight = tally.chunk(2, dim=1)
        return total / (weight + 0.01)

    def phrase(self, tally: Tensor, label: np.ndarray) -> Tensor:
        mean = self.mean(tally)
        return normalised(mean + (self.mix(mean) + 3 * rows_of(self.label, label)).tanh())


class OpenNodes(NamedTuple):
    """Frontier nodes, each as it stands when its latest child begins."""

    label: np.ndarray
    latest_label: np.ndarray  # of the latest child
    previous_label: np.ndarray  # of the child before that, or NONE
    finished: np.ndarray  # how many children are finished
    first_row: np.ndarray  # the first prefix that knows the node's first word
    latest_row: np.ndarray  # likewise, for the latest child


class Opener(nn.Module):
    """An open node's state: its finished children, its words and the state of its parent."""

    def __init__(self, labels: int, subtree_width: int, width: int) -> None:
        super().__init__()
        self.labels = labels
        self.features = table(3 * labels + 2 + _MOST_CHILDREN, width)
        self.children_in = Linear(2 * subtree_width, width)
        self.own, self.parent = Linear(width, 2 * width), Linear(width, 2 * width, bias=False)
        self.keys = Linear(width, 2 * width, bias=False)

    def forward(
        self,
        nodes: OpenNodes,
        children: Tensor,
        prefixes: Prefixes,
        above: Tensor,
        parents: Sequence[np.ndarray],
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The nodes' states, their keys for the Predictor, and their keys for the Attacher.

        A row of `children` is the mean of a node's finished children, followed by the last of
        them. The nodes are sorted by level. `above` holds the states of the first level's
        parents, and parents[k] gives the parents of level k + 1, as places in level k.
        """
        columns = [
            nodes.label,
            nodes.latest_label + self.labels,
            nodes.previous_label + 2 * self.labels + 1,
            np.minimum(nodes.finished, _MOST_CHILDREN) + 3 * self.labels + 1,
        ]
        local = summed_rows(self.features, np.stack(columns, axis=1)) + self.children_in(children)
        local += rows_of(prefixes.first, nodes.first_row)
        local = (local + rows_of(prefixes.latest, nodes.latest_row)).relu()
        sizes = [len(above), *map(len, parents)]
        states: list[Tensor] = []
        levels = zip(local.split(sizes), self.own(local).split(sizes), strict=True)
        for level, (here, own) in enumerate(levels):
            above = rows_of(states[-1], parents[level - 1]) if level else above
            gate, update = (own + self.parent(above)).float().chunk(2, dim=1)
            states.append(normalised(here + gate.sigmoid() * above + update.relu()))
        state = torch.cat(states)
        predict, attach = self.keys(state).chunk(2, dim=1)
        return state, predict.float().contiguous(), attach.float().contiguous()
