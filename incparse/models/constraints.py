"""What a user can fix about a sentence before it is parsed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np

from incparse.errors import InputError
from incparse.trees.tree import Label, Tree

Phrase = tuple[int, int]  # tokens[start:end]
TagChoice = Label | Collection[Label]


@dataclass(init=False)
class Constraint:
    """Tags and phrases that a parse must have. Tokens count from 0.

        Constraint(tags={2: "VBP"})                token 2 is a VBP
        Constraint(tags={2: ["VBP", "VBD"]})       it is one of these
        Constraint(tags=["DT", None, "VBP"])       by position; None leaves a token free
        Constraint(phrases=[(0, 2), (3, 5)])       tokens[0:2] and tokens[3:5] are constituents

    A parser raises an InputError for a constraint that it cannot obey.
    """

    tags: dict[int, tuple[Label, ...]]
    phrases: list[Phrase]

    def __init__(
        self,
        tags: Mapping[int, TagChoice] | Sequence[TagChoice | None] = (),
        phrases: Iterable[Phrase] | Phrase = (),
    ) -> None:
        self.tags, self.phrases = _checked_tags(tags), _checked_phrases(phrases)

    def check_applies(self, length: int, known_tags: Collection[Label]) -> None:
        """Refuse positions outside a sentence of `length` tokens, and tags that a model lacks."""
        tokens = f"The sentence has {length} tokens, numbered from 0 to {length - 1}."
        for position, tags in self.tags.items():
            if position >= length:
                raise InputError(f"The constraint gives a tag to token {position}. {tokens}")
            if unknown := [tag for tag in tags if tag not in known_tags]:
                known = " ".join(sorted(known_tags))
                raise InputError(f"The model has no tag {unknown[0]!r}. Its tags are: {known}")
        for phrase in self.phrases:
            if phrase[1] > length:
                raise InputError(f"The phrase {phrase} runs past the end. {tokens}")

    def is_obeyed_by(self, tree: Tree) -> bool:
        """A single token is always a constituent."""
        tags, spans = tree.tags(), {(start, end) for _, start, end in tree.spans()}
        has_tags = all(tags[position] in allowed for position, allowed in self.tags.items())
        return has_tags and all((a, b) in spans for a, b in self.phrases if b - a > 1)

    def allows(self, position: int, starts: np.ndarray, closed: np.ndarray) -> np.ndarray:
        """Whether the token at `position` may join each anchor.

        `starts` has the token at which each anchor begins. `closed` has the token at which the
        highest phrase begins that the join would close.
        """
        allowed = np.ones(len(starts), bool)
        for start, end in self.phrases:
            if start < position < end:
                allowed &= starts >= start
            elif position == end and end - start > 1:
                allowed &= (starts < start) | (closed == start)
        return allowed


class _TreebankTags(Constraint):
    """Evaluation must score every sentence, so a tag that the model lacks is left free."""

    def check_applies(self, length: int, known_tags: Collection[Label]) -> None:
        pass

    def is_obeyed_by(self, tree: Tree) -> bool:
        return True


Constraints = Mapping[int, Constraint]  # by the place of the sentence in its batch


def given_tags(tags: Sequence[Label]) -> Constraint:
    """The tags of a gold tree, as a constraint that is never refused."""
    return _TreebankTags(tags)


def _checked_tags(given: object) -> dict[int, tuple[Label, ...]]:
    if isinstance(given, Sequence) and not isinstance(given, str):
        given = {position: choice for position, choice in enumerate(given) if choice is not None}
    if not isinstance(given, Mapping):
        raise InputError(f"Give tags by position, as in tags={{2: 'VBP'}}, not as {given!r}.")
    checked = {}
    for position, choice in given.items():
        if not _is_position(position):
            raise InputError(f"A tag's position is a whole number from 0 up, not {position!r}.")
        tags = _as_tuple(choice)
        if not tags or not all(isinstance(tag, str) for tag in tags):
            raise InputError(f"Token {position} needs a tag or a list of tags, not {choice!r}.")
        checked[int(position)] = tuple(map(str, tags))
    return checked


def _checked_phrases(given: object) -> list[Phrase]:
    phrases = _as_tuple(given)
    if phrases and all(isinstance(each, Integral) for each in phrases):
        phrases = (phrases,)  # one pair, without a list around it
    checked = []
    for phrase in phrases:
        ends = _as_tuple(phrase)
        if len(ends) != 2 or not all(map(_is_position, ends)) or ends[0] >= ends[1]:
            raise InputError(
                f"A phrase is a pair (start, end) with 0 <= start < end, not {phrase!r}."
            )
        checked.append((int(ends[0]), int(ends[1])))
    for first, second in combinations(sorted(checked), 2):
        if first[0] < second[0] < first[1] < second[1]:
            raise InputError(f"The phrases {first} and {second} cross, so no tree has both.")
    return checked


def _as_tuple(value: object) -> tuple[Any, ...]:
    """The items of a collection, or else the value alone."""
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def _is_position(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0
