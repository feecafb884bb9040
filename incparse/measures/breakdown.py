"""Breakdown: the word from which the parser has a tree, but no good one.

A parser always builds something. When it has lost the right reading of "The horse raced past
the barn", it glues "fell" on by a step that it would otherwise hardly ever take. A word's
*strain* is how improbable, in bits, the easiest such step was for any likely tree.
benchmarks/breakdown.py sets each model's limit so that right parses seldom pass it.
"""

from __future__ import annotations

import json
import math
from functools import cache
from typing import TYPE_CHECKING

from incparse.locations import home

if TYPE_CHECKING:
    from incparse.search.timeline import Hypothesis, Moment, Timeline

LIMITS_FILE = home() / "assets" / "breakdown.json"
_LIKELY = 0.1  # of the best tree's probability


@cache
def strain_limit(kind: str) -> float:
    """A kind of model that has no limit of its own gets the most lenient one."""
    limits: dict[str, float] = json.loads(LIMITS_FILE.read_bytes())
    return limits.get(kind, max(limits.values()))


def breakdown(timeline: Timeline, limit: float) -> int | None:
    """The first place in `timeline.moments` whose strain is over the limit."""
    return next((place for place, bits in enumerate(strains(timeline)) if bits > limit), None)


def strains(timeline: Timeline) -> list[float]:
    """For each moment. The first word has no tree to strain; a fallback step is infinite."""
    found, label_ids = [0.0], timeline.universe.label_ids
    for before, moment in zip(timeline.moments, timeline.moments[1:], strict=False):
        least = _LIKELY * moment.beam[0].probability
        costs = (
            _cost(each, before.beam[each.parent], moment, label_ids[each.step.path.foot])
            for each in moment.beam
            if each.probability >= least
        )
        found.append(math.inf if moment.fallback else min(costs) / math.log(2))
    return found


def _cost(tree: Hypothesis, parent: Hypothesis, moment: Moment, tag: int) -> float:
    """Of the tag and the path, in nats. A word costs nothing for being rare."""
    cost = parent.log_probability - tree.log_probability
    if moment.word_log_probabilities is not None:
        cost += float(moment.word_log_probabilities[tree.parent, tag])
    return cost
