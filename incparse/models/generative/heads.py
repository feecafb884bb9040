"""From open nodes to probabilities: the next tag, then the anchor, then the path."""

import warnings
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.grammar.frontiers import Forests
from incparse.grammar.universe import NONE, Universe
from incparse.models.generative.prefixes import Prefixes
from incparse.models.layers import Linear, index_on, rows_of, summed_rows, table, zeroed

_SPAN_EDGES = np.array([1, 2, 3, 4, 6, 9, 14, 22])  # the borders of the buckets of node lengths

warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)")


class Trees(NamedTuple):
    """Incremental trees, as frontiers over shared open nodes."""

    frontier: np.ndarray  # [trees, depth]: node numbers from the root down, padded with NONE
    row: np.ndarray  # [trees]: the prefix that each tree covers
    first_row: np.ndarray  # [nodes]: the first prefix that knows the node's first word
    predict_keys: Tensor  # [nodes, width]
    attach_keys: Tensor


def _attachment_scores(hidden: Tensor, scorer: Linear, frontier: np.ndarray) -> Tensor:
    """[trees, depth]: the score of attaching at a node, plus that of closing each node below it."""
    with torch.autocast(hidden.device.type, enabled=False):
        scores = scorer(hidden)
    cells = index_on(scores, np.flatnonzero(frontier != NONE))
    dense = scores.new_zeros(frontier.size, 2).index_copy(0, cells, scores)
    attaching, closing = dense.view(*frontier.shape, 2).unbind(dim=2)
    closing_from_here_down = closing.flip(1).cumsum(dim=1).flip(1)
    total: Tensor = attaching + closing_from_here_down - closing
    return total


def _masked_log_softmax(scores: Tensor, allowed: np.ndarray) -> Tensor:
    return scores.masked_fill(index_on(scores, ~allowed), -torch.inf).log_softmax(dim=1)


class Predictor(nn.Module):
    """What a tree expects: it attends to the open nodes where the sentence may go on."""

    def __init__(self, tags: int, width: int) -> None:
        super().__init__()
        self.place = zeroed(Linear(width, 2))
        self.mix = Linear(2 * width, width)
        self.tag = Linear(width, tags)

    def forward(self, trees: Trees, prefixes: Prefixes) -> tuple[Tensor, Tensor]:
        """Each tree's context vector, and its scores for the next tag."""
        present = trees.frontier != NONE
        tree = np.nonzero(present)[0]
        hidden = rows_of(trees.predict_keys, trees.frontier[present])
        hidden = hidden.add_(rows_of(prefixes.predict, trees.row[tree])).relu_()
        scores = _attachment_scores(hidden, self.place, trees.frontier)
        attention = _masked_log_softmax(scores, present).exp()
        weighted = hidden * rows_of(attention.flatten(), np.flatnonzero(present))[:, None]
        pooled = hidden.new_zeros(len(present), hidden.shape[1])
        pooled.index_add_(0, index_on(hidden, tree), weighted)
        lowest = rows_of(hidden, np.cumsum(present.sum(axis=1)) - 1)
        context = self.mix(torch.cat([pooled, lowest], dim=1)).relu()
        return context, self.tag(context).float()


class Attacher(nn.Module):
    """Where a word attaches (the anchor), and by which connection path."""

    def __init__(self, universe: Universe, width: int, path_width: int) -> None:
        super().__init__()
        self.end = universe.end
        self.tag, self.span = table(len(universe.tags), width), table(len(_SPAN_EDGES) + 1, width)
        self.context = Linear(width, width, bias=False)
        self.place = zeroed(Linear(width, 2))
        self.query = nn.Sequential(Linear(width, width), nn.ReLU(), Linear(width, path_width))
        self._shape_of_path, self._parts_of_shape = _parts(universe)
        self.parts = table(self._parts_of_shape.max() + 1, path_width, scale=0.02)
        self.path_bias = nn.Parameter(torch.as_tensor(universe.counts + 0.5).log().float())

    def anchors(
        self, trees: Trees, prefixes: Prefixes, context: Tensor, forests: Forests
    ) -> tuple[Tensor, Tensor, np.ndarray]:
        """Each anchor's log probability, a table of hidden vectors, and each anchor's row in it."""
        row = trees.row[forests.tree]
        # The next row has read the word. At the end of a sentence there is no word to read.
        query = rows_of(prefixes.attach, row + (forests.tag != self.end))
        query = query + rows_of(self.tag, forests.tag)
        query = query + self.context(rows_of(context, forests.tree))
        frontier = trees.frontier[forests.tree]
        present = frontier != NONE
        forest, node = np.nonzero(present)[0], frontier[present]
        span = np.searchsorted(_SPAN_EDGES, row[forest] - trees.first_row[node], side="right")
        hidden = rows_of(trees.attach_keys, node).add_(rows_of(query, forest))
        hidden = hidden.add_(rows_of(self.span, span)).relu_()
        cells = forests.forest * frontier.shape[1] + forests.depth
        legal = np.zeros_like(present)
        legal.flat[cells] = True
        scores = _masked_log_softmax(_attachment_scores(hidden, self.place, frontier), legal)
        return rows_of(scores.flatten(), cells), hidden, (np.cumsum(present) - 1)[cells]

    def path_vectors(self) -> Tensor:
        """Paths that have parts in common share what is learned about them."""
        return rows_of(summed_rows(self.parts, self._parts_of_shape), self._shape_of_path)

    def paths(
        self, hidden: Tensor, path_vectors: Tensor, anchor: np.ndarray, path: np.ndarray
    ) -> Tensor:
        """log P(path | anchor) for candidates sorted by anchor, with one `hidden` row an anchor."""
        bounds = index_on(hidden, np.searchsorted(anchor, np.arange(len(hidden) + 1)))
        bias = rows_of(self.path_bias.detach(), path)
        wanted = torch.sparse_csr_tensor(
            bounds, index_on(hidden, path), bias, (len(hidden), len(path_vectors))
        )
        query = self.query(hidden).float()
        with torch.autocast(hidden.device.type, enabled=False):
            scores = torch.sparse.sampled_addmm(wanted, query, path_vectors.T, beta=0).values()
        scores = scores + rows_of(self.path_bias, path)
        # A log softmax over the candidates of each anchor.
        owners = index_on(scores, anchor)
        tops = scores.new_full((len(hidden),), -torch.inf)
        scores = scores - rows_of(tops.scatter_reduce(0, owners, scores.detach(), "amax"), anchor)
        totals = scores.new_zeros(len(hidden)).index_add(0, owners, scores.exp())
        shares: Tensor = scores - rows_of(totals.log(), anchor)
        return shares


def _parts(universe: Universe) -> tuple[np.ndarray, np.ndarray]:
    """The number of each path's shape, and [shapes, 8]: the numbers of each shape's parts.

    A shape is a wrap with a descent. Its parts are the wrap, and the ends of the descent.
    """
    shapes: dict[tuple[tuple[str, ...], tuple[str, ...]], int] = {}
    of_path = [shapes.setdefault((path.wrap, path.descent), len(shapes)) for path in universe.paths]
    numbers: dict[tuple[int, object], int] = {}
    parts = []
    for wrap, down in shapes:
        own = (wrap, (wrap, down[:1]), down[:1], down[:2], down[:3], down[-2:], down[-1:], down)
        parts.append([numbers.setdefault(part, len(numbers)) for part in enumerate(own)])
    return np.array(of_path), np.array(parts)
