"""Breakdown: the word from which the parser has a tree, but no good one.

A parser always builds something. When it has lost the right reading of "The horse raced past
the barn", it attaches "fell" by a step that it would otherwise hardly ever take. A word's
*strain* is the surprisal of the most probable step that any likely tree took for that word.

A *loose verb* is a finite verb for which no subject was waiting. Right parses have one only where
it is easy to predict, as after "and" or "who", so loose verbs have a lower threshold than other
words. Both thresholds are part of the model's calibration.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from incparse.models.calibration import Thresholds
from incparse.trees.heads import waiting_subject
from incparse.trees.labels import FINITE_VERBS
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.search.timeline import Hypothesis, Moment, Timeline

_LIKELY = 0.1  # a likely tree has at least this share of the best tree's probability


class Strain(NamedTuple):
    bits: float  # infinite for a fallback step
    loose_verb: bool


def breakdown(timeline: Timeline, thresholds: Thresholds) -> int | None:
    """The index in `timeline.moments` of the first breakdown, if there is one."""
    return first_over(strains(timeline), thresholds)


def first_over(found: Sequence[Strain], thresholds: Thresholds) -> int | None:
    """The index of the first strain above its threshold. A fallback step is above any."""
    for index, strain in enumerate(found):
        threshold = thresholds.loose_verb if strain.loose_verb else thresholds.other
        if strain.bits > threshold or strain.bits == math.inf:
            return index
    return None


def strains(timeline: Timeline) -> list[Strain]:
    """One for each moment. The first word joins no tree, so its strain is zero."""
    found, label_ids = [Strain(0.0, False)], timeline.universe.label_ids
    for before, moment in pairwise(timeline.moments):
        least = _LIKELY * moment.beam[0].probability
        found.append(
            min(
                _strain(tree, before.beam[tree.parent], moment, label_ids[tree.step.path.foot])
                for tree in moment.beam
                if tree.probability >= least
            )
        )
    return found


def _strain(tree: Hypothesis, parent: Hypothesis, moment: Moment, tag: int) -> Strain:
    """The surprisal of the tag and the path, without the word's: a rare word is no strain."""
    if tree.step.fallback:
        return Strain(math.inf, False)
    nats = parent.log_probability - tree.log_probability
    if moment.word_log_probabilities is not None:
        nats += float(moment.word_log_probabilities[tree.parent, tag])
    return Strain(nats / math.log(2), _is_loose_verb(tree))


def _is_loose_verb(tree: Hypothesis) -> bool:
    if tree.step.path.foot not in FINITE_VERBS:
        return False
    anchor = tree.root.frontier()[tree.step.depth]
    subject = waiting_subject(Tree(anchor.label, anchor.children[:-1]))
    return subject is None or tree.step.path.descent[:1] != ("VP",)
