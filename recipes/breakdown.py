"""Set a model's breakdown thresholds, so that its right parses seldom pass them."""

import math
from collections.abc import Iterator, Sequence

from incparse.batching import chunks
from incparse.errors import InputError
from incparse.measures.breakdown import Strain, strains
from incparse.models.calibration import Thresholds
from incparse.models.protocols import BaseParser
from incparse.search.widths import NARROW, WIDE
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.tree import Tree

BEAMS = (1, NARROW, WIDE)
FALSE_ALARMS = 0.0125  # the share of right parses that may pass each of the two thresholds
_HIGHEST = 99  # bits; a threshold is finite even if many right parses have a fallback step
_SENTENCES_AT_ONCE = 50


def tune_thresholds(parser: BaseParser, trees: Sequence[Tree]) -> Thresholds:
    """The lowest thresholds that give few enough false alarms at every beam."""
    by_beam = [
        [found for right, found in parsed_strains(parser, trees, beam) if right] for beam in BEAMS
    ]
    if not all(by_beam):
        raise InputError(
            f"The model parses none of these {len(trees):,} sentences exactly right at some beam, "
            "so its breakdown thresholds cannot be set. Give more dev trees."
        )
    return Thresholds(
        loose_verb=max(lowest_threshold(sentences, loose_verb=True) for sentences in by_beam),
        other=max(lowest_threshold(sentences, loose_verb=False) for sentences in by_beam),
    )


def parsed_strains(
    parser: BaseParser, trees: Sequence[Tree], beam: int
) -> Iterator[tuple[bool, list[Strain]]]:
    """For each tree: whether the parser finds exactly its phrases, and the strain of each word."""
    for batch in chunks(trees, lambda _: 1, _SENTENCES_AT_ONCE):
        timelines = parser.timelines([sentence_from_tokens(tree.words()) for tree in batch], beam)
        for tree, timeline in zip(batch, timelines, strict=True):
            yield sorted(tree.spans()) == sorted(timeline.best.root.spans()), strains(timeline)


def lowest_threshold(sentences: Sequence[Sequence[Strain]], loose_verb: bool) -> float:
    """For loose verbs or for other words, rounded up to a tenth of a bit."""
    peaks = sorted(
        max((strain.bits for strain in sentence if strain.loose_verb == loose_verb), default=0)
        for sentence in sentences
    )
    allowed_above = int(FALSE_ALARMS * len(peaks))
    return math.ceil(10 * min(peaks[-1 - allowed_above], _HIGHEST)) / 10
