"""The script: everything that the player shows of one Timeline, as JSON values.

A tree is sent as one step and its parent's place in the beam before, so each node is sent once.
Numbers are sent as they are, and the player rounds them once, when it shows them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from incparse.figures.bands import OTHER, Column, columns
from incparse.figures.verdicts import describe_survival
from incparse.grammar.steps import EMPTY, END_TAG, ConnectionPath, Step
from incparse.measures.breakdown import breakdown
from incparse.measures.principles import candidate_for, principles_for

if TYPE_CHECKING:
    from incparse.measures.trail import Standing, Trail
    from incparse.models.calibration import Thresholds
    from incparse.search.timeline import Forest, Hypothesis, Moment, Timeline
    from incparse.trees.tree import Tree

Json = dict[str, Any]

_FEWEST_CANDIDATES, _MOST_CANDIDATES = 2, 6
_LEAST_CANDIDATE = 0.01  # the probability needed by any candidate after the first two


class Detail(NamedTuple):
    """Optional parts of a script."""

    principles: bool = False  # mark the picks of Minimal Attachment and Late Closure
    every_tree: bool = False  # candidates for all trees, not only for each reading's best
    followed_name: str = "followed"


def script_of(
    timeline: Timeline, thresholds: Thresholds, trail: Trail | None, detail: Detail
) -> Json:
    """The script of a Timeline. If a reading is followed, its tree comes last in each beam."""
    moments, roots = [], [EMPTY]
    for moment, column in zip(timeline.moments, columns(timeline), strict=True):
        moments.append(_moment(moment, roots, column, detail))
        roots = [each.root for each in moment.beam]
    script = {
        "words": timeline.words,
        "moments": moments,
        "breakdown": breakdown(timeline, thresholds),
    }
    if trail:
        parent, before = 0, EMPTY
        for entry, moment, standing in zip(moments, timeline.moments, trail.standings, strict=True):
            forest = forest_json(standing.forest, standing.step, detail, False, before, moment.word)
            parent, before = _add_followed(entry, standing, parent, forest), standing.root
        name = detail.followed_name
        script["followed"] = {
            "name": name.capitalize(),
            "lost": trail.lost,
            "verdict": describe_survival(trail, timeline.words, name),
        }
    return script


def path_code(path: ConnectionPath) -> str:
    """A path as text: its wrap, descent and foot, separated by tabs. An end step has no foot."""
    foot = "" if path.foot == END_TAG else path.foot
    return "\t".join([" ".join(path.wrap), " ".join(path.descent), foot])


def forest_json(
    forest: Forest,
    taken: Step,
    detail: Detail,
    whole: bool = False,
    before: Tree = EMPTY,
    word: str = "",
) -> Json:
    """The candidates, grouped by anchor, most probable first.

    Unless `whole`, it has only the most probable ones, the step that was taken, and those that
    the parsing principles pick for attaching `word` to the tree `before`.
    """
    probabilities = np.exp(forest.log_probabilities)
    order = np.argsort(-probabilities, kind="stable")
    picks = _picks(before, word, taken, forest) if detail.principles else []
    wanted = np.full(len(forest), whole)
    best = order[:_MOST_CANDIDATES]
    wanted[best] |= probabilities[best] >= _LEAST_CANDIDATE
    wanted[order[:_FEWEST_CANDIDATES]] = True
    marked = [forest.index(step) for step in (taken, *picks) if step]
    wanted[[index for index in marked if index is not None]] = True
    masses = np.bincount(forest.depths, probabilities)
    masses = masses / masses.sum()  # a single anchor has exactly 1
    candidates: dict[int, list[Any]] = {}
    for index in order[wanted[order]].tolist():
        code = path_code(forest.universe.paths[forest.paths[index]])
        row = [code, probabilities.item(index)]
        candidates.setdefault(forest.depths.item(index), []).append(row)
    return {
        "size": len(forest),
        "rank": forest.rank(taken),
        "whole": bool(wanted.all()),
        "anchors": [
            {"depth": depth, "probability": masses.item(depth), "candidates": candidates[depth]}
            for depth in sorted(candidates, key=lambda depth: -masses[depth])
        ],
        "picks": [[step.depth, path_code(step.path)] if step else [] for step in picks],
    }


def _picks(before: Tree, word: str, taken: Step, forest: Forest) -> list[Step | None]:
    """The picks of Minimal Attachment and Late Closure, if there is a choice for them to make."""
    found = principles_for(before, word, taken)
    if not found or len(found.attachments) == 1:
        return []
    picks = found.minimal_attachment, found.late_closure
    return [candidate_for(pick, before, forest) for pick in picks]


def _moment(moment: Moment, roots: list[Tree], column: Column, detail: Detail) -> Json:
    """`roots` are the trees of the beam before."""
    beam, word = moment.beam, moment.word
    leading = [band.places[0] for band in column.bands if band.letter != OTHER]
    return {
        "surprisal": moment.surprisal,
        "fallback": moment.fallback,
        "change": column.change,
        "trees": [_tree(each, each.parent) for each in beam],
        "bands": [vars(band) for band in column.bands],
        "forests": {
            place: forest_json(each.forest, each.step, detail, False, roots[each.parent], word)
            for place, each in enumerate(beam)
            if detail.every_tree or place in leading
        },
    }


def _tree(tree: Hypothesis | Standing, parent: int) -> list[Any]:
    return [parent, tree.step.depth, path_code(tree.step.path), tree.probability]


def _add_followed(moment: Json, standing: Standing, parent: int, forest: Json) -> int:
    place = len(moment["trees"])
    moment["trees"].append(_tree(standing, parent))
    moment["forests"][place] = forest
    bands = [band["places"] for band in moment["bands"]]
    holding = (at for best in standing.places[:1] for at, band in enumerate(bands) if best in band)
    moment["followed"] = {
        "place": place,
        "rank": standing.rank,
        "alive": standing.alive,
        "band": next(holding, None),
    }
    return place
