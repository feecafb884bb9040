"""A drawing as a TikZ picture, for a LaTeX document with \\usepackage{tikz}."""

from incparse.figures.layout import Drawing, Role
from incparse.figures.styles import edges, style_of

_POINTS_A_UNIT = 0.62  # 16 units of text become LaTeX's 10 pt
_ESCAPES = str.maketrans(
    {
        **{special: "\\" + special for special in "$&#%_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "-": "-{}",  # or two would join into a dash
    }
)


def tikz_from_drawing(drawing: Drawing, colour: bool = True) -> str:
    roles = [role for role in Role if any(node.role is role for node in drawing.nodes)]
    lines = [rf"\begin{{tikzpicture}}[x={_POINTS_A_UNIT}pt, y=-{_POINTS_A_UNIT}pt]"]
    for role in dict.fromkeys([*roles, *(role for _, _, role in edges(drawing))]):
        lines += _definitions(role, colour)
    for place, node in enumerate(drawing.nodes):
        at, text = f"({node.x:.1f}, {node.y:.1f})", node.text.translate(_ESCAPES)
        lines.append(rf"  \node[{node.role} label] (n{place}) at {at} {{{text}}};")
    for top, end, role in edges(drawing):
        lines.append(rf"  \draw[{role} edge] (n{top}.south) -- (n{end}.north);")
    return "\n".join([*lines, r"\end{tikzpicture}"])


def _definitions(role: Role, colour: bool) -> list[str]:
    style, name = style_of(role, colour), f"tree{role}"
    font = r"\sffamily" + r"\bfseries" * style.bold + r"\slshape" * style.italic
    label = (
        f"inner sep=2pt, text height=1.6ex, text depth=0.3ex, font={font}, text={name}"
        + f", draw={name}, rounded corners=2pt" * style.boxed
        + ", densely dashed" * style.dashed
        + f", fill={name}, text=white" * style.filled
    )
    edge = name + ", thick" * style.bold + ", dashed" * style.dashed + ", dotted" * style.dotted
    return [
        rf"  \definecolor{{{name}}}{{HTML}}{{{style.colour[1:].upper()}}}",
        rf"  \tikzset{{{role} label/.style={{{label}}}, {role} edge/.style={{{edge}}}}}",
    ]
