"""What a user can fix about a sentence before it is parsed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from incparse.trees.tree import Label


@dataclass(frozen=True)
class Constraint:
    """Tokens count from 0. Tags that the model has never seen constrain nothing."""

    tags: Mapping[int, Collection[Label]] = field(default_factory=dict)  # the tags allowed
    phrases: Sequence[tuple[int, int]] = ()  # tokens[start:end] must be a constituent

    def allows(self, position: int, starts: np.ndarray, closed: np.ndarray) -> np.ndarray:
        """Whether the token may join anchors that begin at `starts`.

        `closed` is where the highest phrase that it would close begins.
        """
        allowed = np.ones(len(starts), bool)
        for start, end in self.phrases:
            if start < position < end:
                allowed &= starts >= start
            elif position == end and end - start > 1:
                allowed &= (starts < start) | (closed == start)
        return allowed


Constraints = Mapping[int, Constraint]  # by the place of the sentence in its batch


def given_tags(tags: Sequence[Label]) -> Constraint:
    return Constraint({position: (tag,) for position, tag in enumerate(tags)})
