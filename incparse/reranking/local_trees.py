"""Where the trees of a k-best list differ.

A *local tree* is one node with a summary of each child. Every feature of the reranker is found in
a local tree. The trees of a list share most of their local trees, so each is examined only once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from incparse.trees.heads import head_child
from incparse.trees.labels import HEADED_BY_FUNCTION_WORD, HEADED_BY_VERB
from incparse.trees.tree import Label, Tree

TOP = "TOP"  # the label of the node above the root


class NodeSummary(NamedTuple):
    label: Label
    start: int
    end: int
    head: int  # the head word's position
    tag: Label  # and its tag
    content: int  # the position of the word that carries the meaning: "hill" in "on the hill"
    rule: str  # the children's labels; empty for a tag


class LocalTree(NamedTuple):
    node: NodeSummary
    children: tuple[NodeSummary, ...] = ()
    head_place: int = 0


def differing_local_trees(trees: Sequence[Tree]) -> tuple[list[LocalTree], np.ndarray]:
    """The local trees in which the trees differ, and their counts as [trees, local trees]."""
    index = _Index()
    numbers = [index.numbers_in(tree) for tree in trees]
    counts = np.array([np.bincount(each, minlength=len(index.local_trees)) for each in numbers])
    differing = np.flatnonzero((counts != counts[0]).any(axis=0))
    return [index.local_trees[number] for number in differing], counts[:, differing]


class _Index:
    def __init__(self) -> None:
        self.local_trees: list[LocalTree] = []
        self._numbers: dict[tuple[Label, int, tuple[NodeSummary, ...]], int] = {}
        # By a subtree's identity and start: the numbers of its local trees, its own last.
        self._seen: dict[tuple[int, int], list[int]] = {}

    def numbers_in(self, tree: Tree) -> list[int]:
        found: list[int] = []
        top: list[NodeSummary] = []
        # Each open node with its start, its first place in `found`, and its finished children.
        waiting = [(Tree(TOP, (tree,)), 0, 0, top)]
        while waiting:
            node, start, first, children = waiting[-1]
            if len(children) < len(node.children):
                child = node.children[len(children)]
                position = children[-1].end if children else start
                if known := self._seen.get((id(child), position)):
                    found += known
                    children.append(self.local_trees[known[-1]].node)
                else:
                    waiting.append((child, position, len(found), []))
                continue
            found.append(self._number(node.label, start, tuple(children)))
            waiting.pop()
            if waiting:
                self._seen[id(node), start] = found[first:]
                waiting[-1][3].append(self.local_trees[found[-1]].node)
        return found

    def _number(self, label: Label, start: int, children: tuple[NodeSummary, ...]) -> int:
        number = self._numbers.setdefault((label, start, children), len(self.local_trees))
        if number == len(self.local_trees):
            self.local_trees.append(_local_tree(label, start, children))
        return number


def _local_tree(label: Label, start: int, children: tuple[NodeSummary, ...]) -> LocalTree:
    if not children:
        return LocalTree(NodeSummary(label, start, start + 1, start, label, start, ""))
    labels = [child.label for child in children]
    place = head_child(label, labels)
    head = content = children[place]
    if label in HEADED_BY_FUNCTION_WORD:
        content = next((child for child in children[place + 1 :] if child.rule), head)
    elif label in HEADED_BY_VERB and not head.rule:
        content = next((child for child in children if child.label == "VP"), head)
    rule = " ".join(labels)
    node = NodeSummary(label, start, children[-1].end, head.head, head.tag, content.content, rule)
    return LocalTree(node, children, place)
