"""Readings: the trees of a beam, grouped so that only differences of meaning are left.

Two trees are one reading if they are equal after collapsing unary phrases (but not S and SBAR),
dissolving NML, NX and QP, and ignoring tags, except verb against non-verb and VBD against VBN.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from incparse.trees.labels import NOUN_GROUPS, S_AND_SBAR, is_verb
from incparse.trees.tree import Label, Tree

if TYPE_CHECKING:
    from incparse.search.timeline import Hypothesis, Timeline

NON_VERB, VERB, PARTICIPLE = WORD_CLASSES = range(3)

Key = tuple[int, ...]


class Reading(NamedTuple):
    key: Key
    probability: float  # the sum over its trees
    places: tuple[int, ...]  # of its trees in the beam, best first


def word_class(tag: Label) -> int:
    if tag == "VBN":
        return PARTICIPLE
    return VERB if is_verb(tag) or tag == "MD" else NON_VERB


class ReadingGrouper:
    """Groups the trees of one sentence. A subtree that trees share is looked at once."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Label, Key], int] = {}
        self._keys: dict[int, Key] = {}  # by id(node)
        self._seen: list[Tree] = []  # keeps the nodes alive, so that no id is reused

    def key(self, root: Tree) -> Key:
        """A value that is equal for trees of the same reading, if the same object computed it."""
        keys, waiting = self._keys, [root]
        self._seen.append(root)
        while waiting:
            node = waiting[-1]
            parts: Key = ()
            for child in node.children:
                if (known := keys.get(id(child))) is None:
                    waiting.append(child)
                else:
                    parts += known
            if waiting[-1] is node:
                keys[id(waiting.pop())] = self._combined(node.label, parts)
        return keys[id(root)]

    def _combined(self, label: Label, parts: Key) -> Key:
        if not parts:
            return (word_class(label),)
        if label in NOUN_GROUPS or (len(parts) == 1 and label not in S_AND_SBAR):
            return parts
        numbers = self._numbers
        return (numbers.setdefault((label, parts), len(WORD_CLASSES) + len(numbers)),)

    def group(self, beam: Sequence[Hypothesis]) -> list[Reading]:
        """The beam's readings, most probable first."""
        groups: dict[Key, list[int]] = {}
        for place, hypothesis in enumerate(beam):
            groups.setdefault(self.key(hypothesis.root), []).append(place)
        readings = [
            Reading(key, sum(beam[place].probability for place in places), tuple(places))
            for key, places in groups.items()
        ]
        return sorted(readings, key=lambda reading: -reading.probability)


def share_of(beam: Sequence[Hypothesis], places: Sequence[int]) -> float:
    """The probability of these trees. For the whole beam it is exactly 1, and shows as 100%."""
    return 1.0 if len(places) == len(beam) else sum(beam[place].probability for place in places)


def readings_over_time(timeline: Timeline) -> list[list[Reading]]:
    """The readings at each of `timeline.moments`."""
    readings = ReadingGrouper()
    return [readings.group(moment.beam) for moment in timeline.moments]


def leading_tree(timeline: Timeline) -> Tree:
    """The best tree of the most probable final reading, which is the one that the player shows."""
    beam = timeline.end.beam
    return beam[ReadingGrouper().group(beam)[0].places[0]].root


def sources(
    readings: Sequence[Reading], beam: Sequence[Hypothesis], earlier: Sequence[Reading]
) -> list[int]:
    """For each reading, the index of the `earlier` reading that gave it most of its probability."""
    owners = {place: rank for rank, reading in enumerate(earlier) for place in reading.places}
    found = []
    for reading in readings:
        shares: defaultdict[int, float] = defaultdict(float)
        for place in reading.places:
            shares[owners[beam[place].parent]] += beam[place].probability
        found.append(max(shares, key=shares.__getitem__))
    return found
