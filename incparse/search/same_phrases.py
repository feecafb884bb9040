"""Trees that have the phrases of a given tree, and the best score among them.

Such a tree may differ in tags, in where a punctuation mark is attached, and in PRT against ADVP.
Bracket scores ignore all three, so it is as right as the given tree.
"""

from collections.abc import Sequence

import numpy as np
import torch

from incparse.grammar.frontiers import Moves
from incparse.grammar.steps import ConnectionPath, Step
from incparse.models.constraints import Constraints
from incparse.models.scorer import Scorer
from incparse.progress import report_progress
from incparse.search import pruning
from incparse.search.beam import Beams, Candidates, start
from incparse.search.expectation import expect
from incparse.search.widths import WIDE
from incparse.text.tokenized import Sentence
from incparse.trees.labels import SCORED_AS, UNSCORED_PUNCTUATION
from incparse.trees.tree import Label

_TREES_KEPT = 10  # for each sentence, after each word


def agrees(step: Step, wanted: Step) -> bool:
    """Whether the two steps build the same phrases."""
    same_place = step.depth == wanted.depth or _fits_anywhere(wanted)
    return same_place and _new_phrases(step.path) == _new_phrases(wanted.path)


def _fits_anywhere(step: Step) -> bool:
    return step.path.foot in UNSCORED_PUNCTUATION and not step.path.wrap + step.path.descent


def _new_phrases(path: ConnectionPath) -> tuple[tuple[Label, ...], ...]:
    chains = path.wrap, path.descent
    return tuple(tuple(SCORED_AS.get(label, label) for label in chain) for chain in chains)


@torch.inference_mode()
def best_with_phrases(
    scorer: Scorer,
    sentences: Sequence[Sentence],
    derivations: Sequence[Sequence[Step]],
    constraints: Constraints | None = None,
) -> list[float]:
    """For each sentence, the log probability of the best full parse with its derivation's phrases.

    This is a small beam search in which all trees are right. It gives -inf if it finds none.
    """
    universe, best = scorer.universe, np.full(len(sentences), -np.inf)
    phrases = np.array([hash(_new_phrases(path)) for path in universe.paths])
    beams = start(scorer, sentences)
    while True:
        report_progress()
        right = _right_candidates(beams, derivations, phrases, constraints or {})
        ended = right.tag == universe.end
        np.maximum.at(best, right.sentence[ended], right.score[ended])
        right = right.take(np.flatnonzero(~ended))
        if not len(right.tree):
            return list(map(float, best))
        hashes = pruning.frontier_hashes(beams.frontiers, right.tree, right.depth, right.path)
        kept = right.take(pruning.survivors(right.sentence, right.score, hashes, _TREES_KEPT))
        moves = Moves(kept.tree, kept.depth, universe.shapes.take(kept.path))
        beams = Beams(
            kept.sentence, kept.score, beams.frontiers.extend(moves), beams.states.extend(moves)
        )


def _right_candidates(
    beams: Beams,
    derivations: Sequence[Sequence[Step]],
    phrases: np.ndarray,
    constraints: Constraints,
) -> Candidates:
    """Every next step, with any likely tag, that agrees with its sentence's derivation.

    `phrases` has a hash of the new phrases of each path in the universe.
    """
    frontiers, prediction = beams.frontiers, beams.states.predict()
    joint = expect(prediction, frontiers, beams.sentence, constraints).joint
    tree, tag = np.nonzero(joint > -np.inf)
    likely = pruning.shortlist(beams.sentence[tree], beams.score[tree] + joint[tree, tag], WIDE)
    forests = frontiers.forests(tree[likely], tag[likely])
    tree, tag = forests.tree[forests.forest], forests.tag[forests.forest]
    wanted = [derivations[number][frontiers.position] for number in beams.sentence]
    depths = np.array([step.depth for step in wanted])
    anywhere = np.array([_fits_anywhere(step) for step in wanted])
    anchors = np.flatnonzero((forests.depth == depths[tree]) | anywhere[tree])
    if not len(anchors):
        return Candidates(*[anchors] * len(Candidates._fields))

    attachments = prediction.attach(forests)
    place, path = forests.candidates(anchors)
    anchor = anchors[place]
    tree, tag, depth = tree[anchor], tag[anchor], forests.depth[anchor]
    score = beams.score[tree] + joint[tree, tag] + attachments.anchors[anchor]
    score += attachments.paths(anchors)
    wanted_phrases = np.array([hash(_new_phrases(step.path)) for step in wanted])
    right = np.flatnonzero(phrases[path] == wanted_phrases[tree])
    return Candidates(beams.sentence[tree], score, tree, tag, depth, path).take(right)
