"""Read bracketed trees from text, keeping the good ones when some are malformed."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from incparse.errors import InputError
from incparse.trees.tree import Tree, unescape

MAX_DEPTH = 5_000
MAX_NODES = 30_000

_TOKEN = re.compile(r"[()]|[^\s()]+")
_OPENS_WRAPPER = re.compile(r"\s*\(\s*(\(|(TOP|ROOT)\b)")


class Malformed(NamedTuple):
    """A tree that could not be read, and where it starts."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


def tree_from_string(text: str) -> Tree:
    """Exactly one bracketed tree, uncleaned. An outer bracket with no label gets the label ""."""
    trees = list(_trees(text))
    if len(trees) != 1:
        raise InputError(f"expected one bracketed tree, found {len(trees)}")
    return trees[0]


def trees_from_text(text: str, file: str) -> Iterator[tuple[int, Tree] | Malformed]:
    """Each tree with its first line's number. Text that stops inside a tree is an error."""
    blocks = _blocks(text)
    for number, (line, block) in enumerate(blocks, 1):
        if number == len(blocks) and _balance(block) > 0:
            raise InputError(f"{file} stops in the middle of the tree that starts on line {line}")
        trees = []
        try:
            for tree in _trees(block):
                trees.append(tree)
        except InputError as error:
            yield Malformed(file, line, str(error))
        else:
            yield from ((line, tree) for tree in trees)


def _balance(text: str) -> int:
    return text.count("(") - text.count(")")


def _blocks(text: str) -> list[tuple[int, str]]:
    """Cut the text where trees start, so that a missing bracket spoils one tree only.

    A line starts a tree if it opens a bracket no further in than the first tree does, unless
    it continues a tree that is closed later on.
    """
    lines = text.split("\n")
    indents = [len(line) - len(line.lstrip()) for line in lines]
    opening = [index for index, line in enumerate(lines) if line.lstrip().startswith("(")]
    starts = [index for index in opening if indents[index] <= indents[opening[0]]]
    pieces = [
        "\n".join(lines[start:end])
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)
    ]
    depths = list(accumulate(map(_balance, pieces), initial=0))
    lowest_ahead = depths[1:]
    for index in reversed(range(len(pieces) - 1)):
        if not _OPENS_WRAPPER.match(pieces[index + 1]):
            lowest_ahead[index] = min(lowest_ahead[index], lowest_ahead[index + 1])

    blocks, first = [], 0
    while first < len(pieces):
        end = first + 1
        if lowest_ahead[first] <= depths[first]:
            while depths[end] > depths[first]:
                end += 1
        blocks.append((starts[first] + 1, "\n".join(pieces[first:end])))
        first = end
    return blocks


def _trees(text: str) -> Iterator[Tree]:
    """Words between trees (titles, comments) are passed over."""
    open_nodes: list[tuple[list[str], list[Tree]]] = []
    size = 0
    for token in _TOKEN.findall(text):
        if token == "(":
            size = size + 1 if open_nodes else 1
            if size > MAX_NODES:
                raise InputError(f"the tree has over {MAX_NODES:,} nodes")
            if len(open_nodes) == MAX_DEPTH:
                raise InputError(f"the tree is nested over {MAX_DEPTH:,} levels deep")
            open_nodes.append(([], []))
        elif token == ")":
            if not open_nodes:
                raise InputError("a closing bracket too many")
            node = _node(*open_nodes.pop())
            if not open_nodes:
                yield node
            else:
                open_nodes[-1][1].append(node)
        elif open_nodes:
            if open_nodes[-1][1]:
                raise InputError(f"the word {token[:40]!r} has no tag")
            open_nodes[-1][0].append(token)
    if open_nodes:
        raise InputError("a closing bracket is missing")


def _node(names: list[str], children: list[Tree]) -> Tree:
    if children and len(names) <= 1:
        return Tree(names[0] if names else "", tuple(children))
    if not children and len(names) == 2:
        return Tree(names[0], (), unescape(names[1]))
    found = " ".join(names)[:60]
    raise InputError(f"expected a tag and one word, or a label and phrases, at ({found}")
