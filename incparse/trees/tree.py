"""Immutable phrase-structure trees. Nothing here recurses, so depth is no limit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    import nltk

Label = str
Value = TypeVar("Value")

_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE_TABLE = str.maketrans(_ESCAPES)


class Span(NamedTuple):
    """A phrase over words[start:end]."""

    label: Label
    start: int
    end: int


class Tree(NamedTuple):
    """A phrase with children, or a tag with its word. Words are as typed: "(", not "-LRB-"."""

    label: Label
    children: tuple[Tree, ...] = ()
    word: str = ""

    @property
    def is_tag(self) -> bool:
        return not self.children

    def nodes(self) -> Iterator[Tree]:
        """Every node, parents first, left to right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(node.children[::-1])

    def leaves(self) -> list[Tree]:
        return [node for node in self.nodes() if not node.children]

    def words(self) -> list[str]:
        return [leaf.word for leaf in self.leaves()]

    def tags(self) -> list[Label]:
        return [leaf.label for leaf in self.leaves()]

    def frontier(self) -> list[Tree]:
        """The right frontier, from the root down to the last word's tag."""
        nodes = [self]
        while nodes[-1].children:
            nodes.append(nodes[-1].children[-1])
        return nodes

    def fold(self, combine: Callable[[Tree, list[Value]], Value]) -> Value:
        """Call `combine(node, its children's values)` children first, left to right."""
        order, waiting = [], [self]
        while waiting:
            node = waiting.pop()
            order.append(node)
            waiting.extend(node.children)
        values: list[Value] = []
        for node in reversed(order):
            first = len(values) - len(node.children)
            values[first:] = [combine(node, values[first:])]
        return values[0]

    def spans(self) -> list[Span]:
        """The phrases (not the tags), children first."""
        spans: list[Span] = []
        read = 0

        def start_of(node: Tree, starts: list[int]) -> int:
            nonlocal read
            if not starts:
                read += 1
                return read - 1
            spans.append(Span(node.label, starts[0], read))
            return starts[0]

        self.fold(start_of)
        return spans

    def edit_leaves(self, edit: Callable[[Tree], Tree | None]) -> Tree | None:
        """Replace each tag, left to right. None removes it, and any phrase left empty."""

        def rebuild(node: Tree, children: list[Tree | None]) -> Tree | None:
            if not children:
                return edit(node)
            kept = tuple(child for child in children if child is not None)
            return Tree(node.label, kept) if kept else None

        return self.fold(rebuild)

    def __str__(self) -> str:
        """Bracketed, on one line."""
        parts: list[str] = []
        waiting: list[Tree | None] = [self]  # None closes a phrase
        while waiting:
            if (node := waiting.pop()) is None:
                parts.append(")")
            elif node.children:
                parts.append(f" ({node.label}")
                waiting += [None, *node.children[::-1]]
            else:
                parts.append(f" ({node.label} {escape(node.word)})")
        bracketed = "".join(parts)[1:]
        return bracketed.replace("\\)", "\\ )")  # nltk would take the bracket to be escaped

    def __repr__(self) -> str:
        return f"<Tree {self}>"


def escape(word: str) -> str:
    """Spell round brackets as treebanks do, so that a bracketed tree can be read back."""
    return word.translate(_ESCAPE_TABLE)


def unescape(word: str) -> str:
    if "B-" in word:
        for name, bracket in _BRACKETS.items():
            word = word.replace(name, bracket)
    return word


def nltk_from_tree(tree: Tree) -> nltk.Tree:
    """Round brackets in words are escaped, so that nltk can read back what it prints."""
    import nltk

    return tree.fold(lambda node, children: nltk.Tree(node.label, children or [escape(node.word)]))
