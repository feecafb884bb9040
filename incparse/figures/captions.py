"""Descriptions in English of words, steps, and the differences between readings.

Two readings are described by the first word that they treat differently.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from incparse.figures.glossary import name_with_article
from incparse.grammar.steps import (
    EMPTY,
    END_TAG,
    START,
    ConnectionPath,
    Grammar,
    Step,
    extend,
    steps_from_tree,
)
from incparse.measures.readings import ReadingGrouper, word_class
from incparse.trees.heads import head_word, waiting_subject
from incparse.trees.labels import NOUN_GROUPS, PLAIN_CLAUSES, S_AND_SBAR
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.search.timeline import Timeline

_LONGEST_QUOTED = 24


class Contrast(NamedTuple):
    """How two readings differ, as one statement about each."""

    position: int  # of the first word that they treat differently; the length for the end
    first: str  # as in: “with” attaches to “man”
    second: str
    detail: int = 0  # larger if the readings are more alike, so that a finer statement was needed


def quoted(word: str) -> str:
    return f"“{word if len(word) <= _LONGEST_QUOTED else word[:_LONGEST_QUOTED] + '…'}”"


def describe_word(words: list[str], position: int) -> str:
    """Name the word at this position. A repeated word or a mark is named with the word before."""
    if position == len(words):
        return "the end of the sentence"
    word = words[position]
    if position and (word in words[:position] or not any(map(str.isalnum, word))):
        return f"{quoted(word)} after {quoted(words[position - 1])}"
    return quoted(word)


def percentage(probability: float) -> str:
    """A probability as a percentage that is never rounded to 0% or up to 100%."""
    if probability < 0.001:
        return "under 0.1%"
    if 0.995 <= probability < 1:
        return "over 99%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"


def abbreviated(words: list[str]) -> str:
    """The words of a short phrase, or the first and last word of a long one."""
    return " ".join(words) if len(words) <= 3 else f"{words[0]} … {words[-1]}"


def describe_step(before: Tree, step: Step) -> str:
    """Describe a step by its anchor and new nodes: the VP “saw the man”, adding PP › IN."""
    path = step.path
    if path.anchor == START:
        return f"the tag {path.foot}"
    words = before.frontier()[step.depth].words()
    return f"the {path.anchor} “{abbreviated(words)}”, adding {_new_nodes(path)}"


def _new_nodes(path: ConnectionPath) -> str:
    chains = [f"{' › '.join(path.wrap[::-1])} above"] if path.wrap else []
    if path.foot != END_TAG:
        foot = path.foot if any(map(str.isalpha, path.foot)) else quoted(path.foot)
        chains.append(" › ".join([*path.descent, foot]))
    return " and ".join(chains) or "nothing"


def contrast_of_trees(first: Tree, second: Tree) -> Contrast | None:
    """How two trees over the same words differ. None if they have the same reading."""
    readings, words = ReadingGrouper(), [*first.words(), ""]
    if readings.key(first) == readings.key(second):
        return None
    derivations = [steps_from_tree(tree, Grammar.ADJUNCTION) for tree in (first, second)]
    first = second = EMPTY
    for position, (word, ours, theirs) in enumerate(zip(words, *derivations, strict=True)):
        first, second = extend(first, ours, word), extend(second, theirs, word)
        if readings.key(first) != readings.key(second):
            return _contrast(words[:-1], position, (first, ours), (second, theirs))
    return None


class Contrasts:
    """Finds the contrasts between trees in the beams of one Timeline, and remembers them."""

    def __init__(self, timeline: Timeline, readings: ReadingGrouper) -> None:
        self._beams = [moment.beam for moment in timeline.moments]
        self._words, self._readings = timeline.words, readings
        self._known: dict[tuple[int, int, int], Contrast] = {}

    def between(self, position: int, first: int, second: int) -> Contrast:
        """The contrast between two trees of one beam, which must have different readings.

        It goes back through their parents to the first word at which the readings differ.
        """
        passed = []
        while (pair := (position, first, second)) not in self._known:
            passed.append(pair)
            ours, theirs = self._beams[position][first], self._beams[position][second]
            position, first, second = position - 1, ours.parent, theirs.parent
            if position < 0 or self._same_reading(position, first, second):
                sides = (ours.root, ours.step), (theirs.root, theirs.step)
                self._known[pair] = _contrast(self._words, position + 1, *sides)
                break
        self._known.update(dict.fromkeys(passed, self._known[pair]))
        return self._known[pair]

    def _same_reading(self, position: int, first: int, second: int) -> bool:
        beam = self._beams[position]
        return self._readings.key(beam[first].root) == self._readings.key(beam[second].root)


def _contrast(
    words: list[str], position: int, first: tuple[Tree, Step], second: tuple[Tree, Step]
) -> Contrast:
    """Choose the simplest kind of statement that differs between the two steps."""
    tags = [step.path.foot for _, step in (first, second)]
    word = describe_word(words, position)
    if word_class(tags[0]) != word_class(tags[1]):
        return Contrast(
            position,
            f"{word} is {name_with_article(tags[0])}",
            f"{word} is {name_with_article(tags[1])}",
        )
    pairs = list(zip(_statements(word, *first), _statements(word, *second), strict=True))
    detail = next((at for at, pair in enumerate(pairs) if pair[0] != pair[1]), len(pairs) - 1)
    return Contrast(position, *pairs[detail], detail + 1)


def _statements(word: str, tree: Tree, step: Step) -> Iterator[str]:
    """Statements about the step that made this tree, from the simplest to the most detailed."""
    path = step.path
    if path.foot == END_TAG:
        yield f"the whole is {name_with_article(tree.label)}"
        yield f"the whole is {' over '.join([*path.wrap[::-1], path.anchor])}"
        return
    parent = tree.frontier()[step.depth]
    earlier = Tree(parent.label, parent.children[:-1])
    host = quoted(head_word(earlier).word)
    yield f"{word} {_role_in_clause(earlier, path.descent) or f'attaches to {host}'}"
    started = [label for label in path.descent if label not in NOUN_GROUPS]
    started.sort(key=lambda label: label not in S_AND_SBAR)
    yield f"{word} starts {name_with_article(started[0]) if started else 'no new phrase'}"
    yield f"{word} joins {name_with_article(parent.label)}"
    yield f"{word} {'makes a larger' if path.wrap else 'continues the'} {parent.label}"
    yield f"{word} joins the {parent.label} that starts at {quoted(_first_word(parent))}"
    yield f"{word} adds {_new_nodes(path)}"
    yield f"{word} attaches {step.depth} nodes below the root"


def _role_in_clause(earlier: Tree, descent: tuple[str, ...]) -> str:
    """Describe a word that starts a subject or a predicate, where "attaches to" would mislead."""
    if descent[-2:] == ("S", "NP"):
        return "starts a new subject"
    if descent[:1] == ("VP",) and (subject := waiting_subject(earlier)):
        return f"has {quoted(head_word(subject).word)} as its subject"
    sisters = {child.label for child in earlier.children}
    if descent[:1] == ("NP",) and earlier.label in PLAIN_CLAUSES and not sisters & {"NP", "VP"}:
        return "starts the subject"
    return ""


def _first_word(tree: Tree) -> str:
    while tree.children:
        tree = tree.children[0]
    return tree.word
