"""The one beam search: `start`, then `advance` by a token until every sentence has ended."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from incparse.batching import batches_by_length
from incparse.grammar.frontiers import Forests, Frontiers, Moves
from incparse.grammar.steps import ConnectionPath, Step, tree_from_steps
from incparse.grammar.universe import NONE, Shapes, Universe, is_wrap_only, label_of
from incparse.models.constraints import Constraints
from incparse.models.parses import Parse
from incparse.models.scorer import Attachments, Prediction, Scorer, States
from incparse.progress import report_progress
from incparse.search import pruning
from incparse.search.expectation import FALLBACK_COST, Expectation, expect
from incparse.search.same_phrases import SamePhrases
from incparse.text.tokenized import Sentence
from incparse.trees.labels import UNKNOWN_PHRASE

_BATCH_TOKENS = 16_000
_BATCH_SENTENCES = 100  # larger batches fragment the heap, as their arrays vary in size
BATCH_TREES = 1_000  # over all the beams of a batch; more would not fit the processor's cache


class Beams(NamedTuple):
    """The trees alive in a batch of sentences: by sentence, then best first."""

    sentence: np.ndarray
    score: np.ndarray  # log probability
    frontiers: Frontiers
    states: States


class Candidates(NamedTuple):
    """Trees that extend those of a beam by one step."""

    sentence: np.ndarray
    score: np.ndarray
    tree: np.ndarray  # the parent's place in the beams
    tag: np.ndarray
    depth: np.ndarray
    path: np.ndarray  # its number in the universe, or NONE for a fallback step

    def take(self, rows: np.ndarray) -> Candidates:
        return Candidates(*(column[rows] for column in self))


class Round(NamedTuple):
    """Everything that one token did to the beams."""

    before: Beams
    prediction: Prediction
    expectation: Expectation
    forests: Forests  # of the (tree, tag) pairs that were considered
    attachments: Attachments
    scored: Candidates
    kept: Candidates  # by sentence, then best first
    fallbacks: dict[int, Step]  # by place in `kept`
    after: Beams | None  # the kept trees whose sentence goes on


def search_batches(lengths: Sequence[int], width: float) -> list[list[int]]:
    """Which sentences to search together, given their numbers of tokens."""
    return batches_by_length(lengths, _BATCH_TOKENS, min(_BATCH_SENTENCES, BATCH_TREES / width))


@torch.inference_mode()
def start(scorer: Scorer, sentences: Sequence[Sentence]) -> Beams:
    count = len(sentences)
    frontiers = Frontiers.empty(scorer.universe, count)
    return Beams(np.arange(count), np.zeros(count), frontiers, scorer.start(sentences))


@torch.inference_mode()
def advance(beams: Beams, width: float, constraints: Constraints) -> Round:
    """Read one token of each sentence, or its end, pruning after tags, anchors and paths."""
    report_progress()
    frontiers = beams.frontiers
    prediction = beams.states.predict()
    expectation = expect(prediction, frontiers, beams.sentence, constraints)

    pair_scores = beams.score[:, None] + expectation.joint
    tree, tag = np.nonzero(pair_scores > -np.inf)
    chosen = pruning.shortlist(beams.sentence[tree], pair_scores[tree, tag], width)
    forests = frontiers.forests(tree[chosen], tag[chosen])
    attachments = prediction.attach(forests)

    tree, tag = forests.tree[forests.forest], forests.tag[forests.forest]
    score = pair_scores[tree, tag] + attachments.anchors
    anchors = Candidates(beams.sentence[tree], score, tree, tag, forests.depth, forests.first)
    last_path = forests.first + forests.size - 1  # if any path at an anchor wraps, its last does
    _forbid(anchors._replace(path=last_path), frontiers, constraints, paths_known=False)
    chosen = pruning.shortlist(anchors.sentence, anchors.score, width)

    anchor, path = forests.candidates(chosen)
    score = score[chosen[anchor]] + attachments.paths(chosen)
    if any(each.phrases or isinstance(each, SamePhrases) for each in constraints.values()):
        every = anchors.take(chosen[anchor])._replace(score=score, path=path)
        _forbid(every, frontiers, constraints, paths_known=True)
    near = pruning.finalists(anchors.sentence[chosen[anchor]], score, width)
    scored = anchors.take(chosen[anchor[near]])._replace(score=score[near], path=path[near])
    hashes = pruning.frontier_hashes(frontiers, scored.tree, scored.depth, scored.path)
    kept = scored.take(pruning.survivors(scored.sentence, scored.score, hashes, width))

    kept, fallbacks = _with_fallbacks(kept, beams, expectation)
    after = _grow(beams, kept, fallbacks)
    return Round(
        beams, prediction, expectation, forests, attachments, scored, kept, fallbacks, after
    )


def rounds(
    scorer: Scorer, sentences: Sequence[Sentence], width: float, constraints: Constraints
) -> Iterator[Round]:
    beams: Beams | None = start(scorer, sentences)
    while beams is not None:
        latest = advance(beams, width, constraints)
        yield latest
        beams = latest.after


def best_parses(
    scorer: Scorer,
    sentences: Sequence[Sentence],
    width: float,
    count: int = 1,
    constraints: Constraints | None = None,
    watch: Callable[[Round], None] = lambda latest: None,
) -> list[list[Parse]]:
    """Up to `count` parses of each sentence, best first, without recording a Timeline."""
    universe = scorer.universe
    history: list[tuple[np.ndarray, Candidates, dict[int, Step]]] = []
    parses: list[list[Parse]] = [[] for _ in sentences]
    alive = np.arange(len(sentences))  # the places in the last `kept` of the trees in the beams
    for latest in rounds(scorer, sentences, width, constraints or {}):
        watch(latest)
        kept = latest.kept
        history.append((alive[kept.tree], kept, latest.fallbacks))
        alive = np.flatnonzero(kept.tag != universe.end)
        for place in np.flatnonzero(kept.tag == universe.end).tolist():
            sentence = kept.sentence[place]
            if len(parses[sentence]) < count:
                steps, ancestor = [], place
                for parents, candidates, fallbacks in reversed(history):
                    steps.append(step_of(universe, candidates, fallbacks, ancestor))
                    ancestor = parents.item(ancestor)
                tree = tree_from_steps(reversed(steps), sentences[sentence].words)
                fallback = any(step.fallback for step in steps)
                parses[sentence].append(Parse(tree, kept.score.item(place), fallback))
    return parses


def step_of(universe: Universe, kept: Candidates, fallbacks: dict[int, Step], place: int) -> Step:
    return fallbacks.get(place) or Step(
        kept.depth.item(place), universe.paths[kept.path.item(place)]
    )


def _forbid(
    candidates: Candidates, frontiers: Frontiers, constraints: Constraints, paths_known: bool
) -> None:
    """Give -inf to the candidates that would break a constraint. An end step breaks no phrase."""
    universe = frontiers.universe
    for sentence, constraint in constraints.items():
        if isinstance(constraint, SamePhrases) and sentence in candidates.sentence:
            own = slice(*candidates.sentence.searchsorted([sentence, sentence + 1]))
            allowed = constraint.allows_depths(frontiers.position, candidates.depth[own])
            if paths_known:
                allowed &= constraint.allows_paths(
                    frontiers.position, candidates.path[own], universe
                )
            candidates.score[own][~allowed] = -np.inf
        elif constraint.phrases:
            rows = np.flatnonzero(
                (candidates.sentence == sentence) & (candidates.tag != universe.end)
            )
            tree, depth = candidates.tree[rows], candidates.depth[rows]
            starts = np.pad(frontiers.starts, [(0, 0), (0, 1)], constant_values=NONE)
            wraps = universe.shapes.wrap[candidates.path[rows], 0] != NONE
            closed = starts[tree, np.where(wraps, depth, depth + 1)]
            allowed = constraint.allows(frontiers.position, starts[tree, depth], closed)
            candidates.score[rows[~allowed]] = -np.inf


def _with_fallbacks(
    kept: Candidates, beams: Beams, expectation: Expectation
) -> tuple[Candidates, dict[int, Step]]:
    """Where a sentence has no candidate at all, each of its trees takes a fallback step."""
    tree = np.flatnonzero(~np.isin(beams.sentence, kept.sentence))
    if not len(tree):
        return kept, {}
    tag = expectation.fit[tree].argmax(axis=1)
    steps = [_fallback_step(beams.frontiers, *pair) for pair in np.stack([tree, tag], 1).tolist()]
    depth = np.array([step.depth for step in steps])
    score = beams.score[tree] - FALLBACK_COST
    rescued = Candidates(beams.sentence[tree], score, tree, tag, depth, np.full(len(tree), NONE))
    joined = Candidates(*map(np.concatenate, zip(kept, rescued, strict=True)))
    joined = joined.take(np.argsort(joined.sentence, kind="stable"))
    return joined, dict(zip(np.flatnonzero(joined.path == NONE).tolist(), steps, strict=True))


def _fallback_step(frontiers: Frontiers, tree: int, tag: int) -> Step:
    """Hang the tag from the lowest phrase that can take a child, so as to close few phrases."""
    universe, sites = frontiers.universe, frontiers.sites[tree]
    hosts = np.flatnonzero((sites != NONE) & ~is_wrap_only(sites))
    ends = tag == universe.end
    depth = int(hosts[-1]) if len(hosts) and not ends else 0
    wrap = () if len(hosts) else (UNKNOWN_PHRASE,)
    anchor = universe.labels[label_of(sites[depth])]
    return Step(depth, ConnectionPath(anchor, depth == 0, wrap, (), universe.tags[tag]), True)


def _grow(beams: Beams, kept: Candidates, fallbacks: dict[int, Step]) -> Beams | None:
    universe = beams.frontiers.universe
    going_on = np.flatnonzero(kept.tag != universe.end)
    if not len(going_on):
        return None
    shapes: Shapes = universe.shapes.take(kept.path)
    if fallbacks:
        steps = [step_of(universe, kept, fallbacks, place) for place in range(len(kept.path))]
        shapes = universe.shapes_of([step.path for step in steps])
    moves = Moves(kept.tree, kept.depth, shapes).take(going_on)
    return Beams(
        kept.sentence[going_on],
        kept.score[going_on],
        beams.frontiers.extend(moves),
        beams.states.extend(moves),
    )
