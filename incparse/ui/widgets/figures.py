"""Show trees and other static figures, in the page's light or dark colours."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import count

import streamlit as st
from streamlit.errors import StreamlitDuplicateElementKey

from incparse.figures.assets import asset_text
from incparse.figures.figure import Figure, differing_spans, tree_figure
from incparse.trees.tree import Span, Tree


def show_tree(tree: Tree, marked: Collection[Span] = ()) -> None:
    show_figure(tree_figure(tree, marked))


def show_tree_pair(titles: Sequence[str], first: Tree, second: Tree) -> None:
    """Two trees side by side, under Markdown titles. Phrases that only one has are marked."""
    pairs = (first, second), (second, first)
    for column, title, (tree, other) in zip(st.columns(2), titles, pairs, strict=True):
        with column:
            st.markdown(title, anchors=False)
            show_tree(tree, differing_spans(tree, other))


def show_figure(figure: Figure) -> None:
    """A wide figure shrinks a little to fit its column. If it is still too wide, it scrolls."""
    show_svg(figure.render().decode())


def show_svg(svg: str) -> None:
    """Only for SVG from incparse.figures, which escapes users' text."""
    component = st.components.v2.component(
        "figure", js=asset_text("figure.js"), css=asset_text("colours.css", "figure.css")
    )
    digest = sha256(svg.encode()).hexdigest()[:16]
    for copy in count():  # one page may show the same figure twice
        with suppress(StreamlitDuplicateElementKey):
            component(key=f"figure-{digest}-{copy}", data={"svg": svg})
            return
