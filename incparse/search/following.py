"""Score given derivations, whether or not a beam would keep them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from incparse.grammar.frontiers import Moves
from incparse.grammar.steps import END_TAG, Step
from incparse.models.constraints import Constraints
from incparse.models.scorer import Prediction, Scorer
from incparse.progress import report_progress
from incparse.search.beam import Beams, start
from incparse.search.expectation import FALLBACK_COST, Expectation, expect
from incparse.search.recording import score_forests
from incparse.search.timeline import Forest
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Label


class Followed(NamedTuple):
    """One step of a given derivation.

    A tag that the model rules out costs as much as a fallback step, and so does a path outside
    the forest. Until either happens, `log_probability` is what search would give the tree.
    """

    step: Step
    forest: Forest  # of the tree so far and the step's own tag
    tag_considered: bool  # whether the model lets this word have this tag here
    log_probability: float  # of the tree after the step


class Option(NamedTuple):
    """A tag that the next token could take, and its forest."""

    tag: Label
    probability: float  # given the tree and the token
    forest: Forest


@torch.inference_mode()
def follow(
    scorer: Scorer,
    sentences: Sequence[Sentence],
    derivations: Sequence[Sequence[Step]],
    constraints: Constraints | None = None,
) -> list[list[Followed]]:
    """Each derivation is that of a tree over its sentence, or the first steps of one."""
    universe = scorer.universe
    followed: list[list[Followed]] = [[] for _ in sentences]
    beams: Beams | None = start(scorer, sentences)
    while beams is not None:
        position, trees = beams.frontiers.position, np.arange(len(beams.sentence))
        steps = [derivations[number][position] for number in beams.sentence]
        tags = np.array([universe.label_id(step.path.foot) for step in steps])
        known = tags <= universe.end
        prediction, expectation = _expect(beams, constraints or {})
        forests = beams.frontiers.forests(trees, np.where(known, tags, 0))
        scored = score_forests(universe, forests, prediction.attach(forests), known)
        for tree, (step, forest) in enumerate(zip(steps, scored, strict=True)):
            considered = bool(known[tree] and expectation.fit[tree, tags[tree]] > -np.inf)
            joint = expectation.joint[tree, tags[tree]] if known[tree] else -np.inf
            attachment = forest.log_probability(step)
            beams.score[tree] += joint if joint > -np.inf else -FALLBACK_COST
            beams.score[tree] += -FALLBACK_COST if attachment is None else attachment
            score = float(beams.score[tree])
            followed[beams.sentence[tree]].append(Followed(step, forest, considered, score))
        going_on = [position + 1 < len(derivations[number]) for number in beams.sentence]
        beams = _take(beams, steps, trees[going_on]) if any(going_on) else None
    return followed


@torch.inference_mode()
def options(scorer: Scorer, sentence: Sentence, steps: Sequence[Step]) -> list[Option]:
    """Every tag with a forest for the token after `steps`, most probable first.

    Tags that the model rules out come last, with probability 0.
    """
    universe, beams = scorer.universe, start(scorer, [sentence])
    for step in steps:
        beams = _take(beams, [step], np.zeros(1, int))
    prediction, expectation = _expect(beams, {})
    at_end = len(steps) == len(sentence.tokens)
    legal = np.flatnonzero(beams.frontiers.legal_tags()[0])
    tags = np.array([tag for tag in legal if (universe.tags[tag] == END_TAG) == at_end], int)
    forests = beams.frontiers.forests(np.zeros_like(tags), tags)
    scored = score_forests(universe, forests, prediction.attach(forests), np.ones(len(tags), bool))
    weights = np.exp(expectation.joint[0, tags] - expectation.joint[0].max(initial=-1e30))
    found = zip(tags, (weights / (weights.sum() or 1)).tolist(), scored, strict=True)
    return sorted(
        (Option(universe.tags[tag], probability, forest) for tag, probability, forest in found),
        key=lambda option: -option.probability,
    )


def _expect(beams: Beams, constraints: Constraints) -> tuple[Prediction, Expectation]:
    report_progress()
    prediction = beams.states.predict()
    return prediction, expect(prediction, beams.frontiers, beams.sentence, constraints)


def _take(beams: Beams, steps: Sequence[Step], trees: np.ndarray) -> Beams:
    """Tree i takes steps[i]; only `trees` go on."""
    shapes = beams.frontiers.universe.shapes_of([steps[tree].path for tree in trees])
    moves = Moves(trees, np.array([steps[tree].depth for tree in trees]), shapes)
    frontiers, states = beams.frontiers.extend(moves), beams.states.extend(moves)
    return Beams(beams.sentence[trees], beams.score[trees], frontiers, states)
