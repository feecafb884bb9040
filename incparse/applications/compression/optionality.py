"""How optional a constituent is: how often, in a treebank, its head word has none like it.

"Sued" nearly always has a complement and seldom a phrase with "on", so in "sued him on Monday"
the second is the one to drop. A rare word is judged mostly by its tag.
"""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from incparse.applications.calibration.weights import application_assets
from incparse.applications.rules.phrases import Phrase, phrase_from_tree
from incparse.trees.labels import (
    NEVER_COMPLEMENTS,
    PREPOSITIONS,
    PUNCTUATION_AND_HYPHENS,
    SEPARATORS,
    TAKE_COMPLEMENTS,
)
from incparse.trees.tree import Tree

OPTIONALITY = "optionality.json.gz"
COMPLEMENT = "complement"
_USES = ""  # the slot under which all uses of a head are counted
_PRIOR_USES = 5  # smoothing: the tag's average counts as this many uses of the word
_MOST_CERTAIN = 0.99


class Dependent(NamedTuple):
    phrase: Phrase
    head: Phrase  # the tag that it depends on
    slot: str


def dependents(root: Phrase) -> Iterator[Dependent]:
    """Every child that is neither its parent's head nor punctuation."""
    heads: dict[Phrase, Phrase] = {}
    for node in reversed(list(root.nodes())):
        if not node.children:
            heads[node] = node
            continue
        head = node.head
        heads[node] = heads[head]
        wants_complement = node.label in TAKE_COMPLEMENTS and head.label != node.label
        for child in node.children:
            if child is head or child.label in PUNCTUATION_AND_HYPHENS:
                continue
            follows = child.place > head.place
            if wants_complement and follows and child.label not in NEVER_COMPLEMENTS:
                wants_complement, slot = False, COMPLEMENT
            else:
                slot = _slot(node, child, follows, heads[child])
            yield Dependent(child, heads[node], slot)


def _slot(parent: Phrase, child: Phrase, follows: bool, its_head: Phrase) -> str:
    """A name for the kind of dependent, such as "VP > PP on", or "NP > , NP" for an apposition."""
    towards_head = parent.children[child.place + (-1 if follows else 1)]
    comma = [","] if towards_head.label in SEPARATORS else []
    marker = [its_head.word] if its_head.label in PREPOSITIONS else []
    return " ".join([parent.label, ">" if follows else "<", *comma, child.label, *marker])


@dataclass(frozen=True)
class Optionality:
    counts: dict[str, dict[str, int]]  # by "TAG" or "TAG word": the uses that fill each slot

    def of(self, dependent: Dependent) -> float:
        """The probability that its head leaves this slot empty."""
        by_tag, by_word = (self.counts.get(key, {}) for key in _keys(dependent.head))
        usual = by_tag.get(dependent.slot, 0) / by_tag.get(_USES, 1)
        filled = by_word.get(dependent.slot, 0) + _PRIOR_USES * usual
        empty = 1 - filled / (by_word.get(_USES, 0) + _PRIOR_USES)
        return min(max(empty, 1 - _MOST_CERTAIN), _MOST_CERTAIN)

    def save(self, file: Path) -> None:
        content = json.dumps(self.counts, separators=(",", ":"), sort_keys=True)
        file.write_bytes(gzip.compress(content.encode(), mtime=0))


def count_optionality(trees: Iterable[Tree]) -> Optionality:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for tree in trees:
        root = phrase_from_tree(tree)
        filled = {(each.head, each.slot) for each in dependents(root)}
        for head, slot in (*filled, *((tag, _USES) for tag in root.nodes() if not tag.children)):
            for key in _keys(head):
                counts[key][slot] += 1
    return Optionality({key: dict(it) for key, it in counts.items() if it[_USES] >= _PRIOR_USES})


@cache
def shipped_optionality() -> Optionality:
    file = application_assets() / OPTIONALITY
    return Optionality(json.loads(gzip.decompress(file.read_bytes())))


def _keys(head: Phrase) -> tuple[str, str]:
    return head.label, f"{head.label} {head.word}"
