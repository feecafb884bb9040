"""CaRB's rule for scoring extractions (Bhardwaj, Aggarwal and Mausam 2019).

A tuple has three slots: predicate, first argument, and the other arguments together. Two tuples
are compared by the words that they share in each slot. For recall, each gold tuple takes its best
match; for precision, tuples are paired one to one, greedily.
"""

import string
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

Extraction = Sequence[str]  # the predicate, then the arguments

_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}
_SAYING = ("said", "told", "added", "adds", "says")  # whose two arguments may come in any order
_IGNORED = str.maketrans("", "", string.punctuation + " ")
_BRACKETS = ("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-")


def sentence_key(sentence: str) -> str:
    for bracket in _BRACKETS:
        sentence = sentence.replace(bracket, "")
    return sentence.strip().translate(_IGNORED)


def read_gold(file: Path) -> dict[str, list[Extraction]]:
    """By sentence_key. Arguments marked as context do not count."""
    gold: dict[str, list[Extraction]] = defaultdict(list)
    for line in file.read_text("utf-8").splitlines():
        sentence, predicate, *arguments = line.strip().split("\t")
        gold[sentence.strip()].append([predicate, *(it for it in arguments if "C: " not in it)])
    return {sentence_key(sentence): tuples for sentence, tuples in gold.items()}


def tally(gold: Sequence[Extraction], found: Sequence[Extraction]) -> list[float]:
    """One sentence's summed precision, tuples found, summed recall and gold tuples."""
    if not found:
        return [0, 0, 0, len(gold)]
    matches = np.array([[_match(wanted, given) for given in found] for wanted in gold])
    precisions, precision = matches[..., 0].copy(), 0.0
    for _ in range(min(precisions.shape)):
        row, column = np.unravel_index(precisions.argmax(), precisions.shape)
        precision += precisions[row, column]
        precisions[row, :] = precisions[:, column] = -1
    return [precision, len(found), matches[..., 1].max(axis=1).sum(), len(gold)]


def f1(sums: np.ndarray) -> np.ndarray:
    """In per cent, from tallies summed over the gold sentences, along the last axis."""
    precision, recall = sums[..., 0] / sums[..., 1], sums[..., 2] / sums[..., 3]
    score: np.ndarray = 200 * precision * recall / (precision + recall)
    return score


def _match(gold: Extraction, found: Extraction) -> tuple[float, float]:
    wanted, given = _slots(gold), _slots(found)
    match = _overlap(wanted, given)
    if len(given) == 3 and any(verb in gold[0] for verb in _SAYING):
        return max(match, _overlap(wanted, [given[0], given[2], given[1]]))
    return match


def _slots(extraction: Extraction) -> list[Counter[str]]:
    texts = [*extraction[:2], *([" ".join(extraction[2:])] if len(extraction) > 2 else [])]
    return [Counter(text.split()) for text in texts]


def _overlap(wanted: list[Counter[str]], given: list[Counter[str]]) -> tuple[float, float]:
    """An unmatched "be" in the predicate matches any form of it."""
    shared = [(one & other).total() for one, other in zip(wanted, given, strict=False)]
    shared[0] += given[0]["be"] > wanted[0]["be"] and not _BE.isdisjoint(wanted[0])
    if not shared[0] or len(given) < len(wanted):
        return 0.0, 0.0
    sizes = [sum(slot.total() for slot in slots[: len(wanted)]) for slots in (given, wanted)]
    return sum(shared) / sizes[0], sum(shared) / sizes[1]
