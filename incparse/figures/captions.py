"""Saying in words how two readings differ: by the first word that they treat differently."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from incparse.figures.glossary import named
from incparse.grammar.steps import (
    EMPTY,
    END,
    START,
    ConnectionPath,
    Grammar,
    Step,
    extend,
    steps_from_tree,
)
from incparse.measures.readings import CLAUSES, DISSOLVED, Readings, word_class
from incparse.trees.heads import head_word, waiting_subject
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.search.timeline import Timeline

_LONGEST_QUOTED = 24
_MAIN_CLAUSES = ("S", "SQ", "SINV")


class Contrast(NamedTuple):
    position: int  # of the word where the readings part; the sentence's length for its end
    first: str  # as in: “with” attaches to “man”
    second: str
    fineness: int = 0  # how many plainer statements were true of both


def quoted(word: str) -> str:
    return f"“{word if len(word) <= _LONGEST_QUOTED else word[:_LONGEST_QUOTED] + '…'}”"


def place_named(words: list[str], position: int) -> str:
    """A repeated word, or a punctuation mark, is told apart by the word before it."""
    if position == len(words):
        return "the end of the sentence"
    word = words[position]
    if position and (word in words[:position] or not any(map(str.isalnum, word))):
        return f"{quoted(word)} after {quoted(words[position - 1])}"
    return quoted(word)


def share(probability: float) -> str:
    if probability < 0.001:
        return "under 0.1%"
    if 0.995 < probability < 1:
        return "over 99%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"


def gist(words: list[str]) -> str:
    return " ".join(words) if len(words) <= 3 else f"{words[0]} … {words[-1]}"


def step_named(before: Tree, step: Step) -> str:
    """As in: the VP “saw the man”, adding PP › IN."""
    path = step.path
    if path.anchor == START:
        return f"the tag {path.foot}"
    words = before.frontier()[step.depth].words()
    return f"the {path.anchor} “{gist(words)}”, adding {_added(path)}"


def _added(path: ConnectionPath) -> str:
    chains = [f"{' › '.join(path.wrap[::-1])} above"] if path.wrap else []
    if path.foot != END:
        foot = path.foot if any(map(str.isalpha, path.foot)) else quoted(path.foot)
        chains.append(" › ".join([*path.descent, foot]))
    return " and ".join(chains) or "nothing"


def contrast_of_trees(first: Tree, second: Tree) -> Contrast | None:
    """Of two trees over the same words. None if they are one reading."""
    readings, words = Readings(), [*first.words(), ""]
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
    """Between trees of one Timeline's beams."""

    def __init__(self, timeline: Timeline, readings: Readings) -> None:
        self._beams = [moment.beam for moment in timeline.moments]
        self._words, self._readings = timeline.words, readings
        self._known: dict[tuple[int, int, int], Contrast] = {}

    def between(self, position: int, first: int, second: int) -> Contrast:
        """The trees at two places of one beam, which are of different readings."""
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
    """The plainest thing that is true of one step and not of the other."""
    tags = [step.path.foot for _, step in (first, second)]
    word = place_named(words, position)
    if word_class(tags[0]) != word_class(tags[1]):
        return Contrast(position, f"{word} is {named(tags[0])}", f"{word} is {named(tags[1])}")
    pairs = list(zip(_statements(word, *first), _statements(word, *second), strict=True))
    fineness = next((at for at, pair in enumerate(pairs) if pair[0] != pair[1]), len(pairs) - 1)
    return Contrast(position, *pairs[fineness], fineness + 1)


def _statements(word: str, tree: Tree, step: Step) -> Iterator[str]:
    """What the step that made this tree did with its word, from the plainest to the fullest."""
    path = step.path
    if path.foot == END:
        yield f"the whole is {named(tree.label)}"
        yield f"the whole is {' over '.join([*path.wrap[::-1], path.anchor])}"
        return
    joint = tree.frontier()[step.depth]
    earlier = Tree(joint.label, joint.children[:-1])
    host = quoted(head_word(earlier).word)
    yield f"{word} {_function(earlier, path.descent) or f'attaches to {host}'}"
    started = [label for label in path.descent if label not in DISSOLVED]
    started.sort(key=lambda label: label not in CLAUSES)
    yield f"{word} starts {named(started[0]) if started else 'no new phrase'}"
    yield f"{word} joins {named(joint.label)}"
    yield f"{word} {'makes a larger' if path.wrap else 'continues the'} {joint.label}"
    yield f"{word} joins the {joint.label} that starts at {quoted(_first_word(joint))}"
    yield f"{word} adds {_added(path)}"
    yield f"{word} attaches {step.depth} nodes below the root"


def _function(earlier: Tree, descent: tuple[str, ...]) -> str:
    """Subjects and predicates, which it would mislead to call attached to one word."""
    if descent[-2:] == ("S", "NP"):
        return "starts a new subject"
    if descent[:1] == ("VP",) and (subject := waiting_subject(earlier)):
        return f"has {quoted(head_word(subject).word)} as its subject"
    sisters = {child.label for child in earlier.children}
    if descent[:1] == ("NP",) and earlier.label in _MAIN_CLAUSES and not sisters & {"NP", "VP"}:
        return "starts the subject"
    return ""


def _first_word(tree: Tree) -> str:
    while tree.children:
        tree = tree.children[0]
    return tree.word
