"""Interpolated, modified Kneser-Ney smoothing (Chen and Goodman 1998), on sorted arrays.

    P(outcome | context) = (count - discount) / total + spare · P(outcome | shorter context)

Contexts and outcomes are numbers. `spare` is whatever the kept counts leave over, so a table
sums to one however it was pruned.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from incparse.grammar.ragged import run_starts, spread

Arrays = Mapping[str, np.ndarray]

_LEAST_DISCOUNT = 0.1


@dataclass(frozen=True)
class NgramTable:
    """The counts for one length of context."""

    outcomes: int
    keys: np.ndarray  # context * outcomes + outcome, ascending
    counts: np.ndarray
    totals: np.ndarray  # of each context that has a key, before pruning
    discounts: np.ndarray  # for counts of 1, 2, and 3 or more

    @cached_property
    def _estimates(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each key's discounted share; the distinct contexts; and each context's `spare`."""
        contexts = self.keys // self.outcomes
        starts = run_starts(contexts)
        discounted = self.counts - self.discounts[np.minimum(self.counts, 3) - 1]
        shares = discounted / spread(self.totals, starts, len(contexts))
        return shares, contexts[starts], 1 - np.add.reduceat(shares, starts)

    def refine(self, shorter: np.ndarray, contexts: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
        """Probabilities in these contexts, given those in the next shorter ones."""
        if not len(self.keys):
            return shorter
        shares, known, spare = self._estimates
        own = _look_up(self.keys, shares, contexts * self.outcomes + outcomes, 0)
        refined: np.ndarray = own + _look_up(known, spare, contexts, 1) * shorter
        return refined

    def as_arrays(self) -> dict[str, np.ndarray]:
        """For storing. Each key becomes its gap from the one before, which compresses well."""
        contexts, outcomes = np.divmod(self.keys, self.outcomes)
        starts = run_starts(contexts)
        gaps = np.diff(outcomes, prepend=0)
        gaps[starts] = outcomes[starts]
        return {
            "context_gaps": np.diff(contexts[starts], prepend=0),
            "sizes": np.diff(starts, append=len(contexts)),
            "outcome_gaps": gaps,
            "counts": self.counts,
            "pruned": self.totals - np.add.reduceat(self.counts, starts),
            "discounts": self.discounts,
        }


def table_from_arrays(outcomes: int, arrays: Arrays) -> NgramTable:
    sizes, gaps, counts = arrays["sizes"], arrays["outcome_gaps"], arrays["counts"]
    starts, running = np.cumsum(sizes) - sizes, np.cumsum(gaps)
    offsets = np.cumsum(arrays["context_gaps"]) * outcomes - (running - gaps)[starts]
    totals = np.add.reduceat(counts, starts) + arrays["pruned"]
    return NgramTable(
        outcomes, np.repeat(offsets, sizes) + running, counts, totals, arrays["discounts"]
    )


def count_tables(
    contexts: Sequence[np.ndarray], seen: np.ndarray, outcomes: int, least: Sequence[int] | None
) -> list[NgramTable]:
    """Count the outcomes `seen`. `contexts` gives their contexts at each length, longest first.

    A shorter context counts the distinct longer ones in which an outcome occurred. An entry whose
    count is under `least` is pruned, and its whole count goes to the shorter context (Siivola et
    al. 2007).
    """
    tables = []
    events, weights = np.arange(len(seen)), np.ones(len(seen), np.int64)
    for context, threshold in zip(contexts, least or [1] * len(contexts), strict=True):
        keys = context[events] * outcomes + seen[events]
        order = np.argsort(keys)
        firsts = run_starts(keys[order])
        keys, counts = keys[order[firsts]], np.add.reduceat(weights[order], firsts)
        starts, kept = run_starts(keys // outcomes), counts >= threshold
        totals = np.add.reduceat(counts, starts)[np.logical_or.reduceat(kept, starts)]
        tables.append(NgramTable(outcomes, keys[kept], counts[kept], totals, _discounts(counts)))
        events, weights = events[order[firsts]], np.where(kept, 1, counts)
    return tables


def probabilities(
    tables: Sequence[NgramTable], contexts: Sequence[np.ndarray], outcomes: np.ndarray
) -> np.ndarray:
    """Contexts and outcomes are broadcast. Below the shortest context, all outcomes are alike."""
    estimate = np.full(outcomes.shape, 1 / tables[0].outcomes)
    for table, context in zip(reversed(tables), reversed(contexts), strict=True):
        estimate = table.refine(estimate, context, outcomes)
    return estimate


def _discounts(counts: np.ndarray) -> np.ndarray:
    """Estimated from how many entries have each count from 1 to 4. Only a tiny text is clipped."""
    often = np.maximum(np.bincount(np.minimum(counts, 5), minlength=5)[1:5], 1)
    count = np.arange(1, 4)
    discounts = count - (count + 1) * often[0] / (often[0] + 2 * often[1]) * often[1:] / often[:3]
    return np.asarray(np.clip(discounts, _LEAST_DISCOUNT, count))


def _look_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray, absent: float) -> np.ndarray:
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], absent)
