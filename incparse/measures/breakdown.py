"""Breakdown: the word from which the parser has a tree, but no good one.

A parser always builds something. When it has lost the right reading of "The horse raced past
the barn", it glues "fell" on by a step that it would otherwise hardly ever take. A word's
*strain* is how improbable the easiest step was that any likely tree took for it.

A *loose verb* is a finite verb for which no subject was waiting. Right parses have them only
where they are well announced, as after "and" or "who", so they get a lower limit than other
words. benchmarks/breakdown.py sets the limits.
"""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from incparse.locations import home
from incparse.trees.heads import waiting_subject
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.search.timeline import Hypothesis, Moment, Timeline

LIMITS_FILE = home() / "assets" / "breakdown.json"

_LIKELY = 0.1  # of the best tree's probability
_FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})


class Strain(NamedTuple):
    bits: float  # infinite for a fallback step
    loose_verb: bool


class Limits(NamedTuple):
    """In bits."""

    loose_verb: float
    other: float


@cache
def strain_limits(kind: str) -> Limits:
    """A kind of model with no limits of its own takes those of `default`."""
    limits = json.loads(LIMITS_FILE.read_bytes())
    return Limits(**limits.get(kind, limits["default"]))


def breakdown(timeline: Timeline, kind: str) -> int | None:
    """Its place in `timeline.moments`, if there is one. `kind` is the model's."""
    return first_over(strains(timeline), strain_limits(kind))


def first_over(found: Sequence[Strain], limits: Limits) -> int | None:
    for place, strain in enumerate(found):
        if strain.bits > (limits.loose_verb if strain.loose_verb else limits.other):
            return place
    return None


def strains(timeline: Timeline) -> list[Strain]:
    """For each moment. The first word has no tree to strain."""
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
    """Of the tag and the path. A word costs nothing for being rare."""
    if tree.step.fallback:
        return Strain(math.inf, False)
    nats = parent.log_probability - tree.log_probability
    if moment.word_log_probabilities is not None:
        nats += float(moment.word_log_probabilities[tree.parent, tag])
    return Strain(nats / math.log(2), _is_loose_verb(tree))


def _is_loose_verb(tree: Hypothesis) -> bool:
    if tree.step.path.foot not in _FINITE_TAGS:
        return False
    joint = tree.root.frontier()[tree.step.depth]
    subject = waiting_subject(Tree(joint.label, joint.children[:-1]))
    return subject is None or tree.step.path.descent[:1] != ("VP",)
