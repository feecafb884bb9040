"""Following one wanted tree: whether the beam keeps it, how it ranks, and whose fault a loss is.

Every page takes these verdicts from here. `figures.verdicts` puts them into words.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from incparse.grammar.steps import EMPTY, Step, extend, steps_from_tree
from incparse.measures.readings import ReadingGrouper, share_of
from incparse.trees.tree import Label, Tree

if TYPE_CHECKING:
    from incparse.models.constraints import Constraint
    from incparse.models.scorer import Scorer
    from incparse.search.following import Followed
    from incparse.search.timeline import Forest, Moment, Timeline

JUDGING_WIDTH = 500  # the beam whose result decides whose fault a loss is


class Match(Enum):
    """Which trees of the beam count as the wanted one."""

    READING = auto()  # those of its reading; it is ranked among readings
    PHRASES = auto()  # those with its phrases, as in bracket scores; it is ranked among trees


class Fault(Enum):
    """Why a search does not end with the wanted tree."""

    BEAM = auto()  # a wider beam ends with it
    LABEL = auto()  # it has a label that the model does not know
    PATH = auto()  # the grammar lacks one of its connection paths
    TAG = auto()  # the model rules out one of its tags
    MODEL = auto()  # the widest search ends with a parse that the model prefers
    UNDECIDED = auto()  # the widest search loses it too, but finds nothing better


class Standing(NamedTuple):
    """The wanted tree after one word."""

    root: Tree
    step: Step
    forest: Forest
    places: list[int]  # of the trees in the beam that count as the wanted one, best first
    rank: int  # from 1; if it is not alive, the rank that it would have in this beam
    probability: float  # its share of the beam; if it is not alive, the share that it would have

    @property
    def alive(self) -> bool:
        return bool(self.places)


class Trail(NamedTuple):
    """The wanted tree through the whole sentence."""

    standings: list[Standing]  # one for each of the Timeline's moments
    width: float  # of the beam
    lost: int | None  # the first moment at which it is not alive
    no_path: int | None  # the first at which the grammar lacks its connection path
    no_tag: int | None  # the first at which the model rules out its tag for the word
    unknown_label: Label | None  # the first of its labels that the model does not know

    @property
    def won(self) -> bool:
        return self.lost is None and self.standings[-1].rank == 1


def trail_of(
    tree: Tree,
    timeline: Timeline,
    scorer: Scorer,
    constraint: Constraint | None = None,
    match: Match = Match.READING,
) -> Trail:
    """Follow a full parse of the Timeline's tokens. `constraint` is that of the search, if any."""
    from incparse.search.following import follow  # loads PyTorch, which pages do only on demand

    steps, moments = steps_from_tree(tree, timeline.grammar), timeline.moments
    (followed,) = follow(
        scorer, [timeline.sentence], [steps], {0: constraint} if constraint else {}
    )
    words = [moment.word for moment in moments]
    pairs = zip(steps, words, strict=True)
    roots = list(accumulate(pairs, lambda root, pair: extend(root, *pair), initial=EMPTY))[1:]
    if match is Match.READING:
        grouper = ReadingGrouper()
        matches = _with_reading(roots, moments, grouper)
        groups = [[each.places for each in grouper.group(moment.beam)] for moment in moments]
    else:
        matches = _with_phrases(steps, moments)
        groups = [[(place,) for place in range(len(moment.beam))] for moment in moments]
    standings = list(map(_standing, roots, followed, moments, matches, groups))
    no_path = (at for at, each in enumerate(followed) if each.forest.index(each.step) is None)
    no_tag = (at for at, each in enumerate(followed) if not each.tag_considered)
    unknown = (node.label for node in tree.nodes() if node.label not in timeline.universe.label_ids)
    return Trail(
        standings,
        timeline.width,
        lost=next((at for at, places in enumerate(matches) if not places), None),
        no_path=next(no_path, None),
        no_tag=next(no_tag, None),
        unknown_label=next(unknown, None),
    )


def fault_of(trail: Trail, widest: Trail) -> Fault | None:
    """Why `trail` did not win, judged by the same tree's trail in a wide search. None if it won.

    The wanted tree's score alone cannot tell. It may beat all that a narrow beam kept, and still
    lose to a tree that was also pruned.
    """
    if trail.won:
        return None
    if widest.won:
        return Fault.BEAM
    if widest.lost is None:
        return Fault.MODEL
    if widest.unknown_label:
        return Fault.LABEL
    if widest.no_path is not None:
        return Fault.PATH
    if widest.no_tag is not None:
        return Fault.TAG
    return Fault.MODEL if widest.standings[-1].rank > 1 else Fault.UNDECIDED


def _with_reading(
    roots: Sequence[Tree], moments: Sequence[Moment], grouper: ReadingGrouper
) -> list[list[int]]:
    """At each moment, the places of the trees that have the wanted reading, or grow into it."""
    matches: list[list[int]] = []
    parents: set[int] = set()
    for root, moment in zip(roots[::-1], moments[::-1], strict=True):
        key = grouper.key(root)
        places = [place for place, each in enumerate(moment.beam) if grouper.key(each.root) == key]
        matches.append(places or sorted(parents))
        parents = {moment.beam[place].parent for place in matches[-1]}
    return matches[::-1]


def _with_phrases(steps: Sequence[Step], moments: Sequence[Moment]) -> list[list[int]]:
    """At each moment, the places of the trees whose steps have all built the wanted phrases."""
    from incparse.search.same_phrases import agrees

    matches = [[0]]  # before the first word there is one empty tree
    for step, moment in zip(steps, moments, strict=True):
        parents = set(matches[-1])
        matches.append(
            [
                place
                for place, each in enumerate(moment.beam)
                if each.parent in parents and agrees(each.step, step)
            ]
        )
    return matches[1:]


def _standing(
    root: Tree,
    followed: Followed,
    moment: Moment,
    places: list[int],
    groups: Sequence[Sequence[int]],
) -> Standing:
    """`groups` are the places of the readings or trees that are ranked, best first."""
    beam = moment.beam
    if places:
        rank = next(rank for rank, group in enumerate(groups, 1) if places[0] in group)
        share = share_of(beam, groups[rank - 1])
    else:  # add its tree to the beam, and normalise again
        total = beam[0].log_probability - math.log(beam[0].probability)
        score = followed.log_probability
        share = math.exp(score - np.logaddexp(score, total))
        rank = 1 + sum(share_of(beam, group) * (1 - share) > share for group in groups)
    return Standing(root, followed.step, followed.forest, places, rank, share)
