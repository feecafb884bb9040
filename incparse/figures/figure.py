"""Figures of trees, steps and derivations, ready to be saved in any format."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from incparse.errors import InputError
from incparse.figures.dot import dot_from_drawing, image_from_drawing
from incparse.figures.layout import GAP, ROW, Drawing, Node, Role, lay_out, text_width
from incparse.figures.svg import svg_from_drawing
from incparse.figures.tikz import tikz_from_drawing
from incparse.grammar.steps import (
    EMPTY,
    END_TAG,
    START,
    ConnectionPath,
    Grammar,
    Step,
    extend,
    steps_from_tree,
)
from incparse.jobs.files import whole_file
from incparse.trees.tree import Span, Tree

SUFFIXES = {"svg": ".svg", "png": ".png", "pdf": ".pdf", "dot": ".dot", "tikz": ".tex"}
LONGEST_STRIP = 60  # tokens; a strip's size grows with the square of its length

_WRITERS = {"svg": svg_from_drawing, "dot": dot_from_drawing, "tikz": tikz_from_drawing}
_STRIP_WIDTH = 1100


@dataclass(frozen=True)
class Figure:
    drawing: Drawing = field(repr=False)

    def render(self, format: str = "svg", colour: bool = True) -> bytes:
        """The content of a file in one of the formats svg, png, pdf, dot and tikz."""
        if format not in SUFFIXES:
            raise InputError(f"There is no figure format {format}. Use {', '.join(SUFFIXES)}.")
        if format in _WRITERS:
            return _WRITERS[format](self.drawing, colour).encode()
        return image_from_drawing(self.drawing, format, colour)

    def save(self, file: str | os.PathLike[str], colour: bool = True) -> None:
        """Write a file in the format that its suffix names. TikZ is .tex or .tikz."""
        ending = Path(file).suffix.lower()
        with whole_file(Path(file)) as partial:
            partial.write_bytes(self.render("tikz" if ending == ".tex" else ending[1:], colour))

    def _repr_svg_(self) -> str:
        return svg_from_drawing(self.drawing)


def tree_figure(tree: Tree, marked: Collection[Span] = ()) -> Figure:
    """A tree with some nodes highlighted. To mark a tag, give the span of its word."""
    drawing, wanted = lay_out(tree), set(marked)
    for node in drawing.nodes:
        if node.span in wanted:
            node.role = Role.MARKED
    return Figure(drawing)


def differing_spans(tree: Tree, other: Tree) -> set[Span]:
    """The phrases and tags of `tree` that `other` lacks."""

    def spans(root: Tree) -> Counter[Span]:
        tags = [Span(tag, index, index + 1) for index, tag in enumerate(root.tags())]
        return Counter(root.spans() + tags)

    return set(spans(tree) - spans(other))


def step_figure(tree: Tree, step: Step) -> Figure:
    """The incremental tree that `step` made, with its frontier, anchor, path and foot marked."""
    drawing, path = lay_out(tree), step.path
    nodes = drawing.nodes
    frontier = [max(place for place, node in enumerate(nodes) if node.span)]
    while (parent := nodes[frontier[-1]].parent) is not None:
        frontier.append(parent)
    frontier.reverse()
    if path.foot != END_TAG:
        for depth, place in enumerate(frontier):
            nodes[place].role = Role.FRONTIER if depth < step.depth else Role.PATH
        nodes[frontier[-1]].role = Role.FOOT
    if path.anchor != START:
        top = frontier[step.depth]  # a first child follows its parent in `nodes`
        for node in nodes[top : top + len(path.wrap)]:
            node.role = Role.PATH
        nodes[top + len(path.wrap)].role = Role.ANCHOR
    return Figure(drawing)


def path_figure(path: ConnectionPath) -> Figure:
    """A connection path by itself. Dots stand for what is already under the anchor."""
    step = Step(0, path)
    if path.anchor == START:
        return step_figure(extend(EMPTY, step), step)
    return step_figure(extend(Tree(path.anchor, (Tree("…"),)), step), step)


def derivation_figure(tree: Tree, grammar: Grammar, width: float = _STRIP_WIDTH) -> Figure:
    return strip_figure(steps_from_tree(tree, grammar), tree.words(), width)


def strip_figure(
    steps: Sequence[Step], words: Sequence[str], width: float = _STRIP_WIDTH
) -> Figure:
    """Every step of a derivation, left to right, in rows of about this width."""
    if len(words) > LONGEST_STRIP:
        raise InputError(f"A strip holds at most {LONGEST_STRIP} words; this has {len(words)}.")
    panels, tree = [], EMPTY
    for number, (step, word) in enumerate(zip(steps, [*words, ""], strict=False), 1):
        tree = extend(tree, step, word)
        if word or step.path.wrap:
            panels.append((f"{number}. {word}" if word else "end", step_figure(tree, step)))
    return side_by_side(panels, width)


def side_by_side(panels: Sequence[tuple[str, Figure]], width: float = _STRIP_WIDTH) -> Figure:
    """Each figure under its caption, in rows of about this width."""
    nodes: list[Node] = []
    left = top = right = bottom = 0.0
    for caption, figure in panels:
        drawing = figure.drawing
        panel_width = max(drawing.width, text_width(caption)) + 3 * GAP
        if left and left + panel_width > width:
            left, top = 0.0, bottom
        nodes.append(Node(caption, left + panel_width / 2, top + ROW / 2, Role.CAPTION))
        first, shift = len(nodes), left + (panel_width - drawing.width) / 2
        for node in drawing.nodes:
            parent = None if node.parent is None else first + node.parent
            nodes.append(replace(node, x=node.x + shift, y=node.y + top + ROW * 0.8, parent=parent))
        left += panel_width
        right, bottom = max(right, left), max(bottom, top + ROW + drawing.height)
    return Figure(Drawing(nodes, right, bottom))
