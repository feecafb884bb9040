"""The script: everything that the player shows of one Timeline, as JSON values.

A tree is sent as one step and its parent's place in the beam before, so each node is sent once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from incparse.figures.bands import OTHER, Band, Column, columns
from incparse.figures.captions import describe_word
from incparse.grammar.steps import END_TAG, ConnectionPath, Step
from incparse.measures.breakdown import breakdown
from incparse.measures.principles import principled_steps

if TYPE_CHECKING:
    from incparse.measures.trail import Standing, Trail
    from incparse.models.calibration import Thresholds
    from incparse.search.timeline import Forest, Hypothesis, Moment, Timeline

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
    moments = [
        _moment(moment, column, detail)
        for moment, column in zip(timeline.moments, columns(timeline), strict=True)
    ]
    script = {
        "words": timeline.words,
        "moments": moments,
        "breakdown": breakdown(timeline, thresholds),
    }
    if trail:
        parent = 0
        for moment, standing in zip(moments, trail.standings, strict=True):
            parent = _add_followed(moment, standing, parent, detail)
        name = detail.followed_name
        script["followed"] = {
            "name": name.capitalize(),
            "lost": trail.lost,
            "verdict": verdict(trail, timeline, name),
        }
    return script


def verdict(trail: Trail, timeline: Timeline, name: str) -> str:
    """Say whether the beam keeps the followed reading, or where it loses it."""
    beam, words = f"A beam of {timeline.width}", timeline.words
    if trail.lost is None:
        return f"{beam} keeps the {name} reading to the end."
    loses = f"{beam} loses the {name} reading at {describe_word(words, trail.lost)}"
    if trail.lost == trail.no_tag:
        return f"{loses}: the model never gives that word its tag."
    if trail.lost == trail.no_path:
        return f"{loses}: the grammar has no such connection path."
    return f"{loses}."


def path_code(path: ConnectionPath) -> str:
    """A path as text: its wrap, descent and foot, separated by tabs. An end step has no foot."""
    foot = "" if path.foot == END_TAG else path.foot
    return "\t".join([" ".join(path.wrap), " ".join(path.descent), foot])


def forest_json(forest: Forest, taken: Step, detail: Detail, whole: bool = False) -> Json:
    """The candidates, grouped by anchor, most probable first.

    Unless `whole`, it has only the most probable ones, the step that was taken, and those that
    the parsing principles pick.
    """
    probabilities = np.exp(forest.log_probabilities)
    order = np.argsort(-probabilities, kind="stable")
    picks = list(principled_steps(forest)) if detail.principles and len(forest) else []
    wanted = np.full(len(forest), whole)
    best = order[:_MOST_CANDIDATES]
    wanted[best] |= probabilities[best] >= _LEAST_CANDIDATE
    wanted[order[:_FEWEST_CANDIDATES]] = True
    wanted[[index for step in (taken, *picks) if (index := forest.index(step)) is not None]] = True
    masses = np.bincount(forest.depths, probabilities)
    candidates: dict[int, list[Any]] = {}
    for index in order[wanted[order]].tolist():
        code = path_code(forest.universe.paths[forest.paths[index]])
        row = [code, rounded(probabilities[index])]
        candidates.setdefault(forest.depths.item(index), []).append(row)
    return {
        "size": len(forest),
        "whole": bool(wanted.all()),
        "anchors": [
            {"depth": depth, "probability": rounded(masses[depth]), "candidates": candidates[depth]}
            for depth in sorted(candidates, key=lambda depth: -masses[depth])
        ],
        "picks": [[step.depth, path_code(step.path)] for step in picks],
    }


def rounded(probability: float) -> float:
    return float(f"{probability:.3g}")


def _moment(moment: Moment, column: Column, detail: Detail) -> Json:
    beam = moment.beam
    leading = [band.places[0] for band in column.bands if band.letter != OTHER]
    return {
        "surprisal": None if moment.surprisal is None else round(moment.surprisal, 2),
        "fallback": moment.fallback,
        "change": column.change,
        "trees": [_tree(each, each.parent) for each in beam],
        "bands": [_band(band) for band in column.bands],
        "forests": {
            place: forest_json(beam[place].forest, beam[place].step, detail)
            for place in (range(len(beam)) if detail.every_tree else leading)
        },
    }


def _tree(tree: Hypothesis | Standing, parent: int) -> list[Any]:
    return [parent, tree.step.depth, path_code(tree.step.path), rounded(tree.probability)]


def _band(band: Band) -> Json:
    inflows = {letter: rounded(share) for letter, share in band.inflows.items()}
    return vars(band) | {"probability": rounded(band.probability), "inflows": inflows}


def _add_followed(moment: Json, standing: Standing, parent: int, detail: Detail) -> int:
    place = len(moment["trees"])
    moment["trees"].append(_tree(standing, parent))
    moment["forests"][place] = forest_json(standing.forest, standing.step, detail)
    moment["followed"] = {"place": place, "rank": standing.rank, "alive": standing.alive}
    return place
