"""Reduce a treebank's tree to plain labels and the words that a reader sees."""

import re
from collections.abc import Iterable
from itertools import chain

from incparse.trees.dialects import DIALECTS
from incparse.trees.labels import (
    CLOSING_BRACKET,
    CLOSING_QUOTE,
    EMPTY_ELEMENT,
    OPENING_BRACKET,
    OPENING_QUOTE,
    QUOTES,
    ROOT_LABELS,
    UNKNOWN_PHRASE,
)
from incparse.trees.tree import Label, Tree

_BRACKET_TAGS = {
    "-LSB-": OPENING_BRACKET,
    "-LCB-": OPENING_BRACKET,
    "-RSB-": CLOSING_BRACKET,
    "-RCB-": CLOSING_BRACKET,
}
_STRAIGHT_QUOTE_TAGS = {'"', "'"}
_PLAIN_LABEL = re.compile(r"-[^-]+-|.[^-=|]*")
_ANNOTATORS_NOTE = re.compile(r"<.+>|\{.+\}")  # under the tag CODE, as in <TURN> or {COM:omitted}


def clean(tree: Tree, dialects: Iterable[str] = ()) -> Tree | None:
    """Drop empty elements, function tags, root wrappers and the mark-up of these dialects.

    The result is None if no word is left. Several phrases at the root are put under X.
    """
    rewrites = [DIALECTS[name].rewrite for name in dialects]
    open_quotes: set[str] = set()

    def clean_node(node: Tree, parts: list[list[Tree]]) -> list[Tree]:
        label = _plain_label(node.label)
        if parts:
            children = tuple(chain.from_iterable(parts))
            nodes = [Tree(label, children)] if children else []
        else:
            nodes = [node if label == node.label else Tree(label, (), node.word)]
        for rewrite in rewrites:
            nodes = [new for old in nodes for new in rewrite(old)]
        if not parts:
            return [_plain_leaf(leaf, open_quotes) for leaf in nodes if _is_visible(leaf)]
        return nodes if node.label else [child for each in nodes for child in each.children]

    roots = tree.fold(clean_node)
    while len(roots) == 1 and roots[0].label in ROOT_LABELS and roots[0].children:
        roots = list(roots[0].children)
    if len(roots) > 1:
        return Tree(UNKNOWN_PHRASE, tuple(roots))
    return roots[0] if roots else None


def _plain_label(label: Label) -> Label:
    """NP-SBJ-1, NP=2 and ADVP|PRT lose their suffixes; -LRB- keeps its dashes."""
    match = None if label.isalpha() else _PLAIN_LABEL.match(label)
    return match.group() if match else label


def _is_visible(leaf: Tree) -> bool:
    is_note = leaf.label == "CODE" and _ANNOTATORS_NOTE.fullmatch(leaf.word)
    return leaf.label != EMPTY_ELEMENT and not is_note


def _plain_leaf(leaf: Tree, open_quotes: set[str]) -> Tree:
    """`open_quotes` holds the sentence's quotation marks that are not yet closed."""
    if leaf.label.isalpha() and "\\" not in leaf.word:
        return leaf
    tag = _BRACKET_TAGS.get(leaf.label, leaf.label)
    if tag in _STRAIGHT_QUOTE_TAGS:  # these do not say which way they face, so pair them in order
        tag = CLOSING_QUOTE if leaf.word in open_quotes else OPENING_QUOTE
    if tag in QUOTES:
        (open_quotes.add if tag == OPENING_QUOTE else open_quotes.discard)(leaf.word)
    return Tree(tag, (), leaf.word.replace("\\/", "/").replace("\\*", "*"))
