"""The coarse pass: inside and outside probabilities, which tell the fine pass where to look."""

from typing import NamedTuple

import numpy as np

from incparse.models.pcfg.choices import EDGE, LEFT, RIGHT, ROOT
from incparse.models.pcfg.coarse import CoarseGrammar
from incparse.models.pcfg.compiled import compiled, workspace


class Outside(NamedTuple):
    """What the coarse pass found for each cell, that is, for each span of words.

    Outside probabilities are divided by the sentence's probability. In pruned cells they are unset.
    """

    mass: np.ndarray  # the probability that these words make a phrase or a part-built one
    state: np.ndarray  # [cell, state]: outside
    under: np.ndarray  # [cell, label, parent]: outside
    parents: np.ndarray  # [cell, phrase, parent]: the best posterior here or in an enclosing cell


class _Inside(NamedTuple):
    label: np.ndarray  # [cell, label]
    ready: np.ndarray  # [cell, state]: a part-built phrase that lacks only the state's `last`
    filler: np.ndarray  # [cell, state]: a finished `last`


def coarse_outside(
    grammar: CoarseGrammar, tag_scores: np.ndarray, threshold: float
) -> Outside | None:
    """`tag_scores` is [word, label], from the lexicon. None if the words have no tree.

    The result is valid until this thread's next call.
    """
    length, (phrases, labels), states = len(tag_scores), grammar.head.shape, len(grammar.label)
    cells = length * (length + 1) // 2
    inside = _Inside(np.zeros((cells, labels)), *workspace("inside", 2, cells, states))
    for_states, for_labels = np.empty((2, states)), np.empty((2, labels))
    _fill_inside(grammar, tag_scores, inside, for_states[0], for_labels[0])
    total = float(inside.label[cell_of(0, length)] @ grammar.head[ROOT])
    if not 0 < total < np.inf:
        return None
    outside = Outside(
        np.zeros(cells),
        workspace("outside", cells, states),
        workspace("under", cells, labels, phrases),
        workspace("parents", cells, phrases, phrases),
    )
    _fill_outside(grammar, inside, outside, length, total, threshold, for_states, for_labels)
    return outside


@compiled
def cell_of(start: int, end: int) -> int:
    """The number of the cell for words[start:end]."""
    return end * (end - 1) // 2 + start


@compiled
def _fill_inside(
    grammar: CoarseGrammar,
    tag_scores: np.ndarray,
    inside: _Inside,
    states: np.ndarray,
    built: np.ndarray,
) -> None:
    for end in range(1, len(tag_scores) + 1):
        for start in range(end - 1, -1, -1):
            states[:] = 0.0
            for label in range(len(built)):
                built[label] = tag_scores[start, label] if end - start == 1 else 0.0
            for split in range(start + 1, end):
                left, right = cell_of(start, split), cell_of(split, end)
                on_right, on_left = grammar.bounds[RIGHT], grammar.bounds[LEFT]
                _add(states, inside.ready[left], inside.filler[right], on_right, end - split)
                _add(states, inside.ready[right], inside.filler[left], on_left, split - start)
            _finish_phrases(grammar, states, built, inside.label[cell_of(start, end)])
            _begin_phrases(grammar, states, inside, cell_of(start, end))


@compiled
def _add(
    sums: np.ndarray, one: np.ndarray, other: np.ndarray, bounds: np.ndarray, sibling_words: int
) -> None:
    """Add one * other to the sums, over one side's states. A longer sibling cannot be a tag."""
    for state in range(np.uint64(bounds[0]), np.uint64(bounds[2 if sibling_words == 1 else 1])):
        sums[state] += one[state] * other[state]


@compiled
def _finish_phrases(
    grammar: CoarseGrammar, states: np.ndarray, built: np.ndarray, labels: np.ndarray
) -> None:
    for state in range(len(states)):
        if states[state] > 0:
            ended = states[state] * grammar.sibling[state, EDGE]
            if state < grammar.bounds[LEFT, 0]:
                states[grammar.turn[state]] += ended
            else:
                built[grammar.label[state]] += ended
    for below in range(len(built)):
        if built[below] > 0:
            for label in range(len(built)):
                labels[label] += grammar.chains[label, below] * built[below]


@compiled
def _begin_phrases(grammar: CoarseGrammar, states: np.ndarray, inside: _Inside, cell: int) -> None:
    labels, ready, filler = inside.label[cell], inside.ready[cell], inside.filler[cell]
    for child in range(len(labels)):
        for phrase in range(len(grammar.frame) if labels[child] > 0 else 0):
            if grammar.frame[phrase, child] >= 0:
                state = grammar.state[RIGHT, grammar.frame[phrase, child], EDGE]
                begun = grammar.head[phrase, child] * labels[child]
                states[state] += begun
                states[grammar.turn[state]] += begun * grammar.sibling[state, EDGE]
    ready[:] = 0.0
    for state in range(len(states)):
        filler[state] = labels[grammar.last[state]]
        so_far = states[state]
        if so_far > 0:
            for move in range(np.uint64(grammar.moves[state]), np.uint64(grammar.moves[state + 1])):
                ready[grammar.move_target[move]] += so_far * grammar.move_probability[move]


@compiled
def _fill_outside(
    grammar: CoarseGrammar,
    inside: _Inside,
    outside: Outside,
    length: int,
    total: float,
    threshold: float,
    for_states: np.ndarray,
    for_labels: np.ndarray,
) -> None:
    as_ready, as_filler = for_states[0], for_states[1]
    on_right, on_left = grammar.bounds[RIGHT], grammar.bounds[LEFT]
    for end in range(length, 0, -1):
        for start in range(end):
            cell, whole = cell_of(start, end), end - start == length
            for_states[:] = 0.0
            for later in range(end + 1, length + 1):
                if outside.mass[cell_of(start, later)] > threshold:
                    above, beside = outside.state[cell_of(start, later)], cell_of(end, later)
                    _add(as_ready, above, inside.filler[beside], on_right, later - end)
                    _add(as_filler, above, inside.ready[beside], on_left, end - start)
            for earlier in range(start):
                if outside.mass[cell_of(earlier, end)] > threshold:
                    above, beside = outside.state[cell_of(earlier, end)], cell_of(earlier, start)
                    _add(as_ready, above, inside.filler[beside], on_left, start - earlier)
                    _add(as_filler, above, inside.ready[beside], on_right, end - start)
            mass = 1.0 if whole else 0.0
            for state in range(len(as_ready)):
                mass += as_ready[state] * inside.ready[cell, state]
                mass += as_filler[state] * inside.filler[cell, state]
            outside.mass[cell] = mass
            if mass > threshold:
                under = outside.under[cell]
                under[:] = 0.0
                for label in range(len(under) if whole else 0):
                    under[label, ROOT] = grammar.head[ROOT, label] / total
                _outside_in_cell(grammar, for_states, for_labels, outside.state[cell], under)
            _record_parent_posteriors(inside, outside, start, end, length, mass > threshold)


@compiled
def _outside_in_cell(
    grammar: CoarseGrammar,
    for_states: np.ndarray,
    for_labels: np.ndarray,
    states: np.ndarray,
    under: np.ndarray,
) -> None:
    """The steps of `_begin_phrases` and `_finish_phrases`, backwards."""
    as_ready, as_filler, topmost, built = for_states[0], for_states[1], for_labels[0], for_labels[1]
    for state in range(len(states)):
        under[grammar.last[state], grammar.label[state]] += as_filler[state]
        continuing = 0.0
        for move in range(np.uint64(grammar.moves[state]), np.uint64(grammar.moves[state + 1])):
            continuing += grammar.move_probability[move] * as_ready[grammar.move_target[move]]
        states[state] = continuing
    for_labels[:] = 0.0
    for child in range(1, len(under)):
        for phrase in range(len(grammar.frame)):
            topmost[child] += under[child, phrase]
            if grammar.frame[phrase, child] >= 0:
                state = grammar.state[RIGHT, grammar.frame[phrase, child], EDGE]
                turned = grammar.sibling[state, EDGE] * states[grammar.turn[state]]
                topmost[child] += grammar.head[phrase, child] * (states[state] + turned)
        for below in range(len(grammar.frame)):
            built[below] += topmost[child] * grammar.chains[child, below]
    for state in range(len(states) - 1, -1, -1):
        on_right = state < grammar.bounds[LEFT, 0]
        ended = states[grammar.turn[state]] if on_right else built[grammar.label[state]]
        states[state] += grammar.sibling[state, EDGE] * ended
    for phrase in range(len(grammar.frame)):
        for child in range(len(under)):
            if grammar.frame[phrase, child] >= 0:
                state = grammar.state[RIGHT, grammar.frame[phrase, child], EDGE]
                under[child, phrase] += grammar.head[phrase, child] * states[state]


@compiled
def _record_parent_posteriors(
    inside: _Inside, outside: Outside, start: int, end: int, length: int, kept: bool
) -> None:
    cell = cell_of(start, end)
    parents = outside.parents[cell]
    parents[:] = 0.0
    to_left = outside.parents[cell_of(max(start - 1, 0), end)]
    to_right = outside.parents[cell_of(start, min(end + 1, length))]
    for phrase in range(len(parents)):
        for parent in range(len(parents)):
            here = inside.label[cell, phrase] * outside.under[cell, phrase, parent] if kept else 0.0
            parents[phrase, parent] = max(here, to_left[phrase, parent], to_right[phrase, parent])
