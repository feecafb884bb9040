"""The probability of a choice, from counts that are backed off and interpolated.

A distribution is a list of contexts, the most general first. Each context's relative frequency is
mixed with the estimate so far. It gets more weight if the context was seen often and had few
distinct outcomes (Witten-Bell smoothing).
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from incparse.models.pcfg.choices import EDGE, HEAD, Choice
from incparse.models.pcfg.compiled import compiled, integer


class Distribution(NamedTuple):
    outcome: str
    # Each context's fields, and its back-off weight: for each distinct outcome of the context, the
    # estimate so far counts as that many observations. They were chosen for F1 on MASC's dev split.
    contexts: Mapping[str, float]

    @property
    def columns(self) -> list[int]:
        used = " ".join([self.outcome, *self.contexts]).split()
        return [column for column, name in enumerate(Choice._fields) if name in used]


DISTRIBUTIONS = {
    "head_child": Distribution(
        "child", {"label": 4, "label tag": 4, "label tag parent": 8, "label tag parent word": 12}
    ),
    "sibling": Distribution(
        "child",
        {
            "side label last": 4,
            "side label last head_child tag": 4,
            "side label last head_child tag before_last parent": 12,
            "side label last head_child tag word": 30,
            "side label last head_child tag word before_last parent": 40,
        },
    ),
    "tag": Distribution(
        "child_tag",
        {
            "child": 4,
            "child side label": 4,
            "child side label tag last parent": 30,
            "child side label tag last word": 20,
        },
    ),
    "word": Distribution(
        "child_word",
        {
            "child_tag": 4,
            "child_tag child side label": 12,
            "child_tag child side label tag parent": 40,
            "child_tag child side label word": 20,
        },
    ),
}
_HEAD_CHILD, _SIBLING, _TAG, _WORD = map(integer, range(4))
_FIRST, _SECOND = map(integer, range(2))
_ANY_LABEL, _ANY_WORD = 1e-2, 1e-5  # the estimates with no context at all
_SLOT = np.dtype([("key", np.int64), ("count", np.float32), ("outcomes", np.float32)])
_FIELDS = len(Choice._fields)


class Tally(NamedTuple):
    """One distribution's distinct choices, sorted. Fields that it ignores are zero."""

    choices: np.ndarray
    counts: np.ndarray

    def field(self, name: str) -> np.ndarray:
        return self.choices[:, Choice._fields.index(name)]


Tallies = Mapping[str, Tally]


class HashTable(NamedTuple):
    """The count of every context, and of every outcome in it, under a 64-bit hash."""

    slots: np.ndarray
    contexts: np.ndarray  # [distribution, level]: a bit for each field; 0 after the last level
    backoff_weights: np.ndarray
    first_tag: int


def tallies_from_choices(choices: np.ndarray, first_tag: int, weight: int = 1) -> Tallies:
    side, child = (choices[:, Choice._fields.index(name)] for name in ("side", "child"))
    dependent = (side != HEAD) & (child != EDGE)
    concerned = (side == HEAD, side != HEAD, dependent & (child < first_tag), dependent)
    return {
        name: _distinct(name, choices[rows], np.full(rows.sum(), weight))
        for name, rows in zip(DISTRIBUTIONS, concerned, strict=True)
    }


def summed(parts: Sequence[Tallies]) -> Tallies:
    return {
        name: _distinct(name, *map(np.concatenate, zip(*(p[name] for p in parts), strict=True)))
        for name in DISTRIBUTIONS
    }


def _distinct(name: str, choices: np.ndarray, counts: np.ndarray) -> Tally:
    columns = DISTRIBUTIONS[name].columns
    used = choices[:, columns]
    order = np.lexsort(used.T[::-1])
    used = used[order]
    starts = np.flatnonzero(np.r_[True, (used[1:] != used[:-1]).any(axis=1)][: len(used)])
    distinct = np.zeros((len(starts), _FIELDS), np.uint16)
    distinct[:, columns] = used[starts]
    return Tally(distinct, np.add.reduceat(counts[order], starts))


def table_from_tallies(tallies: Tallies, first_tag: int) -> HashTable:
    levels = max(len(each.contexts) for each in DISTRIBUTIONS.values())
    contexts = np.zeros((len(DISTRIBUTIONS), levels), np.int64)
    backoff_weights = np.zeros(contexts.shape)
    for number, distribution in enumerate(DISTRIBUTIONS.values()):
        for level, (names, backoff_weight) in enumerate(distribution.contexts.items()):
            backoff_weights[number, level] = backoff_weight
            contexts[number, level] = sum(1 << Choice._fields.index(n) for n in names.split())
    size = 1 << (4 * sum(len(tally.counts) for tally in tallies.values())).bit_length()
    while True:
        table = HashTable(np.zeros(size, _SLOT), contexts, backoff_weights, first_tag)
        room = size * 3 // 4
        for number, (name, distribution) in enumerate(DISTRIBUTIONS.items()):
            outcome = Choice._fields.index(distribution.outcome)
            choices, counts = tallies[name]
            room = _count(table, number, outcome, choices, counts.astype(np.float64), room)
        if room > 0:
            return table
        size *= 2


@compiled
def choice_probability(table: HashTable, choice: Choice) -> float:
    """p(child) p(its head's tag) p(its head word), divided by p(word | tag).

    The lexicon supplies p(word | tag) instead, because it also uses capitals and endings.
    """
    levels = table.contexts.shape[1]
    if choice.side == HEAD:
        return _estimate(table, _HEAD_CHILD, choice, choice.child, _ANY_LABEL, _FIRST, levels)
    probability = _estimate(table, _SIBLING, choice, choice.child, _ANY_LABEL, _FIRST, levels)
    if choice.child == EDGE:
        return probability
    if choice.child < table.first_tag:
        probability *= _estimate(table, _TAG, choice, choice.child_tag, _ANY_LABEL, _FIRST, levels)
    given_tag = _estimate(table, _WORD, choice, choice.child_word, _ANY_WORD, _FIRST, _SECOND)
    in_context = _estimate(table, _WORD, choice, choice.child_word, given_tag, _SECOND, levels)
    return probability * in_context / given_tag


@compiled
def sum_of_logs(table: HashTable, choices: np.ndarray) -> float:
    """The total log probability of choices, which are given as rows of int64."""
    total = 0.0
    for row in choices:
        side, label, tag, word, head, last, before, parent, child, child_tag, child_word = row
        choice = Choice(
            side, label, tag, word, head, last, before, parent, child, child_tag, child_word
        )
        total += np.log(choice_probability(table, choice))
    return total


@compiled
def hash_with(key: int, value: int) -> int:
    """Fold one more number into a hash."""
    key = (key + value + 1) * 0x2545F4914F6CDD1D
    return key ^ ((key >> 32) & 0xFFFFFFFF)


@compiled
def _estimate(
    table: HashTable,
    number: int,
    choice: Choice,
    outcome: int,
    estimate: float,
    first: int,
    end: int,
) -> float:
    for level in range(first, end):
        if table.contexts[number, level]:
            key = _context_key(table, number, level, choice)
            context = table.slots[_place(table.slots, key)]
            if context["key"]:
                seen = table.slots[_place(table.slots, hash_with(key, outcome))]["count"]
                backoff_count = table.backoff_weights[number, level] * context["outcomes"]
                estimate = (seen + backoff_count * estimate) / (context["count"] + backoff_count)
    return estimate


@compiled
def _count(
    table: HashTable, number: int, outcome: int, choices: np.ndarray, counts: np.ndarray, room: int
) -> int:
    """Add the counts to the table. Return the free slots left: 0 or less if it was too small."""
    for level in range(table.contexts.shape[1]):
        for row in range(len(choices) if table.contexts[number, level] else 0):
            if room <= 0:
                return room
            key = _context_key(table, number, level, choices[row])
            context = table.slots[_place(table.slots, key)]
            room -= context["key"] == 0
            context["key"] = key
            context["count"] += counts[row]
            key = hash_with(key, integer(choices[row, outcome]))
            event = table.slots[_place(table.slots, key)]
            room -= event["key"] == 0
            context["outcomes"] += event["key"] == 0
            event["key"] = key
            event["count"] += counts[row]
    return room


@compiled
def _context_key(table: HashTable, number: int, level: int, choice: Choice) -> int:
    key, fields = hash_with(number << 32, level), table.contexts[number, level]
    for field in range(_FIELDS):
        if fields >> field & 1:
            key = hash_with(key, integer(choice[field]))
    return key


@compiled
def _place(slots: np.ndarray, key: int) -> int:
    """Where the key is, or the empty slot where it would go."""
    place = key & (len(slots) - 1)
    while slots[place]["key"] != key and slots[place]["key"] != 0:
        place = (place + 1) & (len(slots) - 1)
    return place
