"""Derivations as arrays, so that the generative network can score all their steps at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Generic, NamedTuple, TypeVar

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
from incparse.models.generative.prefixes import Prefixes
from incparse.models.layers import index_on, rows_of
from incparse.text.tokenized import Sentence
from incparse.text.tokens import Token

Value = TypeVar("Value", int, np.ndarray)  # an int in one row of a table; an array in a whole table


class Steps(NamedTuple, Generic[Value]):
    """A table with a row for each step, and so for each prefix of the sentence."""

    lowest_node: Value  # of the tree before the step, in Nodes
    depth: Value  # of the anchor
    path: Value
    tag: Value


class Subtrees(NamedTuple, Generic[Value]):
    """A table with a row for each finished subtree. A subtree comes after its children."""

    label: Value
    row: Value  # for a word, the first prefix that knows it; NONE for a phrase
    parent_label: Value
    parent: Value  # in Subtrees; NONE if the parent is never finished
    depth: Value  # how many finished subtrees are above it


class Nodes(NamedTuple, Generic[Value]):
    """A table with a row for each open node, and another whenever the node gains a child."""

    label: Value  # this and the next five are the fields of OpenNodes
    latest_label: Value
    previous_label: Value
    finished: Value
    first_row: Value
    latest_row: Value
    parent: Value  # in Nodes
    depth: Value
    site: Value
    last_child: Value  # the last finished one, in Subtrees


class Children(NamedTuple, Generic[Value]):
    """A table with a row for each finished child of each row of Nodes."""

    node: Value
    subtree: Value


class Derivation(NamedTuple):
    """One sentence's four tables, each stored as a compact array of [rows, fields]."""

    words: Sequence[str]
    steps: np.ndarray
    subtrees: np.ndarray
    nodes: np.ndarray
    children: np.ndarray


class _Tables(NamedTuple):
    """The tables of a batch of sentences, joined."""

    steps: Steps[np.ndarray]
    subtrees: Subtrees[np.ndarray]
    nodes: Nodes[np.ndarray]
    children: Children[np.ndarray]


class StepScores(NamedTuple):
    """Log probabilities, one for each step of each derivation."""

    tag: Tensor
    word: Tensor
    attachment: Tensor


@dataclass(slots=True)
class _Phrase:
    """A node of the right frontier."""

    label: int
    first_row: int
    finished: list[int] = field(default_factory=list)  # its finished children, in Subtrees
    node: int = NONE  # its latest row in Nodes


def derivation_from_steps(
    steps: Sequence[Step], words: Sequence[str], universe: Universe
) -> Derivation:
    """Replay the steps, and record the tables. Every path must be in the universe."""
    number, adjunction = universe.label_ids, universe.grammar is Grammar.ADJUNCTION
    taken: list[Steps[int]] = []
    subtrees: list[Subtrees[int]] = []
    nodes: list[Nodes[int]] = []
    children: list[Children[int]] = []
    frontier: list[_Phrase] = []

    def push(phrase: _Phrase, latest_label: int, row: int, wrap_only: bool = False) -> None:
        """Put the phrase at the bottom of the frontier, as its latest child begins."""
        finished, phrase.node = phrase.finished, len(nodes)
        node = Nodes(
            label=phrase.label,
            latest_label=latest_label,
            previous_label=subtrees[finished[-1]].label if finished else NONE,
            finished=len(finished),
            first_row=phrase.first_row,
            latest_row=row,
            parent=frontier[-1].node if frontier else NONE,
            depth=len(frontier),
            site=site_of(phrase.label, not frontier, wrap_only),
            last_child=finished[-1] if finished else NONE,
        )
        nodes.append(node)
        children.extend(Children(phrase.node, child) for child in finished)
        frontier.append(phrase)

    def finish_child(phrase: _Phrase, label: int, row: int) -> None:
        """Record a finished subtree as the phrase's next child."""
        phrase.finished.append(len(subtrees))
        subtrees.append(Subtrees(label, row, phrase.label, parent=NONE, depth=0))

    push(_Phrase(number[START], 0), number[START], 0)
    parents: dict[int, int] = {}  # both in Subtrees
    for position, (depth, path, _) in enumerate(steps):
        foot, row = number[path.foot], position + 1
        taken.append(Steps(frontier[-1].node, depth, universe.path_ids[path], foot))
        if position == 0:
            frontier.clear()
            push(_Phrase(foot, row), foot, row, wrap_only=True)
        elif foot != universe.end:
            # The previous word is finished. So is each phrase from there up to the host, which
            # is the phrase that gains a child: the anchor, or the top of the wrap.
            anchor = frontier[depth]
            wrap = [_Phrase(number[label], anchor.first_row) for label in path.wrap]
            # After the first word, the frontier holds that word's tag and no phrase.
            rising = [*reversed(frontier[depth:]), *wrap] if position > 1 else wrap
            del frontier[depth:]
            finish_child(rising[0], taken[-2].tag, position)
            for phrase, parent in pairwise(rising):
                parents |= dict.fromkeys(phrase.finished, len(subtrees))
                finish_child(parent, phrase.label, NONE)

            descent = [*(number[label] for label in path.descent), foot]
            push(rising[-1], descent[0], row)
            for level, (upper, lower) in enumerate(pairwise(descent), 1):
                above_phrase = level < len(path.descent)
                wrap_only = adjunction and above_phrase and upper == lower
                push(_Phrase(upper, row), lower, row, wrap_only)

    for child, above in sorted(parents.items(), reverse=True):  # parents first
        subtrees[child] = subtrees[child]._replace(parent=above, depth=subtrees[above].depth + 1)
    return Derivation(
        words,
        _packed(taken, Steps._fields),
        _packed(subtrees, Subtrees._fields),
        _packed(nodes, Nodes._fields),
        _packed(children, Children._fields),
    )


def _packed(rows: Sequence[tuple[int, ...]], fields: Sequence[str]) -> np.ndarray:
    return np.array(rows, np.int32).reshape(-1, len(fields))


def score_derivations(network: GenerativeNetwork, batch: Sequence[Derivation]) -> StepScores:
    """The scores that search would give each step."""
    tables = _joined(batch)
    steps = tables.steps
    text = network.encode([_sentence(each.words) for each in batch], steps.tag)
    trees, sites = _trees(network, text.prefixes, tables)
    context, tags = network.predictor(trees, text.prefixes)
    illegal = ~(network.universe.size > 0)[sites].any(axis=1)
    tags = tags.masked_fill(index_on(tags, illegal), -torch.inf).log_softmax(dim=1)
    words = network.word_given_tags(text, trees.row, context)

    forests = forests_at(network.universe, sites, trees.row, steps.tag)
    anchors, hidden, rows = network.attacher.anchors(trees, text.prefixes, context, forests)
    gold_anchors = np.flatnonzero(forests.depth == steps.depth[forests.forest])
    step, path = forests.candidates(gold_anchors)
    queries = rows_of(hidden, rows[gold_anchors])
    paths = network.attacher.paths(queries, text.path_vectors, step, path)
    gold_paths = np.flatnonzero(path == steps.path[step])
    attachment = rows_of(anchors, gold_anchors) + rows_of(paths, gold_paths)
    gold = index_on(tags, steps.tag)[:, None]
    return StepScores(tags.gather(1, gold)[:, 0], words.gather(1, gold)[:, 0], attachment)


def _sentence(words: Sequence[str]) -> Sentence:
    """A treebank's words, exactly as they are: no limit applies, and none is split."""
    ends = accumulate(len(word) + 1 for word in words)
    tokens = (
        Token(word, end - len(word) - 1, end - 1) for word, end in zip(words, ends, strict=True)
    )
    return Sentence(" ".join(words), tuple(tokens), typed=False)


def _joined(batch: Sequence[Derivation]) -> _Tables:
    """Each table of all the sentences, one after another.

    A field that points to a row of some table counts within its sentence. It is shifted by the
    rows that the earlier sentences have in that table.
    """
    _, all_steps, all_subtrees, all_nodes, all_children = zip(*batch, strict=True)

    def columns(parts: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(parts).T.astype(int, order="C")

    def shift(column: np.ndarray, of: Sequence[np.ndarray], into: Sequence[np.ndarray]) -> None:
        earlier_rows = np.cumsum([0, *map(len, into[:-1])])
        column += np.repeat(earlier_rows, list(map(len, of))) * (column != NONE)

    steps, subtrees = Steps(*columns(all_steps)), Subtrees(*columns(all_subtrees))
    nodes, children = Nodes(*columns(all_nodes)), Children(*columns(all_children))
    shift(steps.lowest_node, of=all_steps, into=all_nodes)
    shift(subtrees.row, of=all_subtrees, into=all_steps)
    shift(subtrees.parent, of=all_subtrees, into=all_subtrees)
    shift(nodes.first_row, of=all_nodes, into=all_steps)
    shift(nodes.latest_row, of=all_nodes, into=all_steps)
    shift(nodes.parent, of=all_nodes, into=all_nodes)
    shift(nodes.last_child, of=all_nodes, into=all_subtrees)
    shift(children.node, of=all_children, into=all_nodes)
    shift(children.subtree, of=all_children, into=all_subtrees)
    return _Tables(steps, subtrees, nodes, children)


def _levels(depth: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The members of each level, and each member's place within its level."""
    order, sizes = np.argsort(depth, kind="stable"), np.bincount(depth, minlength=1)
    places = np.empty_like(order)
    places[order] = ranges(np.zeros_like(sizes), sizes)[1]
    return np.split(order, np.cumsum(sizes)[:-1]), places


def _compose(
    composer: Composer, leaves: Tensor, subtrees: Subtrees[np.ndarray]
) -> tuple[Tensor, Tensor]:
    """Each subtree's vector and its tally under its parent. A last row of zeros is for NONE."""
    label, row, parent_label, parent, depth = subtrees
    words, phrases = np.flatnonzero(row != NONE), np.flatnonzero(row == NONE)
    vectors = [composer.leaf(rows_of(leaves, row[words]), label[words])]
    tallies = [composer.tally(vectors[0], parent_label[words])]
    levels = [phrases[level] for level in _levels(depth[phrases])[0]][::-1]  # deepest first
    order = np.concatenate([words, *levels])  # in which the subtrees are computed
    place = np.append(np.argsort(order), len(order))
    # Each phrase sums its children's tallies: first those of words, then those of the level below.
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
    network: GenerativeNetwork, prefixes: Prefixes, tables: _Tables
) -> tuple[Trees, np.ndarray]:
    """The incremental tree before each step, and the sites on its frontier."""
    steps, subtrees, nodes, children = tables
    vectors, tallies = _compose(network.composer, prefixes.leaf, subtrees)
    levels, places = _levels(nodes.depth)  # the Opener takes nodes level by level, from the roots
    order = np.concatenate(levels)
    renumbered = np.append(np.argsort(order), NONE)
    tally = tallies.new_zeros(len(order), tallies.shape[1])
    owners = index_on(tally, renumbered[children.node])
    tally.index_add_(0, owners, rows_of(tallies, children.subtree))
    last_child = rows_of(vectors, nodes.last_child[order] % len(vectors))  # NONE: the last row
    opened = OpenNodes(*(getattr(nodes, name)[order] for name in OpenNodes._fields))
    _, *keys = network.opener(
        opened,
        torch.cat([network.composer.mean(tally), last_child], dim=1),
        prefixes,
        tally.new_zeros(len(levels[0]), network.settings["node_width"]),
        [places[nodes.parent[level]] for level in levels[1:]],
    )
    ancestors = np.full((len(order), len(levels)), NONE)
    for number, level in enumerate(levels):
        ancestors[level, :number] = ancestors[nodes.parent[level], :number]
        ancestors[level, number] = level
    frontier = ancestors[steps.lowest_node]
    trees = Trees(renumbered[frontier], np.arange(len(frontier)), opened.first_row, *keys)
    return trees, np.append(nodes.site, NONE)[frontier]
