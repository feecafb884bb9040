"""Where the trees of a k-best list differ.

A *site* is one node with a sketch of each child. Every feature of the reranker is found at a
site, and the trees of a list share most of theirs, so each is looked at once.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from incparse.trees.heads import head_child
from incparse.trees.tree import Label, Tree

TOP = "TOP"  # the label of the site above the root
_FUNCTIONAL = {"PP", "WHPP", "SBAR"}  # their heads are function words


class Sketch(NamedTuple):
    label: Label
    start: int
    end: int
    head: int  # the head word's position
    tag: Label  # and its tag
    content: int  # the position of the word that carries the meaning: "hill" in "on the hill"
    rule: str  # the children's labels; empty for a tag


class Site(NamedTuple):
    node: Sketch
    children: tuple[Sketch, ...] = ()
    head_place: int = 0


def differing_sites(trees: Sequence[Tree]) -> tuple[list[Site], np.ndarray]:
    """The sites that not all the trees share, and [tree, site]: how often each has each."""
    survey = _Survey()
    numbers = [survey.sites_of(tree) for tree in trees]
    counts = np.array([np.bincount(each, minlength=len(survey.sites)) for each in numbers])
    differing = np.flatnonzero((counts != counts[0]).any(axis=0))
    return [survey.sites[number] for number in differing], counts[:, differing]


class _Survey:
    def __init__(self) -> None:
        self.sites: list[Site] = []
        self._numbers: dict[tuple[Label, int, tuple[Sketch, ...]], int] = {}
        # By a subtree's identity and start: the numbers of its sites, its own last.
        self._seen: dict[tuple[int, int], list[int]] = {}

    def sites_of(self, tree: Tree) -> list[int]:
        found: list[int] = []
        top: list[Sketch] = []
        # Each open node with its start, its first place in `found`, and its finished children.
        waiting = [(Tree(TOP, (tree,)), 0, 0, top)]
        while waiting:
            node, start, first, children = waiting[-1]
            if len(children) < len(node.children):
                child, position = (
                    node.children[len(children)],
                    children[-1].end if children else start,
                )
                if known := self._seen.get((id(child), position)):
                    found += known
                    children.append(self.sites[known[-1]].node)
                else:
                    waiting.append((child, position, len(found), []))
                continue
            found.append(self._number(node.label, start, tuple(children)))
            waiting.pop()
            if waiting:
                self._seen[id(node), start] = found[first:]
                waiting[-1][3].append(self.sites[found[-1]].node)
        return found

    def _number(self, label: Label, start: int, children: tuple[Sketch, ...]) -> int:
        number = self._numbers.setdefault((label, start, children), len(self.sites))
        if number == len(self.sites):
            self.sites.append(_site(label, start, children))
        return number


def _site(label: Label, start: int, children: tuple[Sketch, ...]) -> Site:
    if not children:
        return Site(Sketch(label, start, start + 1, start, label, start, ""))
    labels = [child.label for child in children]
    place = head_child(label, labels)
    head = content = children[place]
    if label in _FUNCTIONAL:
        content = next((child for child in children[place + 1 :] if child.rule), head)
    elif label in ("VP", "SQ", "SINV") and not head.rule:
        content = next((child for child in children if child.label == "VP"), head)
    rule = " ".join(labels)
    node = Sketch(label, start, children[-1].end, head.head, head.tag, content.content, rule)
    return Site(node, children, place)
