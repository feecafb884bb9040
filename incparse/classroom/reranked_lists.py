"""Descriptions of a k-best list before and after reranking, for the Compare page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from incparse.figures.captions import abbreviated, contrast_of_trees, describe_word, percentage
from incparse.figures.figure import differing_spans
from incparse.figures.verdicts import describe_survival
from incparse.measures.readings import leading_tree
from incparse.measures.trail import trail_of
from incparse.models.parses import Parse
from incparse.models.scorer import Scorer
from incparse.parser import Parser
from incparse.reranking.reasons import Reason, reasons_between
from incparse.reranking.reranker import Reranker
from incparse.search.timeline import Timeline
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Span, Tree

_MOST_SPANS_NAMED = 2


class Reranking(NamedTuple):
    """A reranked list. A parse's place is its index in `parses`, the order before reranking."""

    reranker: Reranker
    parses: Sequence[Parse]
    before: np.ndarray  # each parse's probability within the list
    after: np.ndarray

    @property
    def order(self) -> list[int]:
        """The places, best first after reranking."""
        return [int(place) for place in np.argsort(-self.after, kind="stable")]

    @property
    def winner(self) -> Tree:
        return self.parses[self.order[0]].tree

    def rival(self) -> int:
        """The place of the parse to compare the winner with.

        It is the parser's first choice if that lost, or else the best parse of another reading,
        or else the second best parse.
        """
        first, *others = self.order
        if first != 0:
            return 0
        differing = (at for at in others if contrast_of_trees(self.winner, self.parses[at].tree))
        return next(differing, others[0])

    def reasons(self, rival: int) -> list[Reason]:
        """Why the winner and the rival score differently. Positive points favour the winner."""
        return reasons_between(self.reranker, self.parses, self.order[0], rival)

    def summary(self) -> str:
        first = self.order[0]
        if len(self.parses) == 1:
            return "The parser proposes only one parse, so there is nothing to rerank."
        before, after = percentage(self.before[first]), percentage(self.after[first])
        if first == 0:
            change = f"from {before} to {after}"
            return (
                f"The reranker keeps the first of {len(self.parses)} parses, which goes {change}."
            )
        return (
            f"The reranker overturns the parser's choice: parse {first + 1} of {len(self.parses)} "
            f"wins, with {after} against {percentage(self.after[0])} for parse 1. "
            f"Before reranking they had {before} and {percentage(self.before[0])}."
        )


def reranking_of(parser: Parser, sentence: Sentence) -> Reranking:
    """Parse the sentence and rerank its list. The parser must have a reranker."""
    assert parser.reranker
    (parses,) = parser.first_stage([sentence])
    scores = np.array([parse.log_probability for parse in parses])
    before = np.exp(scores - np.logaddexp.reduce(scores))
    return Reranking(
        parser.reranker, parses, before, np.exp(parser.reranker.log_probabilities(parses))
    )


def difference(tree: Tree, other: Tree) -> str:
    """Say how `tree` differs from `other`: in its reading, or else in its labels."""
    if contrast := contrast_of_trees(tree, other):
        return contrast.first
    words = tree.words()

    def named(spans: set[Span]) -> str:
        first = sorted(spans, key=lambda span: (span.start, span.end, span.label))
        names = [f"{label} “{abbreviated(words[start:end])}”" for label, start, end in first]
        return ", ".join(names[:_MOST_SPANS_NAMED]) + ", …" * (len(names) > _MOST_SPANS_NAMED)

    if own := differing_spans(tree, other):
        return f"same reading, with {named(own)}"
    lacking = differing_spans(other, tree)
    return f"same reading, without {named(lacking)}" if lacking else "same phrases, in other order"


def compare_with_hindsight(timeline: Timeline, scorer: Scorer, hindsight: Tree) -> str:
    """Say what the incremental parser did with the reading that the chart parser chose."""
    trail = trail_of(hindsight, timeline, scorer)
    found = leading_tree(timeline)
    if contrast := contrast_of_trees(found, hindsight):
        kept = "" if trail.lost is not None else " The model prefers the other reading."
        return (
            f"They disagree. Word by word, {contrast.first}; with hindsight, {contrast.second}. "
            f"{describe_survival(trail, timeline.words, 'hindsight')}{kept}"
        )
    same = "same tree" if found == hindsight else "same reading, in other labels"
    behind = [position for position, each in enumerate(trail.standings[:-1]) if each.rank > 1]
    if not behind:
        return f"Both end with the {same}. It led at every word, so hindsight does not help here."
    return (
        f"Both end with the {same}. The incremental parser preferred another reading at "
        f"{describe_word(timeline.words, behind[0])}, and kept to this one from "
        f"{describe_word(timeline.words, behind[-1] + 1)} on."
    )
