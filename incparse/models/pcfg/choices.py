"""A tree as the choices that generate it, top down and outward from each head.

For the VP of "She saw it there", headed by saw/VBD:

    side    last   child   child_tag   child_word
    HEAD           VBD
    RIGHT          NP      PRP         it
    RIGHT   NP     ADVP    RB          there
    RIGHT   ADVP   EDGE
    LEFT           EDGE
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from incparse.text.tokens import plain_form
from incparse.trees.heads import head_child
from incparse.trees.tree import Label, Tree

RIGHT, LEFT, HEAD = 0, 1, 2  # the sides
EDGE, ROOT = 0, 1  # two special labels: the end of a side, and the parent of the whole tree
RARE = 0  # the one number that all rare words share


class Choice(NamedTuple):
    """One child of a phrase, or the end of a side, with all that it may depend on."""

    side: int
    label: int
    tag: int  # of the phrase's head word
    word: int
    head_child: int
    last: int  # the sibling chosen before this one
    before_last: int  # and before that; when the left side begins, the right side's last
    parent: int
    child: int
    child_tag: int
    child_word: int


class Symbols:
    """Numbers for labels and words. After EDGE and ROOT come the phrases, then the tags."""

    def __init__(
        self, phrases: Sequence[Label], tags: Sequence[Label], forms: Sequence[str], heads: int
    ) -> None:
        """`forms` are most frequent first. Only the first `heads` condition other choices."""
        self.phrases, self.tags, self.forms, self.heads = phrases, tags, forms, heads
        self.labels = ["", "", *phrases, *tags]
        self.first_tag = 2 + len(phrases)
        self.phrase_ids = {label: number for number, label in enumerate(phrases, 2)}
        self.tag_ids = {label: number for number, label in enumerate(tags, self.first_tag)}
        self._form_ids = {form: number for number, form in enumerate(forms, 1)}

    def word_ids(self, word: str) -> tuple[int, int]:
        """The word's number when it is predicted, and when other choices depend on it."""
        number = self._form_ids.get(form_of(word), RARE)
        return number, number if number <= self.heads else RARE


class _Headed(NamedTuple):
    label: int
    tag: int
    word: int
    condition: int  # the word, if it is frequent enough to condition on
    children: "Sequence[_Headed]" = ()
    head_place: int = 0


def form_of(word: str) -> str:
    return plain_form(word).lower()


def choices_from_trees(trees: Iterable[Tree], symbols: Symbols) -> np.ndarray:
    """[choices, the fields of Choice]. An unknown label is treated as ROOT."""
    fields = chain.from_iterable(chain.from_iterable(_choices(tree, symbols) for tree in trees))
    return np.fromiter(fields, np.uint16).reshape(-1, len(Choice._fields))


def _choices(tree: Tree, symbols: Symbols) -> list[tuple[int, ...]]:
    top = _headed(tree, symbols)
    choices: list[tuple[int, ...]] = [(RIGHT, ROOT, EDGE, RARE, EDGE, EDGE, EDGE, EDGE, *top[:3])]
    waiting = [(top, ROOT)] if top.children else []
    while waiting:
        (label, tag, _, word, children, place), parent = waiting.pop()
        head = children[place].label
        choices.append((HEAD, label, tag, word, EDGE, EDGE, EDGE, parent, head, EDGE, RARE))
        last = EDGE
        for side, siblings in ((RIGHT, children[place + 1 :]), (LEFT, children[:place][::-1])):
            before_last, last = last, EDGE
            phrase = side, label, tag, word, head
            for child in siblings:
                choices.append((*phrase, last, before_last, parent, *child[:3]))
                before_last, last = last, child.label
            choices.append((*phrase, last, before_last, parent, EDGE, EDGE, RARE))
        waiting += [(child, label) for child in children if child.children]
    return choices


def _headed(tree: Tree, symbols: Symbols) -> _Headed:
    def find_head(node: Tree, children: list[_Headed]) -> _Headed:
        if not children:
            tag = symbols.tag_ids.get(node.label, ROOT)
            return _Headed(tag, tag, *symbols.word_ids(node.word))
        place = head_child(node.label, [child.label for child in node.children])
        label = symbols.phrase_ids.get(node.label, ROOT)
        return _Headed(label, *children[place][1:4], children, place)

    return tree.fold(find_head)
