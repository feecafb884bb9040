"""The exact k best trees of a chart, found lazily (Huang and Chiang 2005, algorithm 3).

A derivation is an edge with a rank for each of its tails. The next best derivation of a node is
an unused edge with the best of both tails, or differs from an earlier one by one rank, so a node
is asked for its next best only when a node above has used its last.
"""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from incparse.trees.tree import Label, Tree

NONE = -1

_Derivation = tuple[float, int, int, int]  # minus the score, the edge, and its tails' ranks
_Ranked = tuple[int, int]  # a node, and a rank among its derivations


class Hypergraph(NamedTuple):
    """Scores are logarithms. The last node is the goal, and an edge with no tail is a word."""

    label: np.ndarray  # by node; NONE for a part-built phrase
    position: np.ndarray  # of its head word
    best: np.ndarray  # its best derivation's score
    newest_edge: np.ndarray
    older_edge: np.ndarray  # by edge: the one before it into the same node, or NONE
    left: np.ndarray  # its tails, either of which may be NONE
    right: np.ndarray
    weight: np.ndarray


def best_trees(
    graph: Hypergraph, labels: Sequence[Label], words: Sequence[str]
) -> Iterator[tuple[Tree, float]]:
    """Every derivation's tree and score, best first. The trees share their common parts."""
    ranking, goal = _Ranking(graph), len(graph.label) - 1
    built: dict[_Ranked, tuple[Tree, ...]] = {(NONE, 0): ()}
    for rank in count():
        if not ranking.reach(goal, rank):
            return
        waiting = [(goal, rank)]
        while waiting:
            left, right = ranking.tails(*waiting[-1])
            if left not in built or right not in built:
                waiting.append(right if left in built else left)
                continue
            node, _ = ranked = waiting.pop()
            children, label = built[left] + built[right], graph.label.item(node)
            if label != NONE:
                word = "" if children else words[graph.position.item(node)]
                children = (Tree(labels[label], children, word),)
            built[ranked] = children
        yield built[goal, rank][0], -ranking.found[goal][rank][0]


class _Ranking:
    def __init__(self, graph: Hypergraph) -> None:
        self.graph = graph
        self.found: dict[int, list[_Derivation]] = {}  # by node, best first
        self._candidates: dict[int, list[_Derivation]] = {}
        self._exhausted = {NONE}

    def tails(self, node: int, rank: int) -> tuple[_Ranked, _Ranked]:
        _, edge, left_rank, right_rank = (self.found.get(node) or self._begin(node))[rank]
        return (self.graph.left.item(edge), left_rank), (self.graph.right.item(edge), right_rank)

    def reach(self, node: int, rank: int) -> bool:
        """Find the node's derivation of this rank. Return False if it has too few."""
        waiting = [(node, rank)] if self._needs_search(node, rank) else []
        while waiting:
            current = waiting[-1][0]
            (left, left_rank), (right, right_rank) = self.tails(current, -1)
            if self._needs_search(right, right_rank + 1):
                waiting.append((right, right_rank + 1))
            elif right_rank == 0 and self._needs_search(left, left_rank + 1):
                waiting.append((left, left_rank + 1))
            else:
                self._advance(current, left, right)
                waiting.pop()
        return rank < len(self.found[node])

    def _needs_search(self, node: int, rank: int) -> bool:
        return (
            node not in self._exhausted and len(self.found.get(node) or self._begin(node)) <= rank
        )

    def _begin(self, node: int) -> list[_Derivation]:
        graph, candidates = self.graph, []
        edge = graph.newest_edge.item(node)
        while edge != NONE:
            score = graph.weight.item(edge)
            for tail in (graph.left.item(edge), graph.right.item(edge)):
                score += 0 if tail == NONE else graph.best.item(tail)
            candidates.append((-score, edge, 0, 0))
            edge = graph.older_edge.item(edge)
        heapify(candidates)
        self._candidates[node], self.found[node] = candidates, [heappop(candidates)]
        return self.found[node]

    def _advance(self, node: int, left: int, right: int) -> None:
        """The left rank grows only while the right is 0, so no pair of ranks is offered twice."""
        candidates = self._candidates[node]
        cost, edge, left_rank, right_rank = self.found[node][-1]
        lefts, rights = self.found.get(left, ()), self.found.get(right, ())
        if right_rank + 1 < len(rights):
            extra = rights[right_rank + 1][0] - rights[right_rank][0]
            heappush(candidates, (cost + extra, edge, left_rank, right_rank + 1))
        if right_rank == 0 and left_rank + 1 < len(lefts):
            extra = lefts[left_rank + 1][0] - lefts[left_rank][0]
            heappush(candidates, (cost + extra, edge, left_rank + 1, 0))
        if candidates:
            self.found[node].append(heappop(candidates))
        else:
            self._exhausted.add(node)
