"""From a tree to the steps that build it word by word (the oracle), and back."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from incparse.trees.tree import Label, Tree

# No treebank label holds a bracket, so these two clash with none.
START: Label = "(start)"  # the anchor of a first word
END_TAG: Label = "(end)"  # the foot of the step that closes a sentence

EMPTY = Tree(START)  # the incremental tree before the first word


class Grammar(StrEnum):
    """Which nodes count as present after a word."""

    EAGER = "eager"  # every node that starts at or before it; only the root can be wrapped
    ADJUNCTION = "adjunction"  # the outer NP of [NP [NP ...] PP] waits for its second child


class ConnectionPath(NamedTuple):
    """The nodes that one word adds to an incremental tree.

    In "He thinks steeper ...", the path of "steeper" hangs from the VP:

        VP - SBAR - S - NP - JJR
        anchor   descent     foot
    """

    anchor: Label
    at_root: bool
    wrap: tuple[Label, ...]  # new nodes above the anchor, lowest first
    descent: tuple[Label, ...]  # new nodes above the foot, highest first
    foot: Label


class Step(NamedTuple):
    """A connection path, joined to one node of the right frontier."""

    depth: int  # of the anchor; the root is at 0
    path: ConnectionPath
    fallback: bool = False  # taken because no path of the universe fitted


def extend(tree: Tree, step: Step, word: str = "") -> Tree:
    """The next incremental tree. It shares every finished subtree with `tree`."""
    path = step.path
    added = Tree(path.foot, (), word)
    if path.anchor == START:
        return added
    for label in reversed(path.descent):
        added = Tree(label, (added,))
    above = []
    for _ in range(step.depth):
        above.append(tree)
        tree = tree.children[-1]
    for label in path.wrap:
        tree = Tree(label, (tree,))
    if path.foot != END_TAG:
        tree = Tree(tree.label, (*tree.children, added))
    for parent in reversed(above):
        tree = Tree(parent.label, (*parent.children[:-1], tree))
    return tree


def tree_from_steps(steps: Iterable[Step], words: Sequence[str]) -> Tree:
    """The tree after these steps: a full parse if they include the end step."""
    tree = EMPTY
    for step, word in zip(steps, [*words, ""], strict=False):
        tree = extend(tree, step, word)
    return tree


def steps_from_tree(tree: Tree, grammar: Grammar) -> list[Step]:
    """The tree's one derivation: a step for each word, then the end step.

    A word's descent is a chain of first children, so the tree is read a chain at a time. The
    first word's chain is absent until later words wrap it.
    """
    steps = []
    waiting: list[tuple[Tree, int, Label, tuple[Label, ...]]] = [(tree, 0, START, ())]
    while waiting:
        node, anchor_depth, anchor, wrap = waiting.pop()
        first_word = anchor == START
        depth = 0 if first_word else anchor_depth + 1
        descent = []
        while node.children:
            absent = first_word or (grammar is Grammar.ADJUNCTION and _is_adjunction(node))
            if len(node.children) > 1:
                waiting += [(child, depth, node.label, ()) for child in node.children[:1:-1]]
                waiting.append((node.children[1], depth, *_second_child(node, first_word, absent)))
            if not absent:
                descent.append(node.label)
                depth += 1
            node = node.children[0]
        path = ConnectionPath(anchor, anchor_depth == 0, wrap, tuple(descent), node.label)
        steps.append(Step(anchor_depth, path))
    root, chain = _under_unary_chain(tree)
    return [*steps, Step(0, ConnectionPath(root, True, chain, (), END_TAG))]


def _is_adjunction(node: Tree) -> bool:
    first = node.children[0]
    return first.label == node.label and len(node.children) > 1 and not first.is_tag


def _second_child(node: Tree, leftmost: bool, absent: bool) -> tuple[Label, tuple[Label, ...]]:
    """The anchor and wrap with which the second child of `node` begins."""
    if leftmost:
        root, chain = _under_unary_chain(node.children[0])
        return root, (*chain, node.label)
    return node.label, (node.label,) if absent else ()


def _under_unary_chain(node: Tree) -> tuple[Label, tuple[Label, ...]]:
    """The highest label that branches or is a tag, and the labels above it, lowest first."""
    chain = []
    while len(node.children) == 1:
        chain.append(node.label)
        node = node.children[0]
    return node.label, tuple(reversed(chain))
