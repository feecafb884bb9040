"""Following one chosen reading: its rank and probability at every word, even after it is pruned."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from incparse.grammar.steps import EMPTY, Step, extend, steps_from_tree
from incparse.measures.readings import ReadingGrouper
from incparse.models.scorer import Scorer
from incparse.search.following import follow
from incparse.search.timeline import Forest, Timeline
from incparse.trees.tree import Tree


class Standing(NamedTuple):
    """The followed reading after one word."""

    root: Tree
    step: Step
    forest: Forest
    alive: bool  # whether the beam holds a tree of this reading
    rank: int  # among the beam's readings, from 1; if not alive, the rank that it would have
    probability: float  # its share of the beam; if not alive, the share that it would have


class Trail(NamedTuple):
    """The followed reading through the whole sentence."""

    standings: list[Standing]  # one for each of the Timeline's moments
    lost: int | None  # the moment from which the beam no longer has this reading
    no_path: int | None  # the first moment at which the grammar lacks its connection path
    no_tag: int | None  # the first at which the model rules out its tag for the word


def trail_of(tree: Tree, timeline: Timeline, scorer: Scorer) -> Trail:
    """Follow the reading of `tree`, which is a full parse of the Timeline's tokens."""
    derivation = steps_from_tree(tree, timeline.grammar)
    followed = follow(scorer, [timeline.sentence], [derivation])[0]
    readings, root, standings = ReadingGrouper(), EMPTY, []
    for each, moment in zip(followed, timeline.moments, strict=True):
        root = extend(root, each.step, moment.word)
        shares = {reading.key: reading.probability for reading in readings.group(moment.beam)}
        share = shares.get(readings.key(root))
        alive, rivals = share is not None, list(shares.values())
        if share is None:  # add its tree to the beam, and normalise again
            total = moment.beam[0].log_probability - math.log(moment.beam[0].probability)
            share = math.exp(each.log_probability - np.logaddexp(each.log_probability, total))
            rivals = [rival * (1 - share) for rival in rivals]
        rank = 1 + sum(rival > share for rival in rivals)
        standings.append(Standing(root, each.step, each.forest, alive, rank, share))
    kept = max((place + 1 for place, each in enumerate(standings) if each.alive), default=0)
    no_path = (at for at, each in enumerate(followed) if each.forest.index(each.step) is None)
    no_tag = (at for at, each in enumerate(followed) if not each.tag_considered)
    lost = kept if kept < len(standings) else None
    return Trail(standings, lost, next(no_path, None), next(no_tag, None))
