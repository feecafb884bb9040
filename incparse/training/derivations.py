"""Derivations as arrays, so that the generative network can score all their steps at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from incparse.grammar.frontiers import forests_at
from incparse.grammar.ragged import ranges
from incparse.grammar.steps import START, Grammar, Step
from incparse.grammar.universe import NONE, Universe, site_of
from incparse.models.generative.cells import Composer, OpenNodes
from incparse.models.generative.heads import Trees
from incparse.models.generative.network import GenerativeNetwork
from incparse.models.generative.reader import Prefixes
from incparse.models.layers import index_on, rows_of


class Derivation(NamedTuple):
    """Tables of integers. Numbers of rows, subtrees and nodes count within the sentence."""

    words: Sequence[str]
    steps: np.ndarray  # the tree's lowest open node; the anchor's depth; path; tag
    subtrees: np.ndarray  # label; row if it is a word; parent's label; parent if finished; depth
    nodes: np.ndarray  # the fields of OpenNodes; parent; depth; site; last finished child
    children: np.ndarray  # open node; one of its finished children


class StepScores(NamedTuple):
    """Log probabilities, one for each step of each derivation."""

    tag: Tensor
    word: Tensor
    attachment: Tensor


@dataclass(slots=True)
class _Phrase:
    label: int
    first_row: int
    finished: list[int] = field(default_factory=list)
    node: int = NONE  # its latest entry among the open nodes


def derivation_from_steps(
    steps: Sequence[Step], words: Sequence[str], universe: Universe
) -> Derivation:
    """Replay steps whose paths are all in the universe."""
    number, adjunction = universe.label_ids, universe.grammar is Grammar.ADJUNCTION
    subtrees: list[list[int]] = []
    nodes: list[tuple[int, ...]] = []
    children: list[tuple[int, int]] = []
    frontier: list[_Phrase] = []

    def push(phrase: _Phrase, latest: int, row: int, wrap_only: bool) -> None:
        finished, depth = phrase.finished, len(frontier)
        last = finished[-1] if finished else NONE
        previous = subtrees[last][0] if finished else NONE
        parent = frontier[-1].node if frontier else NONE
        site = site_of(phrase.label, depth == 0, wrap_only)
        phrase.node = len(nodes)
        own = (phrase.label, latest, previous, len(finished), phrase.first_row, row)
        nodes.append((*own, parent, depth, site, last))
        children.extend((phrase.node, child) for child in finished)
        frontier.append(phrase)

    def adopt(phrase: _Phrase) -> None:
        subtrees[-1][2] = phrase.label
        phrase.finished.append(len(subtrees) - 1)

    def close(phrase: _Phrase) -> None:
        adopt(phrase)
        for child in phrase.finished:
            subtrees[child][3] = len(subtrees)
        subtrees.append([phrase.label, NONE, 0, NONE, 0])

    push(_Phrase(number[START], 0), number[START], 0, False)
    table: list[tuple[int, int, int, int]] = []
    for position, (depth, path, _) in enumerate(steps):
        foot, row = number[path.foot], position + 1
        table.append((frontier[-1].node, depth, universe.path_ids[path], foot))
        if position == 0:
            frontier.clear()
            push(_Phrase(foot, row), foot, row, True)
        elif foot != universe.end:
            subtrees.append([table[-2][3], position, 0, NONE, 0])
            while len(frontier) > depth + 1:
                close(frontier.pop())
            host = frontier.pop()
            for height, label in enumerate(path.wrap):
                if height or position > 1:  # the first word's tag is closed already
                    close(host)
                host = _Phrase(number[label], host.first_row)
            adopt(host)
            chain = [*(number[label] for label in path.descent), foot]
            push(host, chain[0], row, False)
            for left, (upper, lower) in enumerate(pairwise(chain), 2 - len(chain)):
                push(_Phrase(upper, row), lower, row, adjunction and upper == lower and left < 0)
    for subtree in reversed(subtrees):
        subtree[4] = 0 if subtree[3] == NONE else subtrees[subtree[3]][4] + 1
    tables = zip((table, subtrees, nodes, children), (4, 5, 10, 2), strict=True)
    return Derivation(words, *(np.array(rows, np.int32).reshape(-1, size) for rows, size in tables))


def score_derivations(
    network: GenerativeNetwork, batch: Sequence[Derivation], hints: Tensor | None = None
) -> StepScores:
    """What search would give each step."""
    steps, subtrees, nodes, children = _joined(batch)
    lowest, depth, path, tag = steps
    text = network.read([each.words for each in batch], hints, tag)
    trees, sites = _trees(network, text.prefixes, lowest, subtrees, nodes, children)
    context, tags = network.predictor(trees, text.prefixes)
    illegal = ~(network.universe.size > 0)[sites].any(axis=1)
    tags = tags.masked_fill(index_on(tags, illegal), -torch.inf).log_softmax(dim=1)
    words = network.word_given_tags(text, trees.row, context)

    forests = forests_at(network.universe, sites, trees.row, tag)
    anchors, hidden, rows = network.attacher.anchors(trees, text.prefixes, context, forests)
    right = np.flatnonzero(forests.depth == depth[forests.forest])
    anchor, rivals = forests.candidates(right)
    paths = network.attacher.paths(rows_of(hidden, rows[right]), text.path_vectors, anchor, rivals)
    attachment = rows_of(anchors, right) + rows_of(paths, np.flatnonzero(rivals == path[anchor]))
    gold = index_on(tags, tag)[:, None]
    return StepScores(tags.gather(1, gold)[:, 0], words.gather(1, gold)[:, 0], attachment)


def _joined(batch: Sequence[Derivation]) -> list[np.ndarray]:
    """The four tables of a batch, as columns, with numbers that count through the batch."""
    tables = list(zip(*batch, strict=True))[1:]
    sizes = [np.array([len(part) for part in parts]) for parts in tables]
    joined = [np.concatenate(parts).T.astype(int, order="C") for parts in tables]
    steps, subtrees, nodes, children = range(4)
    for table, columns, target in (
        (steps, [0], nodes),
        (subtrees, [1], steps),
        (subtrees, [3], subtrees),
        (nodes, [4, 5], steps),
        (nodes, [6], nodes),
        (nodes, [9], subtrees),
        (children, [0], nodes),
        (children, [1], subtrees),
    ):
        offsets = np.repeat(np.cumsum(sizes[target]) - sizes[target], sizes[table])
        joined[table][columns] += offsets * (joined[table][columns] != NONE)
    return joined


def _levels(depth: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The members of each level, and each member's place within its level."""
    order, sizes = np.argsort(depth, kind="stable"), np.bincount(depth, minlength=1)
    places = np.empty_like(order)
    places[order] = ranges(np.zeros_like(sizes), sizes)[1]
    return np.split(order, np.cumsum(sizes)[:-1]), places


def _compose(composer: Composer, leaves: Tensor, subtrees: np.ndarray) -> tuple[Tensor, Tensor]:
    """Each subtree's vector and its tally under its parent. A last row of zeros is for NONE."""
    label, row, parent_label, parent, depth = subtrees
    words, phrases = np.flatnonzero(row != NONE), np.flatnonzero(row == NONE)
    vectors = [composer.leaf(rows_of(leaves, row[words]), label[words])]
    tallies = [composer.tally(vectors[0], parent_label[words])]
    levels = [phrases[level] for level in _levels(depth[phrases])[0]][::-1]  # deepest first
    order = np.concatenate([words, *levels])
    place = np.append(np.argsort(order), len(order))
    totals = leaves.new_zeros(len(phrases) + 1, 2 * composer.width)
    totals = totals.index_add(0, index_on(totals, place[parent[words]] - len(words)), tallies[0])
    first = len(words)
    parts = totals.split([*map(len, levels), 1])
    for height, (level, total) in enumerate(zip(levels, parts, strict=False)):
        if height:
            parents = place[parent[levels[height - 1]]] - first
            total = total.index_add(0, index_on(total, parents), tallies[-1])
        vectors.append(composer.phrase(total, label[level]))
        tallies.append(composer.tally(vectors[-1], parent_label[level]))
        first += len(level)
    vector, tally = (
        torch.cat([*each, each[0].new_zeros(1, each[0].shape[1])]) for each in (vectors, tallies)
    )
    return rows_of(vector, place), rows_of(tally, place)


def _trees(
    network: GenerativeNetwork,
    prefixes: Prefixes,
    lowest: np.ndarray,
    subtrees: np.ndarray,
    nodes: np.ndarray,
    children: np.ndarray,
) -> tuple[Trees, np.ndarray]:
    """The incremental tree before each step, and the sites on its frontier."""
    vectors, tallies = _compose(network.composer, prefixes.leaf, subtrees)
    parent, depth, site, last = nodes[6:]
    levels, places = _levels(depth)
    order = np.concatenate(levels)
    renumbered = np.append(np.argsort(order), NONE)
    tally = tallies.new_zeros(len(order), tallies.shape[1])
    tally.index_add_(0, index_on(tally, renumbered[children[0]]), rows_of(tallies, children[1]))
    finished = [network.composer.mean(tally), rows_of(vectors, last[order] % len(vectors))]
    opened = OpenNodes(*nodes[:6, order])
    _, *keys = network.opener(
        opened,
        torch.cat(finished, dim=1),
        prefixes,
        tally.new_zeros(len(levels[0]), network.settings["node_width"]),
        [places[parent[level]] for level in levels[1:]],
    )
    ancestors = np.full((len(order), len(levels)), NONE)
    for number, level in enumerate(levels):
        ancestors[level, :number] = ancestors[parent[level], :number]
        ancestors[level, number] = level
    frontier = ancestors[lowest]
    trees = Trees(renumbered[frontier], np.arange(len(lowest)), opened.first_row, *keys)
    return trees, np.append(site, NONE)[frontier]
