"""Read bracketed trees from text, keeping the good ones when some are malformed."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from incparse.errors import InputError
from incparse.progress import report_progress
from incparse.trees.labels import ROOT_LABELS
from incparse.trees.tree import Tree, escape, unescape

MAX_DEPTH = 5_000
MAX_NODES = 30_000
NO_WORDS = "a pair of brackets holds no word"  # as in (()), which parsers write when they fail

_SPACE_IN_WORD = re.compile(r"[\xa0\u2000-\u200a\u202f]+")  # no-break and thin, as in "2 1/2"
# A bracket, a label, or a word.
_TOKEN = re.compile(rf"[()]|(?<=\()[^\s()]+|[^\s()]+(?:{_SPACE_IN_WORD.pattern}[^\s()]+)*")
_OPENS_WRAPPER = re.compile(rf"\s*\(\s*(\(|({'|'.join(sorted(filter(None, ROOT_LABELS)))})\b)")

_BRACKET_AS_ITSELF = re.compile(r"(\(-[LR]RB- )([()])(?=\s*\))")
_ESCAPED_CLOSING = re.compile(r"\\\)(?=\s*\)|[^\s()])")

# What may stand before a tree on its line: "12", "12.", "(12)", "-45.2" and so on, or other text
# if what follows is clearly a phrase.
_NUMBER = re.compile(r"\s*[(\[#]?-?\d[\d.]*[)\]:]?\s+(?=\()")
_LINE_NUMBER = re.compile(r" *\d+\t")
_PHRASE_START = re.compile(r"(?<!\w)\(\s*(?:[^\s()]+\s*)?(?:\(|$)")
_TEXT_THEN_BRACKET = re.compile(r"\s*[^\s()][^()]*\(")
_COMMENT_STARTS = ("#", "%", ";", "//")


class Malformed(NamedTuple):
    """A tree that could not be read, and where it starts."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}"


def tree_from_string(text: str) -> Tree:
    """Exactly one bracketed tree, uncleaned. An outer bracket with no label gets the label ""."""
    trees = list(_trees(_with_named_brackets(text)))
    if len(trees) != 1:
        raise InputError(f"expected one bracketed tree, found {len(trees)}")
    return trees[0]


def trees_from_text(
    text: str, file: str, strict: bool = False
) -> Iterator[tuple[int, Tree] | Malformed]:
    """Each tree with its first line's number. Text that stops inside a tree is an error.

    If `strict`, every bracket belongs to a tree and every kind of space ends a word.
    """
    if strict:
        blocks = _blocks(_SPACE_IN_WORD.sub(" ", text).split("\n"))
    else:
        blocks = _blocks(list(_without_notes(_with_named_brackets(text).split("\n"))))
    for number, (line, block) in enumerate(blocks, 1):
        if number == len(blocks) and _balance(block) > 0:
            raise InputError(f"{file} stops in the middle of the tree that starts on line {line}")
        try:
            trees = list(_with_progress(_trees(block)))
        except InputError as error:
            yield Malformed(file, line, str(error))
        else:
            yield from ((line, tree) for tree in _with_progress(trees))


def _with_progress(trees: Iterable[Tree]) -> Iterator[Tree]:
    for tree in trees:
        report_progress()
        yield tree


def _with_named_brackets(text: str) -> str:
    r"""Respell the brackets that are certainly words: "\(", (-LRB- () and (-RRB- ))."""
    text = text.replace("\\(", escape("("))
    return _BRACKET_AS_ITSELF.sub(lambda match: match[1] + escape(match[2]), text)


def _without_notes(lines: list[str]) -> Iterator[str]:
    """Each line without the number, score, header or comment that stands outside the trees."""
    depth = 0
    for line in lines:
        if not (depth > 0 and line[:1].isspace()) or _LINE_NUMBER.match(line):
            depth, line = 0, _from_first_tree(line)
        depth += _balance(line)
        yield line


def _from_first_tree(line: str) -> str:
    if number := _NUMBER.match(line):
        return line[number.end() :]
    if not _TEXT_THEN_BRACKET.match(line):
        return line
    phrase = _PHRASE_START.search(line)
    is_comment = line.lstrip().startswith(_COMMENT_STARTS)
    return line[phrase.start() :] if phrase and not is_comment else ""


def _balance(text: str) -> int:
    return text.count("(") - text.count(")")


def _blocks(lines: list[str]) -> list[tuple[int, str]]:
    """Cut the lines where trees start, so that a missing bracket spoils one tree only.

    A line starts a tree if it opens a bracket no further in than the first tree does, unless
    it continues a tree that is closed later on.
    """
    indents = [len(line) - len(line.lstrip()) for line in lines]
    opening = [index for index, line in enumerate(lines) if line.lstrip().startswith("(")]
    starts = [index for index in opening if indents[index] <= indents[opening[0]]]
    pieces = [
        "\n".join(lines[start:end])
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)
    ]
    depths = list(accumulate(map(_balance, pieces), initial=0))  # before each piece
    # The lowest depth reached from each piece onwards, before the next root wrapper.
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
    # "\)" is either an escaped bracket, or a backslash that ends its leaf. The count tells which.
    if _balance(text) < 0 and not _balance(named := _ESCAPED_CLOSING.sub(escape(")"), text)):
        text = named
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
    if not children and len(names) <= 1:
        raise InputError(NO_WORDS)
    found = " ".join(names)[:60]
    raise InputError(f"expected a tag and one word, or a label and phrases, at ({found}")
