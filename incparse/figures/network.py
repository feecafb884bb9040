"""How the paper's network sees a candidate: each node's state, flowing up the tree to a score."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from incparse.figures.captions import abbreviated
from incparse.figures.layout import ROW, Node, Role, lay_out, text_width
from incparse.figures.svg import svg_document
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    import numpy as np

_MOST_UNFOLDED = 9  # words
_STATE_WIDTH, _STATE_HEIGHT = 80, 26
_STRETCH = 1.65  # rows are taller than in a plain tree
_TOP = 30
_SECONDS_A_LEVEL = 0.25


def network_svg(tree: Tree, states: np.ndarray, score: float) -> str:
    """Draw the tree with a bar chart at each node. `states` has a row for each of its nodes."""
    rows = {id(node): row for row, node in enumerate(tree.nodes())}
    shown, originals = _folded(tree)
    drawing = lay_out(shown, lambda text: max(text_width(text), _STATE_WIDTH))
    nodes, frontier = drawing.nodes, {id(node) for node in tree.frontier()}
    for node in nodes:
        node.y = _TOP + node.y * _STRETCH - (ROW / 2 if node.role is Role.WORD else 0)
    lowest = max(node.y for node in nodes)
    parts = [_words(node) for node in nodes if node.role is Role.WORD]
    for node, original in zip(nodes, originals, strict=False):
        target = (nodes[0].x, _TOP - 6) if node.parent is None else _under(nodes[node.parent])
        delay = _SECONDS_A_LEVEL * min(12, (lowest - node.y) / (ROW * _STRETCH))
        parts.append(
            f'<g class="{"frontier" if id(original) in frontier else "plain"} flowing" '
            f'style="animation-delay:{delay:.2f}s">{_state(node, states[rows[id(original)]])}'
            f"{_arrow(node, *target)}</g>"
        )
    parts.append(
        f'<g class="anchor"><text x="{nodes[0].x:.1f}" y="16" font-weight="bold">'
        f"score {score:.2f}</text></g>"
    )
    return svg_document(drawing.width, lowest + 14, "The network's states", "".join(parts))


def _folded(tree: Tree) -> tuple[Tree, list[Tree]]:
    """The tree to draw, and the original of each of its nodes.

    In a large tree, each finished phrase is folded into one node.
    """
    if len(tree.leaves()) <= _MOST_UNFOLDED:
        return tree, list(tree.nodes())
    *phrases, shown = tree.frontier()
    originals = [shown]
    for phrase in reversed(phrases):
        finished = phrase.children[:-1]
        leaves = [Tree(child.label, (), abbreviated(child.words())) for child in finished]
        shown, originals = Tree(phrase.label, (*leaves, shown)), [phrase, *finished, *originals]
    return shown, originals


def _under(node: Node) -> tuple[float, float]:
    return node.x, node.y + _STATE_HEIGHT + 3


def _words(node: Node) -> str:
    place = f'x="{node.x:.1f}" y="{node.y:.1f}"'
    return f'<g class="word"><text {place} font-style="italic">{escape(node.text)}</text></g>'


def _state(node: Node, state: Sequence[float]) -> str:
    """The label, over one bar for each component: up if positive, down if negative."""
    left, middle = node.x - _STATE_WIDTH / 2, node.y + _STATE_HEIGHT / 2
    pitch = _STATE_WIDTH / len(state)
    bars = "".join(
        f"M{left + (index + 0.5) * pitch:.1f} {middle:.1f}v{-value * _STATE_HEIGHT / 2:.1f}"
        for index, value in enumerate(state)
    )
    return (
        f'<text x="{node.x:.1f}" y="{node.y - 3:.1f}" font-weight="bold">{escape(node.text)}</text>'
        f'<path d="{bars}" stroke="currentColor" stroke-width="{pitch - 1:.1f}"/>'
        f'<path d="M{left:.1f} {middle:.1f}h{_STATE_WIDTH}" stroke="currentColor" opacity="0.4"/>'
    )


def _arrow(node: Node, target_x: float, target_y: float) -> str:
    return (
        f'<path d="M{node.x:.1f} {node.y - 20:.1f}L{target_x:.1f} {target_y + 7:.1f}V{target_y:.1f}'
        'm-4 5l4-5l4 5" fill="none" stroke="currentColor"/>'
    )
