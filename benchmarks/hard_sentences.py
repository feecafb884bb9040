"""How many of our hard sentences end with the intended reading, by construction.

    python -m benchmarks.hard_sentences [--model M]... [--beam N] [--show-errors]

The top of hard_sentences.txt explains its brackets.
"""

import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, NamedTuple

import nltk
import typer

import incparse
from incparse.errors import InputError
from incparse.evaluation.parseval import percent
from incparse.inputs.decoding import text_from_bytes
from incparse.search.widths import WIDE
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import Span, Tree

SENTENCES = Path(__file__).with_suffix(".txt")
PP_SIDES = ("PP on verb", "PP on noun")

_BRACKET = re.compile(r"\[\S+ |\]")
_ANY_TAG = ""  # the label of a word in a wanted tree
_ABOVE_ROOT = Span("", 0, 0)


class Item(NamedTuple):
    construction: str
    sentence: Sentence
    wanted: Tree  # only the bracketed phrases and tags, over all the tokens


class Attachment(NamedTuple):
    """A phrase or tag, and the phrase directly above it. Positions do not count punctuation."""

    child: Span
    parent: Span


def read_items(file: Path = SENTENCES) -> list[Item]:
    items = []
    for number, line in enumerate(text_from_bytes(file.read_bytes(), str(file)).split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            try:
                items.append(item_from_line(line))
            except ValueError as error:
                raise InputError(f"{file}, line {number}: {error}") from error
    return items


def item_from_line(line: str) -> Item:
    construction, _, bracketed = line.partition(": ")
    if not (outermost := re.fullmatch(r"(\[.*\])([^\w\[\]]*)", bracketed.strip())):
        raise InputError("expected a construction, a colon, and a sentence in one outer bracket")
    nested = nltk.Tree.fromstring(outermost[1], brackets="[]")
    nested.extend(outermost[2].split())  # the final punctuation
    sentence, wanted = sentence_from_text(_BRACKET.sub("", bracketed)), _wanted_tree(nested)
    if wanted.words() != sentence.words:
        raise InputError(f"the brackets do not fit the tokens: {' '.join(sentence.words)}")
    return Item(construction, sentence, wanted)


def _wanted_tree(nested: nltk.Tree) -> Tree:
    children: list[Tree] = []
    for child in nested:
        if isinstance(child, str):
            children += [Tree(_ANY_TAG, (), word) for word in sentence_from_text(child).words]
        else:
            children.append(_wanted_tree(child))
    if not any(_is_word(word) for child in children for word in child.words()):
        raise InputError(f"the bracket {nested.label()} has no word")
    return Tree(nested.label(), tuple(children))


def _is_word(token: str) -> bool:
    """Punctuation is told by its spelling, because a parser may give it any tag."""
    return any(character.isalnum() for character in token)


def attachments(tree: Tree) -> list[Attachment]:
    """Where each labelled node hangs, children first."""
    found: list[Attachment] = []
    words_read = 0

    def span_of(node: Tree, children: list[Span]) -> Span:
        nonlocal words_read
        start = children[0].start if children else words_read
        words_read += _is_word(node.word)
        span = Span(node.label, start, words_read)
        found.extend(Attachment(child, span) for child in children if child.label != _ANY_TAG)
        return span

    root = tree.fold(span_of)
    return [*found, Attachment(root, _ABOVE_ROOT)]


def missing_attachments(wanted: Tree, parse: Tree) -> list[Attachment]:
    """The parse has the intended reading if none is missing."""

    def with_each_label(span: Span) -> list[Span]:
        return [span._replace(label=label) for label in span.label.split("|")]

    found = set(attachments(parse))
    return [
        attachment
        for attachment in attachments(wanted)
        if found.isdisjoint(product(*map(with_each_label, attachment)))
    ]


def results_by_row(items: Sequence[Item], right: Sequence[bool]) -> dict[str, list[bool]]:
    """For each row of the table, whether each of its sentences or pairs is right."""
    rows: dict[str, list[bool]] = {}
    for item, is_right in zip(items, right, strict=True):
        rows.setdefault(item.construction, []).append(is_right)
    pairs = [
        right[index] and right[index + 1]
        for index in range(len(items) - 1)
        if (items[index].construction, items[index + 1].construction) == PP_SIDES
    ]
    return rows | {"all sentences": list(right), "PP pairs, both right": pairs}


def print_error(model: str, item: Item, parse: Tree, missing: Sequence[Attachment]) -> None:
    words = list(filter(_is_word, item.sentence.words))

    def bracketed(span: Span) -> str:
        return f"[{span.label} {' '.join(words[span.start : span.end])}]"

    child, parent = missing[0]
    place = "as the root" if parent == _ABOVE_ROOT else f"as a child of {bracketed(parent)}"
    print(f"{model}, {item.construction}: {item.sentence.text}")
    print(f"  lacks {bracketed(child)} {place}\n  found {parse}")


def main(
    models: Annotated[list[str], typer.Option("--model", help="A name or a folder.")] = ["default"],  # noqa: B006 (never changed)
    beam: int = WIDE,
    sentences: Annotated[Path, typer.Option(exists=True, dir_okay=False)] = SENTENCES,
    show_errors: bool = False,
) -> None:
    items = read_items(sentences)
    columns: dict[str, dict[str, str]] = {}
    for model in models:
        parses = incparse.load(model).k_best([item.sentence for item in items], beam)
        right = []
        for item, (best,) in zip(items, parses, strict=True):
            missing = missing_attachments(item.wanted, best.tree)
            right.append(not missing)
            if missing and show_errors:
                print_error(model, item, best.tree, missing)
        rows = results_by_row(items, right)
        columns["Items"] = {name: str(len(row)) for name, row in rows.items()}
        columns[f"`{model}`"] = {
            name: f"{sum(row)} ({percent(sum(row), len(row)):.0f}%)" for name, row in rows.items()
        }
    print("| Construction |", " | ".join(columns), "|")
    print("|---|" + "---:|" * len(columns))
    for name in columns["Items"]:
        print("|", " | ".join([name, *(column[name] for column in columns.values())]), "|")


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        raise SystemExit(str(error)) from None
