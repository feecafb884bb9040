"""Follow each gold derivation beside the beam, to find the word where it was lost, and why.

A tree counts as right while it has the gold phrases, as `search.same_phrases` defines them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from incparse.evaluation.causes import Cause, FirstError
from incparse.grammar.steps import steps_from_tree
from incparse.grammar.universe import Universe
from incparse.models.parses import Parse
from incparse.search.beam import Round, step_of
from incparse.search.following import Followed
from incparse.search.same_phrases import agrees

TOLERANCE = 1e-3  # the same tree's log probability can differ this much between batches


class _Loss(NamedTuple):
    cause: Cause
    word: int
    rank: int = 0


class GoldTracker:
    """Knows which trees in the beams are still right. Pass `watch` to the search.

    `followed` has each sentence's gold derivation, with the model's score after every step.
    """

    def __init__(self, universe: Universe, followed: Sequence[Sequence[Followed]]) -> None:
        self.universe, self.followed = universe, followed
        self.right = np.ones(len(followed), bool)  # [trees in all the beams]
        self.losses: dict[int, _Loss] = {}  # by sentence: where its last right tree was lost
        self.final_ranks: dict[int, int] = {}  # by sentence: the best right parse's rank

    def watch(self, latest: Round) -> None:
        kept, position = latest.kept, latest.before.frontiers.position
        right = self.right[kept.tree]
        for place in np.flatnonzero(right).tolist():
            step = step_of(self.universe, kept, latest.fallbacks, place)
            right[place] = agrees(step, self.followed[kept.sentence[place]][position].step)
        for number in np.setdiff1d(latest.before.sentence[self.right], kept.sentence[right]):
            self.losses[int(number)] = self._loss(latest, int(number))
        ended = kept.tag == self.universe.end
        for place in np.flatnonzero(right & ended).tolist():
            number = kept.sentence.item(place)
            self.final_ranks.setdefault(number, place - int(kept.sentence.searchsorted(number)) + 1)
        self.right = right[~ended]

    def _loss(self, latest: Round, number: int) -> _Loss:
        position, forests = latest.before.frontiers.position, latest.forests
        gold = self.followed[number][position]
        if gold.forest.index(gold.step) is None:
            return _Loss(Cause.PATH, position)
        considered = forests.tag[latest.before.sentence[forests.tree] == number]
        if self.universe.label_id(gold.step.path.foot) not in considered:
            return _Loss(Cause.TAG, position)
        scored = latest.scored.take(np.flatnonzero(latest.scored.sentence == number))
        # If the right tree was dropped before its path was scored, use the gold tree's score.
        right_scores = [
            scored.score[place]
            for place in np.flatnonzero(self.right[scored.tree]).tolist()
            if agrees(step_of(self.universe, scored, {}, place), gold.step)
        ]
        score = max([gold.log_probability, *right_scores])
        return _Loss(Cause.PRUNED, position, 1 + int((scored.score > score + TOLERANCE).sum()))

    def first_error(self, number: int, best: Parse) -> FirstError | None:
        """Call this after the search. The result is None if the best parse took no wrong step."""
        gold = self.followed[number]
        taken = steps_from_tree(best.tree, self.universe.grammar)
        wrong = (word for word, step in enumerate(taken) if not agrees(step, gold[word].step))
        diverged = next(wrong, None)
        if diverged is None:
            return None
        loss = self.losses.get(number) or _Loss(Cause.OUTSCORED, diverged, self.final_ranks[number])
        possible = all(each.forest.index(each.step) is not None for each in gold)
        return FirstError(
            *loss,
            diverged=diverged,
            wrong_anchor=taken[diverged].depth != gold[diverged].step.depth,
            search_error=possible and gold[-1].log_probability > best.log_probability + TOLERANCE,
        )
