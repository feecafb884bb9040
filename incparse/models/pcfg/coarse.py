"""The coarse grammar, which has no head words, head tags or parents.

It builds phrases as the fine pass does, from the head child to the right and then to the left.
A *state* is a side, a frame and the last sibling; a *frame* is a label with its head child, or
with any of its rarer head children.
"""

from typing import NamedTuple

import numpy as np

from incparse.models.pcfg.choices import EDGE, LEFT, ROOT, Symbols
from incparse.models.pcfg.smoothing import Tallies

_OWN_FRAME = 2e-3  # the share of all phrases at which a head child gets a frame to itself
_NOISE = 1.5e-6  # siblings with a smaller share of all phrases are dropped


class CoarseGrammar(NamedTuple):
    frame: np.ndarray  # [phrase, head child]; -1 if never seen
    state: np.ndarray  # [side, frame, last]; -1 if never seen
    head: np.ndarray  # [phrase, child]: p(head child); for ROOT, p(top label)
    sibling: np.ndarray  # [state, child]: p(next sibling), where EDGE ends the side
    head_tag: np.ndarray  # [label, tag]: p(head's tag)
    chains: np.ndarray  # [label, label below]: the sum over unary chains, the empty one included
    # By state. States are sorted by side, and within a side those after a phrase come first.
    label: np.ndarray
    last: np.ndarray
    turn: np.ndarray  # the state that begins its frame's left side
    bounds: np.ndarray  # [side]: the first state, the first not after a phrase, and the end
    moves: np.ndarray  # state s has the moves from moves[s] to moves[s + 1]
    move_target: np.ndarray
    move_probability: np.ndarray


def coarse_grammar(tallies: Tallies, symbols: Symbols) -> CoarseGrammar:
    phrases, labels = symbols.first_tag, len(symbols.labels)
    heads, siblings = tallies["head_child"], tallies["sibling"]
    side, label, head_child, last, child = map(
        siblings.field, ("side", "label", "head_child", "last", "child")
    )
    head = _counts((phrases, labels), heads.counts, heads.field("label"), heads.field("child"))
    frame, frame_label = _frames(head)
    inner = label != ROOT
    where = (side[inner], frame[label[inner], head_child[inner]], last[inner], child[inner])
    seen = _counts((2, len(frame_label), labels, labels), siblings.counts[inner], *where)
    seen[..., 1:] *= seen[..., 1:] > _NOISE * head.sum()
    head[ROOT] = _counts((labels,), siblings.counts[~inner], child[~inner])

    reached = np.asarray(seen.any(axis=2))
    reached[..., EDGE] = True
    sides, frames, lasts = np.nonzero(reached)
    groups = 2 * sides + ((lasts == EDGE) | (lasts >= phrases))
    order = np.argsort(groups, kind="stable")
    sides, frames, lasts = sides[order], frames[order], lasts[order]
    state = np.full(reached.shape, -1)
    state[sides, frames, lasts] = np.arange(len(sides))
    sibling, head = _shares(seen[sides, frames, lasts]), _shares(head)
    sources, children = np.nonzero(sibling * (np.arange(labels) != EDGE))

    alone = np.r_[sibling[state[:, :, EDGE], EDGE].prod(axis=0), 0]  # by frame, and 0 for -1
    unary = np.zeros((labels, labels))
    unary[:phrases] = head * alone[frame]
    chains = np.linalg.inv(np.eye(labels) - unary)
    head_tag = _counts((labels, labels), heads.counts, heads.field("label"), heads.field("tag"))
    head_tag = _shares(head_tag + 0.1)
    head_tag[phrases:] = 1
    edges = np.searchsorted(np.sort(groups), np.arange(5))
    return CoarseGrammar(
        frame,
        state,
        head,
        sibling,
        head_tag,
        np.where(chains > 1e-14, chains, 0.0),
        label=frame_label[frames],
        last=lasts,
        turn=state[LEFT, frames, EDGE],
        bounds=np.array([edges[:3], edges[2:]]),
        moves=np.searchsorted(sources, np.arange(len(sides) + 1)),
        move_target=state[sides[sources], frames[sources], children].astype(np.uint32),
        move_probability=sibling[sources, children],
    )


def _counts(shape: tuple[int, ...], counts: np.ndarray, *places: np.ndarray) -> np.ndarray:
    flat = np.bincount(np.ravel_multi_index(places, shape), counts, int(np.prod(shape)))
    return flat.astype(float).reshape(shape)


def _shares(counts: np.ndarray) -> np.ndarray:
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-9))


def _frames(head_counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frame of each phrase and head child, and each frame's label."""
    phrases, children = np.nonzero(head_counts)
    own = head_counts[phrases, children] >= _OWN_FRAME * head_counts.sum()
    width = head_counts.shape[1]
    keys, numbers = np.unique(phrases * width + children * own, return_inverse=True)
    frame = np.full(head_counts.shape, -1)
    frame[phrases, children] = numbers
    return frame, keys // width
