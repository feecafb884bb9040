"""The reranker's features in words, and which of them decided between two parses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from incparse.models.parses import Parse
from incparse.reranking.features import OUTSIDE
from incparse.reranking.reranker import FIRST_STAGE, SECOND_OPINION, Reranker

# By family, each kind of feature with places for its values. `:w` marks a word, `:t` a tag.
WORDINGS = {
    "The parser's own score": {FIRST_STAGE: "the log probability that the parser gave it"},
    "The chart parser's score": {SECOND_OPINION: "the log probability that pcfg gives it"},
    "Rules": {
        "phrase": "a phrase labelled {0}",
        "rule": "the rule {0} → {1}",
        "rule with tag": "the rule {0} → {1}, when the head word is tagged {2}",
        "rule with word": "the rule {0} → {1}, when the head word is {2:w}",
        "rule under": "the rule {0} → {1} inside {2}",
        "two rules": "the rule {0} → {1} inside the rule {2} → {3}",
        "rule between": "the rule {0} → {1} between {2:t} and {3:t}",
        "siblings": "{1} followed by {2} inside {0}",
        "sibling tags": "{1} (head tagged {3}) followed by {2} (head tagged {4}) inside {0}",
    },
    "Head words": {
        "word under": "{0} headed by {1:w} inside {2}",
        "heads": "{1} headed by {3:w} attached to {0} headed by {2:w}",
        "head and tag": "{1} (head tagged {3}) attached {4} {2:w}, the head of {0}",
        "tag and head": "{1} headed by {3:w} attached {4} the head of {0}, tagged {2}",
        "meanings": "{1} about {3:w} attached to {0} about {2:w}",
        "content": "{1} (head {2:w}, main word {3:w}) attached to {0}",
        "head and rule": "{1} made of {3} attached to {0} headed by {2:w}",
    },
    "Distance": {
        "distance": "{1} attached {3} the head of {0}, across {2} words and {4} verb",
        "word distance": "{1} headed by {4:w} attached {3} the head of {0}, across {2} words",
    },
    "Parallel conjuncts": {
        "parallel": "conjuncts of {0} with the same {1}",
        "unlike": "conjuncts of {0} that differ in their {1}",
        "conjunct lengths": "a conjunct of {0} that is {1} words {2} than the one before",
    },
    "Heaviness": {
        "heavy at end": "{0} of {1} words at the end of the sentence",
        "heavy inside": "{0} of {1} words before the end of the sentence",
        "heavy before": "{0} of {1} words just before {2:t}",
        "heavy last": "{0} of {1} words as the last child of {2}",
        "heavy early": "{0} of {1} words inside {2}, with more to follow",
    },
    "Right branching": {"right branch": "a phrase that stays open until the last word"},
    "Edges of phrases": {
        "after": "{0} just after {1:w}",
        "begins": "{0} beginning with {1:w}",
        "ends": "{0} ending with {1:w}",
        "before": "{0} just before {1:w}",
        "left edge": "{0} beginning with {2:t} just after {1:w}",
        "right edge": "{0} ending with {1:t} just before {2:w}",
        "between": "{0} between {1:t} and {2:t}",
        "from to": "{0} running from {1:t} to {2:t}",
        "join after": "{1} ending with {3:w}, then {2}, inside {0}",
        "join before": "{1}, then {2} beginning with {3:w}, inside {0}",
        "join between": "{1} ending with {3:t}, then {2} beginning with {4:t}, inside {0}",
        "unbalanced": "{0} holding only one of a pair of quotation marks or brackets",
    },
    "Tags": {
        "tag": "{1:w} tagged {0}",
        "tag ending": "a word in {2} case, ending in {1:w}, tagged {0}",
        "tag after": "the tag {0} just after {1:w}",
        "tag before": "the tag {0} just before {1:w}",
        "tag between": "the tag {0} between {1:t} and {2:t}",
    },
}
_KINDS = {kind: (family, text) for family, each in WORDINGS.items() for kind, text in each.items()}


class Reason(NamedTuple):
    """One feature in which two parses differ."""

    family: str
    wording: str
    extra: float  # how much more of it the first parse has
    weight: float

    @property
    def points(self) -> float:
        """What it adds to the first parse's lead, in natural log units."""
        return self.extra * self.weight


class _Value(str):
    def __format__(self, kind: str) -> str:
        if self == OUTSIDE:
            return "the edge of the sentence"
        word = kind == "w" or (kind == "t" and not any(map(str.isalpha, self)))
        return f"“{self!s}”" if word else str(self)


def reasons_between(
    reranker: Reranker, parses: Sequence[Parse], one: int, other: int
) -> list[Reason]:
    """Why parse `one` leads parse `other`, largest effect first. The points sum to the lead."""
    reasons = []
    for name, extra in reranker.differences(parses, one, other).items():
        kind, *values = name.split("\t")
        family, text = _KINDS[kind]
        wording = text.format(*map(_Value, values))
        reasons.append(Reason(family, wording, extra, reranker.weights[name]))
    return sorted(reasons, key=lambda reason: -abs(reason.points))


def points_by_family(reasons: Sequence[Reason]) -> Mapping[str, float]:
    """The largest effect comes first."""
    points: dict[str, float] = defaultdict(float)
    for reason in reasons:
        points[reason.family] += reason.points
    return dict(sorted(points.items(), key=lambda item: -abs(item[1])))
