"""Where each node of a tree is drawn. assets/player/layout.js does the same in the browser.

Words stand on one baseline. A tag is directly under its parent, with a line down to its word,
and a phrase is midway between its first and last child, so no two edges cross.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from incparse.inputs.decoding import printable
from incparse.trees.tree import Span, Tree

FONT_SIZE = 16
ROW = 46  # between a parent and its children
GAP = 16  # between neighbouring words
HALF_HEIGHT = 11  # of a label's box
PADDING = 5  # between a label and the sides of its box


class Role(StrEnum):
    PLAIN = "plain"
    FRONTIER = "frontier"
    ANCHOR = "anchor"
    PATH = "path"
    FOOT = "foot"
    MARKED = "marked"
    WORD = "word"
    CAPTION = "caption"


@dataclass(slots=True)
class Node:
    """A label or a word. x and y are its centre, and y grows downwards."""

    text: str
    x: float
    y: float
    role: Role = Role.PLAIN
    parent: int | None = None  # its index in Drawing.nodes
    span: Span | None = None  # None for words and captions

    def __post_init__(self) -> None:
        self.text = printable(self.text)


class Drawing(NamedTuple):
    nodes: list[Node]  # parents first, left to right
    width: float
    height: float


def text_width(text: str) -> float:
    """An estimate that needs no font, and is too large rather than too small."""
    return FONT_SIZE * sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in "iljtfr.,:;'!|()[]-":
        return 0.36
    if character in "mwMW@%—" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.74 if character.isupper() else 0.58


def lay_out(tree: Tree, width_of: Callable[[str], float] = text_width) -> Drawing:
    nodes: list[Node] = []
    words: list[Node] = []
    right = 0.0
    waiting: list[tuple[Tree, int | None, int, float]] = [(tree, None, 0, 0.0)]
    while waiting:
        # `widest` is the width of the widest label in the chain of one-child phrases above.
        subtree, parent, depth, widest = waiting.pop()
        widest = max(widest, width_of(subtree.label))
        place, span = len(nodes), Span(subtree.label, len(words), len(words) + 1)
        nodes.append(Node(subtree.label, 0, (depth + 0.5) * ROW, Role.PLAIN, parent, span))
        if subtree.is_tag:
            slot = max(widest, width_of(subtree.word)) + GAP
            nodes[place].x, right = right + slot / 2, right + slot
            words.append(Node(subtree.word, nodes[place].x, 0, Role.WORD, place))
        inherited = widest if len(subtree.children) == 1 else 0.0
        waiting += [(child, place, depth + 1, inherited) for child in subtree.children[::-1]]
    _centre_phrases(nodes)
    shown = [word for word in words if word.text]
    baseline = max(node.y for node in nodes) + (ROW if shown else 0)
    for word in shown:
        word.y = baseline
    return Drawing(nodes + shown, right, baseline + ROW / 2)


def _centre_phrases(nodes: list[Node]) -> None:
    """Put each phrase midway between its first and last child, and complete its span."""
    last_child: dict[int, Node] = {}
    for place in reversed(range(len(nodes))):
        node = nodes[place]
        if (last := last_child.get(place)) and node.span and last.span:
            node.x = (nodes[place + 1].x + last.x) / 2
            node.span = node.span._replace(end=last.span.end)
        if node.parent is not None:
            last_child.setdefault(node.parent, node)
