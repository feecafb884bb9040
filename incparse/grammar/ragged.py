"""Rows of unequal length, kept end to end in flat arrays."""

from collections.abc import Sequence

import numpy as np


def ranges(firsts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Join all the ranges range(first, first + count). Gives each value's range, and the values.

    With firsts [5, 20] and counts [2, 3], these are [0, 0, 1, 1, 1] and [5, 6, 20, 21, 22].
    """
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (firsts - (np.cumsum(counts) - counts))[owners]


def run_starts(groups: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    changes = np.ones(len(groups), bool)
    changes[1:] = groups[1:] != groups[:-1]
    return np.flatnonzero(changes)


def spread(values: np.ndarray, starts: np.ndarray, total: int) -> np.ndarray:
    """Repeat values[i] for each member of run i. The runs have `total` members in all."""
    return np.repeat(values, np.append(starts[1:], total) - starts)


def places_in_runs(groups: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... within each run of equal values."""
    starts = run_starts(groups)
    places: np.ndarray = np.arange(len(groups)) - spread(starts, starts, len(groups))
    return places


def log_softmax_in_runs(scores: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each run's log(sum(exp(scores))), and each score less that of its run."""
    best = np.maximum.reduceat(scores, starts)
    shifted = scores - spread(best, starts, len(scores))
    totals = np.log(np.add.reduceat(np.exp(shifted), starts))
    return best + totals, shifted - spread(totals, starts, len(scores))


def stacked(tables: Sequence[np.ndarray], padding: int) -> np.ndarray:
    """The rows of all the tables, padded to the widest."""
    rows = np.full((sum(map(len, tables)), max(table.shape[1] for table in tables)), padding)
    first = 0
    for table in tables:
        rows[first : first + len(table), : table.shape[1]] = table
        first += len(table)
    return rows
