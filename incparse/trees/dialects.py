"""The mark-up that some corpora add to the Penn Treebank's format.

A label that is mark-up in one corpus can be a real label in another: SU is a pause in MASC and a
subject elsewhere. So a corpus's rules apply only to a file that shows that corpus's signature.
The signature is sought in the text. A file is therefore recognised under any name, with any line
endings, and after several files were joined into one.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from incparse.trees.labels import CLOSING_BRACKET, OPENING_BRACKET, ROOT_LABELS
from incparse.trees.tree import Tree


class Dialect(NamedTuple):
    signature: re.Pattern[str]  # text that only this corpus's files hold
    # Takes a node whose children are already rewritten, and gives the nodes that replace it.
    rewrite: Callable[[Tree], Iterable[Tree]]


_MASC_BRACKETS = {
    "<bracket>": "[",
    "<$$bracket>": "]",
    "<curly>": "{",
    "<$$curly>": "}",
    **{bracket: bracket for bracket in "()[]{}"},
}
_MASC_TAGS = {"PRO$": "PRP$", "BES": "VBZ", "HVS": "VBZ"}
_MASC_SPELLINGS = {"RSQUO": "'", "&#39;": "'", "n?t": "n't", "$$": "/"}
_MASC_SPELLING = re.compile("|".join(map(re.escape, _MASC_SPELLINGS)))


def _masc(node: Tree) -> Iterable[Tree]:
    if not node.is_tag:
        return node.children if node.label in ("CODE", "REF", "EQUA") else [node]
    if node.label == "CODE" and (bracket := _MASC_BRACKETS.get(node.word)):
        return [Tree(OPENING_BRACKET if bracket in "([{" else CLOSING_BRACKET, (), bracket)]
    if node.label in ("CODE", "SU"):
        return []
    if node.word.isalpha() and node.word.islower() and node.label not in _MASC_TAGS:
        return [node]  # the usual case, for speed
    word = _MASC_SPELLING.sub(lambda match: _MASC_SPELLINGS[match[0]], node.word)
    return [Tree(_MASC_TAGS.get(node.label, node.label), (), word)]


def _craft(node: Tree) -> Iterable[Tree]:
    """These labels name a part of an article, and are not phrases."""
    is_section = node.children and node.label in ("CAPTION", "HEADING", "TITLE", "CIT")
    return node.children if is_section else [node]


def _switchboard(node: Tree) -> Iterable[Tree]:
    """CODE names the speaker, and -DFL- marks repairs and the ends of utterances."""
    if node.label in ("CODE", "-DFL-"):
        return []
    # A mistyped word has "^" before its tag, and two words typed as one have two tags: ^PRP^VBP.
    return [node._replace(label=node.label.split("^")[1]) if node.label[:1] == "^" else node]


_HISTORICAL_EMPTY = re.compile(r"(0|\*|\*[A-Za-z]+\*)(-\d+)*")


def _historical(node: Tree) -> Iterable[Tree]:
    """The Penn historical corpora write empty elements as words: (NP *T*-1), (C 0)."""
    if node.label in ROOT_LABELS:
        notes = ("ID", "METADATA", "VERSION")
        kept = tuple(child for child in node.children if child.label not in notes)
        return [node._replace(children=kept)] if kept else []
    is_empty = node.label != "NUM" and _HISTORICAL_EMPTY.fullmatch(node.word)
    return [] if is_empty or node.label in ("CODE", "CODING", "LB") else [node]


DIALECTS = {
    "masc": Dialect(
        re.compile(r"\(CODE <(begin_|LU_ANNOTATE)|\(SU -?/-?\)|RSQUO|http:\$\$\$\$"), _masc
    ),
    # Every article has this tree.
    "craft": Dialect(re.compile(r"\(\s*\(HEADING\s+\(NP\s+\(NN Abstract\)\s*\)\s*\)\s*\)"), _craft),
    "switchboard": Dialect(re.compile(r"\(-DFL-\s|\(CODE\s+\(SYM Speaker"), _switchboard),
    # A tree ends with its ID and the outer closing bracket.
    "historical": Dialect(re.compile(r"\(ID\s+[^\s()]+\s*\)\s*\)\s*(\Z|\n\S)"), _historical),
}


def dialects_of(text: str) -> tuple[str, ...]:
    """The names of the dialects whose signatures are in the text. Most files have none."""
    return tuple(name for name, dialect in DIALECTS.items() if dialect.signature.search(text))
