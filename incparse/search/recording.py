"""Run the beam search and write down what it did."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from incparse.grammar.frontiers import Forests
from incparse.grammar.ragged import run_starts
from incparse.grammar.steps import EMPTY, extend
from incparse.grammar.universe import Universe
from incparse.models.constraints import Constraints
from incparse.models.mixing import mixed
from incparse.models.scorer import Attachments, Mixing, Scorer
from incparse.search.beam import Round, rounds, step_of
from incparse.search.expectation import BITS, log_sum
from incparse.search.timeline import Forest, Hypothesis, Moment, Timeline
from incparse.text.tokenized import Sentence


@torch.inference_mode()
def record(
    scorer: Scorer,
    sentences: Sequence[Sentence],
    width: float,
    constraints: Constraints | None = None,
    next_word_entropy: bool = False,
) -> list[Timeline]:
    """One Timeline for each sentence; they are searched together."""
    universe = scorer.universe
    words = [[*sentence.words, ""] for sentence in sentences]
    moments: list[list[Moment]] = [[] for _ in sentences]
    mixing = scorer if isinstance(scorer, Mixing) else None
    pretrained = mixing.language_model.score(sentences) if mixing else []
    for position, latest in enumerate(rounds(scorer, sentences, width, constraints or {})):
        forests = _forests_of_kept(latest, universe)
        for number in np.unique(latest.kept.sentence).tolist():
            word, so_far = words[number][position], moments[number]
            beam = _beam(latest, number, word, so_far[-1] if so_far else None, forests)
            moment = _moment(latest, number, word, beam)
            if next_word_entropy:
                moment = replace(moment, next_word_entropy=_next_word_entropy(latest, number))
            if mixing and word:
                score = pretrained[number].item(position)
                moment = _with_language_model(moment, score, mixing.language_model_weight)
            so_far.append(replace(moment, unknown=bool(word) and not scorer.knows(word)))
    return [
        Timeline(sentence, tuple(each[:-1]), each[-1], universe, width)
        for sentence, each in zip(sentences, moments, strict=True)
    ]


def score_forests(
    universe: Universe, forests: Forests, attachments: Attachments, wanted: np.ndarray
) -> list[Forest]:
    """Every candidate of each forest. One that is not `wanted`, or has none, comes back empty."""
    anchors = np.flatnonzero(wanted[forests.forest])
    anchor, paths = forests.candidates(anchors)
    scores = attachments.anchors[anchors[anchor]] + attachments.paths(anchors)
    depths, owners = forests.depth[anchors[anchor]], forests.forest[anchors[anchor]]
    nothing = Forest(universe, depths[:0].copy(), paths[:0].copy(), scores[:0].copy())
    scored = [nothing] * len(wanted)
    starts = run_starts(owners).tolist()
    for first, last in zip(starts, [*starts[1:], len(owners)], strict=False):
        scored[owners[first]] = Forest(
            universe,
            depths[first:last].astype(np.int16),
            paths[first:last].astype(np.int32),
            scores[first:last].astype(np.float32),
        )
    return scored


def _rows(sentences: np.ndarray, number: int) -> slice:
    return slice(*np.searchsorted(sentences, [number, number + 1]).tolist())


def _forests_of_kept(latest: Round, universe: Universe) -> list[Forest]:
    forests, kept, tags = latest.forests, latest.kept, len(universe.tags)
    owners = np.searchsorted(forests.tree * tags + forests.tag, kept.tree * tags + kept.tag)
    owners[list(latest.fallbacks)] = len(forests.tree)  # an extra forest, which stays empty
    wanted = np.zeros(len(forests.tree) + 1, bool)
    wanted[owners] = True
    scored = score_forests(universe, forests, latest.attachments, wanted)
    return [scored[owner] for owner in owners.tolist()]


def _beam(
    latest: Round, number: int, word: str, previous: Moment | None, forests: list[Forest]
) -> tuple[Hypothesis, ...]:
    kept, universe = latest.kept, latest.before.frontiers.universe
    rows, first_parent = _rows(kept.sentence, number), _rows(latest.before.sentence, number).start
    total = float(log_sum(kept.score[rows]))
    beam = []
    for place in range(rows.start, rows.stop):
        parent, score = kept.tree.item(place) - first_parent, kept.score.item(place)
        step = step_of(universe, kept, latest.fallbacks, place)
        root = extend(previous.beam[parent].root if previous else EMPTY, step, word)
        beam.append(Hypothesis(root, math.exp(score - total), score, parent, step, forests[place]))
    return tuple(beam)


def _moment(latest: Round, number: int, word: str, beam: tuple[Hypothesis, ...]) -> Moment:
    rows = _rows(latest.before.sentence, number)
    before, expectation = latest.before.score[rows], latest.expectation
    kept = latest.kept.score[_rows(latest.kept.sentence, number)]
    tags = expectation.tags[rows].copy()
    words = None if expectation.words is None else expectation.words[rows].copy()
    if beam[0].step.fallback:
        return Moment(word, beam, None, None, 0.0, tags, words)
    after = float(log_sum(before[:, None] + expectation.joint[rows]))
    surprisal = None if words is None else max(0.0, (float(log_sum(before)) - after) * BITS)
    pruned_mass = max(0.0, 1 - math.exp(log_sum(kept) - after))
    return Moment(word, beam, surprisal, surprisal, pruned_mass, tags, words)


def _with_language_model(moment: Moment, log_probability: float, weight: float) -> Moment:
    """Mix a pretrained language model's probability of the word with the parser's."""
    moment = replace(moment, language_model_surprisal=-log_probability * BITS)
    if moment.parser_surprisal is None:
        return moment
    mixture = mixed(log_probability, -moment.parser_surprisal / BITS, weight)
    return replace(moment, surprisal=-float(mixture) * BITS)


def _next_word_entropy(latest: Round, number: int) -> float | None:
    if latest.prediction.next_words is None:
        return None
    trees = np.flatnonzero(latest.before.sentence == number)
    before = latest.before.score[trees]
    belief = np.exp(before[:, None] - log_sum(before) + latest.expectation.tags[trees])
    words = latest.prediction.next_words(trees, belief)
    words = words[words > 0]
    return float(-(words * np.log2(words)).sum())
