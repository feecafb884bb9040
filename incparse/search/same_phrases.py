"""Trees that have the phrases of a given tree.

Such a tree may differ in tags, in where a punctuation mark is attached, and in PRT against ADVP.
Bracket scores ignore all three, so it is as right as the given tree.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from incparse.grammar.steps import ConnectionPath, Step
from incparse.grammar.universe import Universe
from incparse.models.constraints import Constraint
from incparse.trees.labels import SCORED_AS, UNSCORED_PUNCTUATION
from incparse.trees.tree import Label


def agrees(step: Step, wanted: Step) -> bool:
    """Whether the two steps build the same phrases."""
    same_place = step.depth == wanted.depth or _fits_anywhere(wanted)
    return same_place and _new_phrases(step.path) == _new_phrases(wanted.path)


def _fits_anywhere(step: Step) -> bool:
    return step.path.foot in UNSCORED_PUNCTUATION and not step.path.wrap + step.path.descent


def _new_phrases(path: ConnectionPath) -> tuple[tuple[Label, ...], ...]:
    chains = path.wrap, path.descent
    return tuple(tuple(SCORED_AS.get(label, label) for label in chain) for chain in chains)


class SamePhrases(Constraint):
    """Restricts the beam search to steps that agree with a derivation.

    If the model can build no such tree, the search ends with a parse that has a fallback step.
    """

    def __init__(self, derivation: Sequence[Step], tags: Sequence[Label] = ()) -> None:
        super().__init__(tags)
        self.derivation = derivation

    def allows_depths(self, position: int, depths: np.ndarray) -> np.ndarray:
        wanted = self.derivation[position]
        return np.asarray((depths == wanted.depth) | _fits_anywhere(wanted))

    def allows_paths(self, position: int, paths: np.ndarray, universe: Universe) -> np.ndarray:
        wanted = hash(_new_phrases(self.derivation[position].path))
        return np.asarray(_phrase_hashes(universe)[paths] == wanted)


@lru_cache(maxsize=4)
def _phrase_hashes(universe: Universe) -> np.ndarray:
    return np.array([hash(_new_phrases(path)) for path in universe.paths])
