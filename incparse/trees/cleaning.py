"""Reduce a treebank's tree to the words that a reader sees and plain labels."""

import re

from incparse.trees.tree import Label, Tree

_UNSEEN_TAGS = {"-NONE-", "SU"}

_WRAPPERS = {"", "TOP", "ROOT", "CODE", "REF", "EQUA", "CAPTION", "HEADING", "TITLE", "CIT"}
_CODED_BRACKETS = {
    "<bracket>": "[",
    "<$$bracket>": "]",
    "<curly>": "{",
    "<$$curly>": "}",
    **{bracket: bracket for bracket in "()[]{}"},
}
_TAG_SPELLINGS = {
    "PRO$": "PRP$",
    "BES": "VBZ",
    "HVS": "VBZ",
    "-LSB-": "-LRB-",
    "-LCB-": "-LRB-",
    "-RSB-": "-RRB-",
    "-RCB-": "-RRB-",
}
_STRAIGHT_QUOTES = {'"', "'"}
_QUOTE_TAGS = {"``", "''"} | _STRAIGHT_QUOTES
# MASC's stand-ins for apostrophes and slashes, and the Penn Treebank's escapes.
_RESPELLINGS = {"RSQUO": "'", "&#39;": "'", "n?t": "n't", "$$": "/", "\\/": "/", "\\*": "*"}
_MISSPELT = re.compile("|".join(map(re.escape, _RESPELLINGS)))
_PLAIN_LABEL = re.compile(r"-[^-]+-|.[^-=|]*")

UNKNOWN_PHRASE = "X"


def clean(tree: Tree) -> Tree | None:
    """Drop empty elements, mark-up, function tags and wrappers. None if no word is left.

    A wrapper over several constituents at the root becomes X, the label for an unknown phrase.
    """
    open_quotes: set[str] = set()

    def tidy(node: Tree, parts: list[list[Tree]]) -> list[Tree]:
        label = _plain_label(node.label)
        if node.is_tag:
            return _tidy_word(label, node.word, open_quotes)
        children = [child for part in parts for child in part]
        if label in _WRAPPERS or not children:
            return children
        return [Tree(label, tuple(children))]

    roots = tree.fold(tidy)
    if len(roots) > 1:
        return Tree(UNKNOWN_PHRASE, tuple(roots))
    return roots[0] if roots else None


def _plain_label(label: Label) -> Label:
    """NP-SBJ-1, NP=2 and ADVP|PRT lose their suffixes; -LRB- keeps its dashes."""
    match = None if label.isalpha() else _PLAIN_LABEL.match(label)
    return match.group() if match else label


def _tidy_word(tag: Label, word: str, open_quotes: set[str]) -> list[Tree]:
    if tag == "CODE" and word in _CODED_BRACKETS:
        word = _CODED_BRACKETS[word]
        tag = "-LRB-" if word in "([{" else "-RRB-"
    elif tag == "CODE" or tag in _UNSEEN_TAGS:
        return []
    elif tag in _QUOTE_TAGS:
        # MASC does not say which way a straight quote faces, so quotes are paired in order.
        if tag in _STRAIGHT_QUOTES:
            tag = "''" if word in open_quotes else "``"
        (open_quotes.add if tag == "``" else open_quotes.discard)(word)
    if not word.islower() or not word.isalpha():
        word = _MISSPELT.sub(lambda match: _RESPELLINGS[match[0]], word)
    return [Tree(_TAG_SPELLINGS.get(tag, tag), (), word)]
