"""Be the parser: a student takes the steps, and learns how the network ranked each."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from incparse.figures.captions import describe_step, percentage, quoted
from incparse.figures.script import path_code
from incparse.grammar.steps import Step, steps_from_tree, tree_from_steps
from incparse.models.scorer import Scorer
from incparse.search.following import Option, options
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Tree

_MOST_TAGS = 4  # that are offered, besides the intended one
_LEAST_TAG = 1e-3  # the probability that a tag needs to be offered
_USUAL_PATHS, _MOST_PATHS = 4, 40  # for one anchor and tag


class RankedStep(NamedTuple):
    """A step that the student took, and what the network thinks of it."""

    step: Step
    rank: int | None  # among the candidates of every tag; None if the grammar lacks the path
    candidates: int
    probability: float
    favourite: str  # the network's first choice, in words


@dataclass
class Game:
    scorer: Scorer
    sentence: Sentence
    intended: Tree
    moves: list[RankedStep] = field(default_factory=list)

    @property
    def steps(self) -> list[Step]:
        return [move.step for move in self.moves]

    @property
    def finished(self) -> bool:
        return len(self.moves) == len(self.sentence.tokens)

    def tree(self) -> Tree:
        """The student's tree. After the last word, the end step is taken for them."""
        steps = self.steps
        if self.finished and (step := self._intended_step()):
            steps.append(step)
        elif self.finished and (endings := self._options()):
            steps.append(endings[0].forest.candidates(1)[0].step)
        return tree_from_steps(steps, self.sentence.words)

    def offers(self) -> dict[Step, bool]:
        """The steps to choose from, each with whether it is shown without asking for rarer ones.

        They are sorted by tag and then by frequency in the treebank, so the order is no hint.
        """
        if self.finished:
            return {}
        found, tag = self._options(), self.intended.tags()[len(self.moves)]
        likely = [each for each in found[:_MOST_TAGS] if each.probability >= _LEAST_TAG]
        offers: dict[Step, bool] = {}
        for option in sorted(found, key=lambda each: each.tag):
            if option.tag == tag or any(option is each for each in likely):
                offers |= _offers_for_tag(option)
        if step := self._intended_step():
            offers[step] = True
        return offers

    def play(self, depth: object, code: object) -> None:
        """Take the offered step with this depth and path code. Any other is ignored."""
        for step in self.offers():
            if (step.depth, path_code(step.path)) == (depth, code):
                self.moves.append(self._ranked(step))

    def undo(self) -> None:
        del self.moves[-1:]

    def as_json(self) -> dict[str, Any]:
        return {
            "words": self.sentence.words,
            "steps": [[step.depth, path_code(step.path)] for step in self.steps],
            "offers": [
                {"depth": step.depth, "code": path_code(step.path), "usual": usual}
                for step, usual in self.offers().items()
            ],
            "feedback": self._feedback(),
        }

    def _options(self) -> list[Option]:
        return options(self.scorer, self.sentence, self.steps)

    def _intended_step(self) -> Step | None:
        """The next step of the intended tree. None if the student has already left that tree."""
        intended = steps_from_tree(self.intended, self.scorer.universe.grammar)
        return intended[len(self.moves)] if intended[: len(self.moves)] == self.steps else None

    def _ranked(self, step: Step) -> RankedStep:
        found = self._options()
        if not found:
            return RankedStep(step, None, 0, 0.0, "")
        shares = [each.probability * np.exp(each.forest.log_probabilities) for each in found]
        best = max(range(len(found)), key=lambda index: shares[index].max())
        favourite = describe_step(self.tree(), found[best].forest.candidates(1)[0].step)
        rivals = np.concatenate(shares)
        for option, own in zip(found, shares, strict=True):
            if (index := option.forest.index(step)) is not None:
                rank = int((rivals >= own[index]).sum())
                return RankedStep(step, rank, len(rivals), float(own[index]), favourite)
        return RankedStep(step, None, len(rivals), 0.0, favourite)

    def _feedback(self) -> str:
        if not self.moves:
            return ""
        move, word = self.moves[-1], quoted(self.sentence.words[len(self.moves) - 1])
        if move.rank is None:
            return f"The network could not rank your step for {word}: its grammar lacks that path."
        ranked = (
            f"Your step for {word} is the network's number {move.rank:,} of {move.candidates:,}, "
            f"with {percentage(move.probability)}."
        )
        return ranked if move.rank == 1 else f"{ranked} It prefers {move.favourite}."


def _offers_for_tag(option: Option) -> dict[Step, bool]:
    """The commonest paths at each anchor, each with whether it is among the few shown at first."""
    forest, offers = option.forest, {}
    order = np.argsort(-forest.universe.counts[forest.paths], kind="stable")
    for depth in np.unique(forest.depths).tolist():
        for place, index in enumerate(order[forest.depths[order] == depth][:_MOST_PATHS]):
            offers[Step(depth, forest.universe.paths[forest.paths[index]])] = place < _USUAL_PATHS
    return offers
