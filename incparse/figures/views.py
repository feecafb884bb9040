"""Finding the tree that the player is showing, from the position and place that it sends."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from incparse.figures.script import path_code
from incparse.grammar.steps import Step, tree_from_steps
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.measures.trail import Trail
    from incparse.search.timeline import Forest, Timeline


class View(NamedTuple):
    """One tree of the beam after one word."""

    position: int  # of the word
    place: int  # in the beam
    words: list[str]  # read so far
    steps: list[Step]
    forest: Forest  # of the last step

    @property
    def tree(self) -> Tree:
        return tree_from_steps(self.steps, self.words)

    @property
    def before(self) -> Tree:
        return tree_from_steps(self.steps[:-1], self.words)

    @property
    def word(self) -> str:
        return [*self.words, ""][self.position]


def view_of(request: Mapping[str, Any], timeline: Timeline, trail: Trail | None) -> View | None:
    """The tree that the browser asks about, with the candidate that the user is trying, if any.

    None if there is no such tree, as when the sentence has changed since the request was sent.
    """
    position, place = request.get("position"), request.get("place")
    if not isinstance(position, int) or not isinstance(place, int):
        return None
    if not 0 <= position < len(timeline.moments):
        return None
    size = len(timeline.moments[position].beam)
    if 0 <= place < size:
        taken = [(each.step, each.forest) for each in timeline.lineage(position, place)]
    elif trail and place == size:
        taken = [(each.step, each.forest) for each in trail.standings[: position + 1]]
    else:
        return None
    steps, forest = [step for step, _ in taken], taken[-1][1]
    for step, _ in forest.candidates() if request.get("trial") else ():
        if [step.depth, path_code(step.path)] == request["trial"]:
            steps[-1] = step
    return View(position, place, timeline.words[: position + 1], steps, forest)
