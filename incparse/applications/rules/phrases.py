"""A tree whose nodes know their parent and their place, for rules that look up as well as down."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from incparse.trees.heads import head_child
from incparse.trees.labels import CLOSING_TAG_OF
from incparse.trees.tree import Label, Tree


@dataclass(eq=False, repr=False)
class Phrase:
    """A node over tokens[start:end]. A tag has a word, in lower case, and no children."""

    label: Label
    start: int
    end: int
    word: str = ""
    children: list[Phrase] = field(default_factory=list)
    parent: Phrase | None = None
    place: int = 0  # among its parent's children

    def children_labelled(self, labels: Collection[Label]) -> list[Phrase]:
        return [child for child in self.children if child.label in labels]

    def before(self) -> list[Phrase]:
        """Its earlier sisters, nearest first."""
        return self.parent.children[: self.place][::-1] if self.parent else []

    def after(self) -> list[Phrase]:
        return self.parent.children[self.place + 1 :] if self.parent else []

    def nodes(self) -> Iterator[Phrase]:
        """It and the nodes below it, in preorder."""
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
    """Each opening quotation mark or bracket, with the one that closes it."""
    opened: dict[Label, list[Phrase]] = {closing: [] for closing in CLOSING_TAG_OF.values()}
    for tag in tags:
        if tag.label in CLOSING_TAG_OF:
            opened[CLOSING_TAG_OF[tag.label]].append(tag)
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
