"""The candidates that Frazier's two parsing principles would pick from a forest.

A treebank's grammar has many rare, odd paths, such as a preposition directly under a VP, and the
principles would often pick those. So they choose only among each anchor's commonest path, and
leave out anchors where even that path is rare. The network's scores are not used.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from incparse.grammar.steps import Step

if TYPE_CHECKING:
    from incparse.search.timeline import Forest

_RARE = 0.02  # a path is rare below this fraction of the count of the forest's commonest path


class Principles(NamedTuple):
    minimal_attachment: Step  # the fewest new nodes; ties go to the lower anchor
    late_closure: Step  # the lowest anchor


def principled_steps(forest: Forest) -> Principles:
    """The step that each principle picks. The forest must not be empty."""
    counts = forest.universe.counts[forest.paths]
    commonest: dict[int, Step] = {}
    for index in np.argsort(-counts, kind="stable").tolist():
        if counts[index] < _RARE * counts.max():
            break
        depth = forest.depths.item(index)
        commonest.setdefault(depth, Step(depth, forest.universe.paths[forest.paths[index]]))
    minimal = min(
        commonest.values(),
        key=lambda step: (len(step.path.wrap) + len(step.path.descent), -step.depth),
    )
    return Principles(minimal, commonest[max(commonest)])
