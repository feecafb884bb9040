"""Labelled bracket scores, as EVALB computes them under COLLINS.prm.

Punctuation is removed by its gold tag, PRT counts as ADVP, and wrappers are not brackets. Unlike
EVALB, a sentence with no parse stays in the totals: all of its gold brackets are missed.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from incparse.trees.labels import SCORED_AS, UNSCORED_PUNCTUATION
from incparse.trees.tree import Label, Span, Tree


class Tally(NamedTuple):
    """The counts behind every score, for one sentence or summed over many."""

    sentences: int = 0
    parsed: int = 0
    exact: int = 0
    uncrossed: int = 0  # parses with no crossing bracket
    gold: int = 0
    proposed: int = 0
    matched: int = 0
    crossing: int = 0
    words: int = 0  # without punctuation
    right_tags: int = 0

    @property
    def f1(self) -> float:
        return percent(2 * self.matched, self.gold + self.proposed)

    def scores(self) -> dict[str, float]:
        """Percentages, except `sentences` and `crossing` (mean crossing brackets per parse)."""
        return {
            "sentences": self.sentences,
            "precision": percent(self.matched, self.proposed),
            "recall": percent(self.matched, self.gold),
            "f1": self.f1,
            "crossing": self.crossing / (self.parsed or 1),
            "no_crossing": percent(self.uncrossed, self.sentences),
            "exact_match": percent(self.exact, self.sentences),
            "tagging": percent(self.right_tags, self.words),
            "parsed": percent(self.parsed, self.sentences),
        }


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def scored_spans(tree: Tree, gold_tags: Sequence[Label]) -> list[Span | None]:
    """Each of tree.spans(), counted without punctuation. None if it holds only punctuation."""
    places = list(accumulate((tag not in UNSCORED_PUNCTUATION for tag in gold_tags), initial=0))
    return [
        Span(SCORED_AS.get(label, label), places[start], places[end])
        if places[start] < places[end]
        else None
        for label, start, end in tree.spans()
    ]


def brackets(tree: Tree, gold_tags: Sequence[Label]) -> Counter[Span]:
    return Counter(filter(None, scored_spans(tree, gold_tags)))


def crosses(one: Span, other: Span) -> bool:
    return (
        one.start < other.start < one.end < other.end
        or other.start < one.start < other.end < one.end
    )


def tally(gold: Tree, parse: Tree | None) -> Tally:
    """The parse must have the gold tree's words. None stands for a failure to parse."""
    tags = gold.tags()
    wanted, words = brackets(gold, tags), sum(tag not in UNSCORED_PUNCTUATION for tag in tags)
    if parse is None:
        return Tally(sentences=1, gold=wanted.total(), words=words)
    proposed = brackets(parse, tags)
    extra = proposed - wanted
    crossing = sum(any(crosses(span, right) for right in wanted) for span in extra.elements())
    tag_pairs = zip(tags, parse.tags(), strict=True)
    return Tally(
        sentences=1,
        parsed=1,
        exact=int(wanted == proposed),
        uncrossed=int(not crossing),
        gold=wanted.total(),
        proposed=proposed.total(),
        matched=proposed.total() - extra.total(),
        crossing=crossing,
        words=words,
        right_tags=sum(
            tag == guess and tag not in UNSCORED_PUNCTUATION for tag, guess in tag_pairs
        ),
    )
