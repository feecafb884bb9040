"""How each role looks. Shape and weight tell the roles apart, so colour can be left out."""

from collections.abc import Iterator
from typing import NamedTuple

from incparse.figures.layout import Drawing, Node, Role

TEXT_COLOUR, BACKGROUND = "#1c2330", "#ffffff"


class Style(NamedTuple):
    colour: str = TEXT_COLOUR
    bold: bool = False
    italic: bool = False
    boxed: bool = False
    dashed: bool = False  # the box of a node; the line of an edge
    filled: bool = False
    dotted: bool = False


_STYLES = {
    Role.PLAIN: Style(),
    Role.FRONTIER: Style("#1d5bb8", bold=True),
    Role.ANCHOR: Style("#a84b00", bold=True, boxed=True),
    Role.PATH: Style("#08734f", bold=True, boxed=True, dashed=True),
    Role.FOOT: Style("#08734f", bold=True, boxed=True, filled=True),
    Role.MARKED: Style("#b3261e", bold=True, boxed=True),
    Role.WORD: Style(italic=True, dotted=True),
    Role.CAPTION: Style(bold=True),
}


def style_of(role: Role, colour: bool) -> Style:
    return _STYLES[role] if colour else _STYLES[role]._replace(colour="#000000")


def edges(drawing: Drawing) -> Iterator[tuple[int, int, Role]]:
    """Each edge as the places of its parent and child, and the role whose style it takes."""
    for place, child in enumerate(drawing.nodes):
        if child.parent is not None:
            yield child.parent, place, _edge_role(drawing.nodes[child.parent], child)


def _edge_role(parent: Node, child: Node) -> Role:
    if child.role is Role.WORD:
        return Role.WORD
    added = child.role in (Role.PATH, Role.FOOT)
    if parent.role is Role.PATH or (parent.role is Role.ANCHOR and added):
        return Role.PATH
    if added or child.role in (Role.FRONTIER, Role.ANCHOR):
        return Role.FRONTIER
    return Role.PLAIN
