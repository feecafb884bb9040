"""Which candidates stay in the beam. Every choice is made within one sentence.

A width of math.inf prunes nothing.
"""

import math

import numpy as np

from incparse.grammar.frontiers import Frontiers
from incparse.grammar.ragged import places_in_runs, run_starts, spread
from incparse.grammar.universe import NONE

SHORTLIST = 2  # tags and anchors are kept for this many times the width
FINALISTS = 5  # and candidates for this many times, before variants are penalised
VARIANT_PENALTY = 3.0  # nats, times log(1 + the number of better variants)
_SENTENCE_GAP = 256.0  # more than any margin, so that one sort key can hold sentence and score
_HASH_FACTORS = np.array([0x5851F42D4C957F2D, 0x14057B7EF767814F, 0x2545F4914F6CDD1D])


def margin(width: float) -> float:
    """How many nats a tree may fall behind the best. So after an easy word the beam is small."""
    return 2 + 3.5 * math.log(width + 0.5)


def shortlist(sentence: np.ndarray, score: np.ndarray, width: float) -> np.ndarray:
    """The tags or anchors worth scoring further, in their given order. `sentence` is sorted."""
    return _best(sentence, score, width, SHORTLIST * width)


def finalists(sentence: np.ndarray, score: np.ndarray, width: float) -> np.ndarray:
    """The candidates among which the survivors are chosen."""
    return _best(sentence, score, width, FINALISTS * width)


def survivors(
    sentence: np.ndarray, score: np.ndarray, frontier_hashes: np.ndarray, width: float
) -> np.ndarray:
    """The next beam, by sentence and then best first.

    Trees with the same frontier are *variants*: they differ only in finished subtrees, so later
    words can hardly change their order. All but the best of them are penalised here, which
    leaves places for trees with other frontiers.
    """
    order = np.lexsort((-score, frontier_hashes, sentence))
    better_variants = np.empty(len(score))
    better_variants[order] = places_in_runs(frontier_hashes[order] + sentence[order])
    kept = _best(sentence, score - VARIANT_PENALTY * np.log1p(better_variants), width, width)
    return kept[np.lexsort((-score[kept], sentence[kept]))]


def frontier_hashes(
    frontiers: Frontiers, tree: np.ndarray, depth: np.ndarray, path: np.ndarray
) -> np.ndarray:
    """A hash of each candidate's frontier: its labels, and the word where each node starts."""
    sites, depths = frontiers.sites, np.arange(frontiers.sites.shape[1])
    nodes = (sites * _HASH_FACTORS[0] + frontiers.starts) * _HASH_FACTORS[1] + depths
    nodes = np.where(sites == NONE, 0, (nodes ^ (nodes >> 29)) * _HASH_FACTORS[2])
    hashes: np.ndarray = nodes.cumsum(axis=1)[tree, depth] + path * _HASH_FACTORS[0]
    return hashes


def _best(sentence: np.ndarray, score: np.ndarray, width: float, count: float) -> np.ndarray:
    """Indices of each sentence's best `count` scores within the margin."""
    if not len(score):
        return np.zeros(0, int)
    starts = run_starts(sentence)
    best = spread(np.maximum.reduceat(score, starts), starts, len(score))
    near = np.flatnonzero(score > best - margin(width))
    if len(near) <= count:
        return near
    behind = best[near] - score[near]  # one key sorts several times faster than two
    order = near[np.argsort(sentence[near] * _SENTENCE_GAP + behind, kind="stable")]
    return np.sort(order[places_in_runs(sentence[order]) < count])
