"""Be the parser: a student takes the steps, and learns how the network ranked each."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from incparse.classroom.subjects import lacks_subject, subject_may_follow, verbs_without_subject
from incparse.figures.captions import contrast_of_trees, describe_step, percentage, quoted
from incparse.figures.script import path_code
from incparse.grammar.steps import Step, steps_from_tree, tree_from_steps
from incparse.models.scorer import Scorer
from incparse.search.following import Option, options
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Tree

_MOST_TAGS = 4  # that are listed at first, besides the intended one
_LEAST_TAG = 1e-4  # the probability that a tag needs to be listed at first
_PAST_FORMS = {"VBD", "VBN"}  # one form of most verbs, so the two are listed together
_USUAL_PATHS = 4  # that are listed at first, for one anchor and tag


class RankedStep(NamedTuple):
    """A step that the student took, and what the network thinks of it.

    As on every page, a step is ranked within its forest: the candidates for one tree and one tag.
    """

    step: Step
    rank: int | None  # None if the grammar lacks the path
    candidates: int
    probability: float  # within the forest
    favourite: str  # the forest's best candidate, in words
    tag_probability: float
    favourite_tag: str


@dataclass
class Game:
    scorer: Scorer
    sentence: Sentence
    intended: Tree
    moves: list[RankedStep] = field(default_factory=list)
    _latest: tuple[list[Step], list[Option]] | None = None  # saves asking the network again

    @property
    def record(self) -> str:
        """The moves as text for a URL."""
        return ";".join(_move_name(step) for step in self.steps)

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
        """Every step of the grammar, each with whether its path is among the usual ones.

        They are sorted by tag and then by frequency in the treebank, so the order is no hint.
        """
        offers: dict[Step, bool] = {}
        if not self.finished:
            for option in sorted(self._options(), key=lambda each: each.tag):
                offers |= _offers_for_tag(option)
            if step := self._intended_step():
                offers[step] = True
        return offers

    def listed_tags(self) -> list[str]:
        """The tags to list for the next word. The student must ask for any other."""
        if self.finished:
            return []
        position, found = len(self.moves), self._options()
        tags = {each.tag for each in found[:_MOST_TAGS] if each.probability >= _LEAST_TAG}
        tags.add(self.intended.tags()[position])
        if tags & _PAST_FORMS:
            regular = self.sentence.words[position].casefold().endswith("ed")
            tags |= _PAST_FORMS & {each.tag for each in found if regular or each.probability > 0}
        return sorted(tags)

    def play(self, depth: object, code: object) -> None:
        """Take the offered step with this depth and path code. Any other is ignored."""
        for step in self.offers():
            if (step.depth, path_code(step.path)) == (depth, code):
                self.moves.append(self._ranked(step))

    def replay(self, record: str) -> None:
        """Take the moves of a `record`, up to the first that this model's grammar lacks."""
        for name in record.split(";"):
            step = next((step for step in self.offers() if _move_name(step) == name), None)
            if step is None:
                return
            self.moves.append(self._ranked(step))

    def undo(self) -> None:
        del self.moves[-1:]

    def as_json(self) -> dict[str, Any]:
        return {
            "words": self.sentence.words,
            "steps": [[step.depth, path_code(step.path)] for step in self.steps],
            "offers": [
                [step.depth, path_code(step.path), usual] for step, usual in self.offers().items()
            ],
            "tags": self.listed_tags(),
            "warning": (warning := self._warning()),
            "feedback": "" if warning else self._feedback(),
        }

    def result(self, rival: str) -> tuple[bool, str]:
        """Whether a finished game deserves praise, and why. `rival` names the other tree."""
        ours, theirs = self.tree(), self.intended
        if contrast := contrast_of_trees(ours, theirs):
            lines = [f"In your tree, {contrast.first}. In {rival}, {contrast.second}."]
        elif str(ours) == str(theirs):
            lines = [f"You built {rival}."]
        else:
            lines = [f"Your tree means the same as {rival}. Only the boxed details differ."]
        for name, tree in (("your tree", ours), (rival, theirs)):
            for position in verbs_without_subject(tree):
                lines.append(f"In {name}, {quoted(self.sentence.words[position])} has no subject.")
        return not contrast and len(lines) == 1, " ".join(lines)

    def _options(self) -> list[Option]:
        if not self._latest or self._latest[0] != self.steps:
            self._latest = self.steps, options(self.scorer, self.sentence, self.steps)
        return self._latest[1]

    def _intended_step(self) -> Step | None:
        """The next step of the intended tree. None if the student has already left that tree."""
        intended = steps_from_tree(self.intended, self.scorer.universe.grammar)
        return intended[len(self.moves)] if intended[: len(self.moves)] == self.steps else None

    def _ranked(self, step: Step) -> RankedStep:
        found = self._options()
        own = next((each for each in found if each.tag == step.path.foot), None)
        if own is None:
            return RankedStep(step, None, 0, 0.0, "", 0.0, "")
        candidates = dict(own.forest.candidates())
        return RankedStep(
            step,
            rank=own.forest.rank(step),
            candidates=len(candidates),
            probability=candidates.get(step, 0.0),
            favourite=describe_step(self.tree(), next(iter(candidates))),
            tag_probability=own.probability,
            favourite_tag=found[0].tag,
        )

    def _warning(self) -> str:
        """Even the best step of a tree can be bad, so this is said in place of a rank."""
        tree = tree_from_steps(self.steps, self.sentence.words)
        if not lacks_subject(tree):
            return ""
        word = quoted(self.sentence.words[len(self.moves) - 1])
        if subject_may_follow(tree) and not self.finished:
            return f"{word} has no subject yet. In this kind of clause, one must follow the verb."
        return (
            f"{word} has no subject in your tree. If it needs one, undo: the earlier words may "
            "have another reading."
        )

    def _feedback(self) -> str:
        if not self.moves:
            return ""
        move, word = self.moves[-1], quoted(self.sentence.words[len(self.moves) - 1])
        if move.rank is None:
            return f"The network could not rank your step for {word}: its grammar lacks that path."
        tag, lines = move.step.path.foot, []
        first_word = len(self.moves) == 1  # it has a tag, but nothing to attach to
        if not first_word:
            lines.append(
                f"Your step for {word} as {tag} is the network's number {move.rank:,} of "
                f"{move.candidates:,}, with {percentage(move.probability)}."
            )
        if move.rank > 1:
            lines.append(f"It prefers {move.favourite}.")
        if first_word or tag != move.favourite_tag:
            rival = f", and it prefers {move.favourite_tag}" * (tag != move.favourite_tag)
            share = percentage(move.tag_probability)
            lines.append(f"The network's probability for the tag {tag} is {share}{rival}.")
        return " ".join(lines)


def _move_name(step: Step) -> str:
    """As in "1/NP/PP/IN": the anchor's depth, the wrap, the descent and the foot."""
    return "/".join([str(step.depth), *path_code(step.path).split("\t")])


def _offers_for_tag(option: Option) -> dict[Step, bool]:
    """The paths at each anchor, commonest first, each with whether it is among the usual ones."""
    forest, offers = option.forest, {}
    order = np.argsort(-forest.universe.counts[forest.paths], kind="stable")
    for depth in np.unique(forest.depths).tolist():
        for place, index in enumerate(order[forest.depths[order] == depth]):
            offers[Step(depth, forest.universe.paths[forest.paths[index]])] = place < _USUAL_PATHS
    return offers
