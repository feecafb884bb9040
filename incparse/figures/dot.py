"""A drawing as a Graphviz graph with pinned positions, and through Graphviz as PNG or PDF."""

from threading import Lock

from incparse.figures.layout import FONT_SIZE, HALF_HEIGHT, PADDING, Drawing, Node, Role, text_width
from incparse.figures.styles import BACKGROUND, edges, style_of

_POINTS_AN_INCH = 72
_PNG_RESOLUTION = 200
_LARGEST = {"png": 30, "pdf": 199}  # inches; a larger figure is scaled down
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_GRAPHVIZ = Lock()  # the library keeps global state


def dot_from_drawing(drawing: Drawing, colour: bool = True) -> str:
    lines = [
        "graph tree {",
        f"  graph [layout=neato, inputscale={_POINTS_AN_INCH}, splines=line, pad=0.1];",
        f"  node [shape=box, fixedsize=shape, fontsize={FONT_SIZE}, "
        f"height={2 * HALF_HEIGHT / _POINTS_AN_INCH:.3f}];",
        "  edge [tailport=s, headport=n];",
    ]
    for place, node in enumerate(drawing.nodes):
        lines.append(f"  n{place} [{_node(node, drawing.height, colour)}];")
    lines += [f"  n{top} -- n{end} [{_edge(role, colour)}];" for top, end, role in edges(drawing)]
    return "\n".join([*lines, "}"])


def image_from_drawing(drawing: Drawing, format: str, colour: bool = True) -> bytes:
    """`format` is "png" or "pdf"."""
    import pygraphviz

    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string=dot_from_drawing(drawing, colour))
        # The engine "nop" takes positions as they are, in time linear in the size of the tree.
        graph.graph_attr.update(layout="nop", inputscale="", size=_LARGEST[format])
        if format == "png":
            graph.graph_attr.update(dpi=_PNG_RESOLUTION)
        return bytes(graph.draw(format=format, prog="nop"))


def _node(node: Node, height: float, colour: bool) -> str:
    style = style_of(node.role, colour)
    font = "Helvetica" + "-Bold" * style.bold + "-Oblique" * style.italic
    box = "rounded" + ",dashed" * style.dashed + ",filled" * style.filled
    return (
        f'label="{node.text.translate(_ESCAPES)}", pos="{node.x:.1f},{height - node.y:.1f}!", '
        f"width={(text_width(node.text) + 2 * PADDING) / _POINTS_AN_INCH:.3f}, "
        f'fontname="{font}", fontcolor="{BACKGROUND if style.filled else style.colour}", '
        + (f'style="{box}", color="{style.colour}"' if style.boxed else "penwidth=0")
    )


def _edge(role: Role, colour: bool) -> str:
    style = style_of(role, colour)
    line = "dashed" if style.dashed else "dotted" if style.dotted else "solid"
    return f'color="{style.colour}", style={line}, penwidth={2 if style.bold else 1}'
