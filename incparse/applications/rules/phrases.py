"""A tree whose nodes know their parent and their place, for rules that look up as well as down."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from incparse.trees.heads import head_child
from incparse.trees.tree import Label, Tree

PUNCTUATION = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"])
PAIRED = ("``", "-LRB-", "''", "-RRB-")
VERBS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "TO"])
CLAUSES = frozenset(["S", "SQ", "SINV", "SBARQ"])


@dataclass(eq=False, repr=False)
class Phrase:
    """Over tokens[start:end]. A tag has a word, in lower case, and no children."""

    label: Label
    start: int
    end: int
    word: str = ""
    children: list[Phrase] = field(default_factory=list)
    parent: Phrase | None = None
    place: int = 0  # among its parent's children

    def among(self, labels: Collection[Label]) -> list[Phrase]:
        """Its children with these labels."""
        return [child for child in self.children if child.label in labels]

    def before(self) -> list[Phrase]:
        """Its earlier sisters, nearest first."""
        return self.parent.children[: self.place][::-1] if self.parent else []

    def after(self) -> list[Phrase]:
        return self.parent.children[self.place + 1 :] if self.parent else []

    def nodes(self) -> Iterator[Phrase]:
        """Parents first, left to right."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting.extend(node.children[::-1])

    @property
    def head(self) -> Phrase:
        """The child that heads it."""
        return self.children[head_child(self.label, [child.label for child in self.children])]

    @property
    def head_word(self) -> Phrase:
        node = self
        while node.children:
            node = node.head
        return node

    @property
    def first_word(self) -> Phrase:
        return next(node for node in self.nodes() if not node.children)


def pairs_among(tags: Iterable[Phrase]) -> Iterator[tuple[Phrase, Phrase]]:
    """The quotation marks and brackets that open and close."""
    opened: dict[Label, list[Phrase]] = {"''": [], "-RRB-": []}
    for tag in tags:
        if tag.label in PAIRED[:2]:
            opened[PAIRED[2 + PAIRED.index(tag.label)]].append(tag)
        elif opened.get(tag.label):
            yield opened[tag.label].pop(), tag


def phrase_from_tree(tree: Tree) -> Phrase:
    read = 0

    def build(node: Tree, children: list[Phrase]) -> Phrase:
        nonlocal read
        read += not children
        start = children[0].start if children else read - 1
        phrase = Phrase(node.label, start, read, node.word.lower().replace("’", "'"), children)
        for place, child in enumerate(children):
            child.parent, child.place = phrase, place
        return phrase

    return tree.fold(build)
