"""A drawing as SVG. Each part has its role as its class, so that a page can recolour it."""

from html import escape

from incparse.figures.glossary import explanation
from incparse.figures.layout import FONT_SIZE, HALF_HEIGHT, PADDING, Drawing, Node, Role, text_width
from incparse.figures.styles import BACKGROUND, edges, style_of


def svg_from_drawing(drawing: Drawing, colour: bool = True) -> str:
    """The SVG document, with no line breaks."""
    nodes = drawing.nodes
    lines = [_line(nodes[top], nodes[end], role, colour) for top, end, role in edges(drawing)]
    words = " ".join(node.text for node in nodes if node.role is Role.WORD)
    content = "".join([*lines, *(_label(node, colour) for node in nodes)])
    return svg_document(drawing.width, drawing.height, f"Tree: {words}", content)


def svg_document(width: float, height: float, description: str, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" aria-label="{escape(description)}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" text-anchor="middle">'
        f'<rect class="paper" width="100%" height="100%" fill="{BACKGROUND}"/>{content}</svg>'
    )


def _line(parent: Node, child: Node, role: Role, colour: bool) -> str:
    style = style_of(role, colour)
    dashes = "6 4" if style.dashed else "1.5 3" if style.dotted else "none"
    return (
        f'<line class="{role}" x1="{parent.x:.1f}" y1="{parent.y + HALF_HEIGHT:.1f}" '
        f'x2="{child.x:.1f}" y2="{child.y - HALF_HEIGHT:.1f}" stroke="{style.colour}" '
        f'stroke-width="{2.2 if style.bold else 1}" stroke-dasharray="{dashes}"/>'
    )


def _label(node: Node, colour: bool) -> str:
    style, parts = style_of(node.role, colour), []
    if node.span and (explained := explanation(node.text)):
        parts.append(f"<title>{escape(explained)}</title>")
    if style.boxed:
        width = text_width(node.text) + 2 * PADDING
        parts.append(
            f'<rect x="{node.x - width / 2:.1f}" y="{node.y - HALF_HEIGHT:.1f}" '
            f'width="{width:.1f}" height="{2 * HALF_HEIGHT}" rx="4" stroke="{style.colour}" '
            f'fill="{style.colour if style.filled else "none"}" stroke-width="1.6" '
            f'stroke-dasharray="{"4 3" if style.dashed else "none"}"/>'
        )
    parts.append(
        f'<text x="{node.x:.1f}" y="{node.y + 0.35 * FONT_SIZE:.1f}" '
        f'fill="{BACKGROUND if style.filled else style.colour}"'
        + ' font-weight="bold"' * style.bold
        + ' font-style="italic"' * style.italic
        + f">{escape(node.text)}</text>"
    )
    return f'<g class="{node.role}">{"".join(parts)}</g>'
