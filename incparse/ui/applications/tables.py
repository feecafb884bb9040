"""Tables whose text wraps, and which can highlight a candidate's changes."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from html import escape

import streamlit as st

_PIECE = re.compile(r"\s*(?:\w+|\S)")
_STYLE = """<style>
.listing { overflow-x: auto; }
.listing table { border-collapse: collapse; width: 100%; }
.listing th, .listing td { padding: 0.3rem 0.6rem; text-align: left; vertical-align: top;
  border-bottom: 1px solid #8884; }
.listing th { font-size: 0.875rem; }
.listing td { overflow-wrap: break-word; max-width: 50rem; }
.listing .number { text-align: right; font-variant-numeric: tabular-nums; width: 1%;
  white-space: nowrap; }
.listing [aria-label="Answers"] td:first-child { width: 10rem; font-weight: 600; }
.listing ins { background: #e6a70055; text-decoration: none; font-weight: 600;
  padding: 0 0.15em; border-radius: 0.2em; }
.listing del { opacity: 0.6; }
</style>"""


class Html(str):
    """HTML in which users' text is already escaped."""


Cell = str | float | None


def with_changes_marked(text: str, reference: str, deletions: bool = True) -> Html:
    """The text, with what it adds to `reference` highlighted and what it lacks struck out."""
    old, new = _PIECE.findall(reference), _PIECE.findall(text)
    old_keys, new_keys = ([piece.strip().lower() for piece in pieces] for pieces in (old, new))
    parts = []
    for kind, first, last, start, end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
        if kind == "equal":
            parts.append(escape("".join(new[start:end])))
            continue
        if deletions and last > first:
            parts.append(_wrapped("del", old[first:last]) + " " * (start == end == 0))
        if end > start:
            parts.append(_wrapped("ins", new[start:end]))
    return Html("".join(parts))


def show_table(name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A column is right-aligned if its first cell is not text. `name` is for screen readers."""
    listed = list(rows)
    styles = ["" if isinstance(cell, str) else ' class="number"' for cell in listed[0]]

    def line(tag: str, cells: Sequence[Cell]) -> str:
        pairs = zip(styles, cells, strict=True)
        return (
            f"<tr>{''.join(f'<{tag}{style}>{_html(cell)}</{tag}>' for style, cell in pairs)}</tr>"
        )

    lines = line("th", header) if header else ""
    lines += "".join(line("td", row) for row in listed)
    st.html(f'{_STYLE}<div class="listing"><table aria-label="{name}">{lines}</table></div>')


def _wrapped(tag: str, pieces: list[str]) -> str:
    text = "".join(pieces)
    return f"{' ' * text[0].isspace()}<{tag}>{escape(text.strip())}</{tag}>"


def _html(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell if isinstance(cell, Html) else escape(cell)
    if cell is None:
        return ""
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:z.2f}".replace("-", "−")
