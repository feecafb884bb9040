"""The measures of each token, and how those of a word's or a region's tokens are combined."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from incparse.measures import beliefs
from incparse.measures.depths import depths
from incparse.measures.readings import Reading, readings_over_time, sources
from incparse.search.expectation import BITS
from incparse.search.timeline import Moment, Timeline

Value = float | int | str | None
Values = dict[str, Value]


class Measure(NamedTuple):
    kind: type
    combine: Callable[[list[Any]], Value]
    meaning: str


_last = itemgetter(-1)

MEASURES = {
    "surprisal": Measure(float, sum, "How unexpected the word is, in bits"),
    "parser_surprisal": Measure(float, sum, "The parser's own surprisal"),
    "language_model_surprisal": Measure(float, sum, "The pretrained language model's surprisal"),
    "syntactic_surprisal": Measure(float, sum, "How far beliefs about tree and tag move, in bits"),
    "lexical_surprisal": Measure(float, sum, "The cost of the word given tree and tag, in bits"),
    "end_surprisal": Measure(float, _last, "The cost of ending the sentence here, in bits"),
    "reanalysis": Measure(int, max, "1 if the best reading does not extend the previous best"),
    "reanalysis_kl": Measure(float, sum, "How far beliefs about the earlier words move, in bits"),
    "attachment_cost": Measure(float, sum, "The cost of the best tree's step, in bits"),
    "attachment_rank": Measure(int, max, "The rank of that step in its forest"),
    "forest_size": Measure(int, max, "How many candidates that forest has"),
    "next_tag_entropy": Measure(float, _last, "Uncertainty about the next tag, in bits"),
    "next_word_entropy": Measure(float, _last, "Uncertainty about the next word, in bits"),
    "beam_entropy": Measure(float, _last, "Uncertainty about the tree so far, in bits"),
    "nodes_added": Measure(int, sum, "Phrases that the best tree's step adds"),
    "open_nodes": Measure(int, _last, "Phrases on the best tree's right frontier"),
    "depth": Measure(int, max, "Phrases above the word in the final parse"),
    "embedding_depth": Measure(int, max, "Centre-embeddings above the word in the final parse"),
    "tag": Measure(str, "+".join, "The word's tag in the best tree so far"),
    "unknown": Measure(int, max, "1 if the word is outside the model's vocabulary"),
}


def token_measures(timeline: Timeline) -> list[Values]:
    """Every measure of MEASURES, for each token."""
    moments, readings = timeline.moments, readings_over_time(timeline)
    tokens = []
    for position, depth in enumerate(depths(timeline.best.root)):
        moment, following = moments[position : position + 2]
        previous, earlier = (
            (moments[position - 1], readings[position - 1]) if position else (None, [])
        )
        is_reanalysis = previous and sources(readings[position][:1], moment.beam, earlier) != [0]
        tokens.append(
            {
                **_of_beliefs(previous, moment, earlier),
                **_of_best_tree(moment),
                "surprisal": moment.surprisal,
                "end_surprisal": following.surprisal if following is timeline.end else None,
                "reanalysis": int(bool(is_reanalysis)),
                "next_tag_entropy": beliefs.next_tag_entropy(moment, following),
                "next_word_entropy": following.next_word_entropy,
                "depth": depth.phrases,
                "embedding_depth": depth.embeddings,
                "unknown": int(moment.unknown),
            }
        )
    return tokens


def _of_beliefs(previous: Moment | None, moment: Moment, earlier: Sequence[Reading]) -> Values:
    lexical, syntactic, reanalysis = beliefs.update(previous, moment, earlier) or [None] * 3
    return {
        "parser_surprisal": moment.parser_surprisal,
        "language_model_surprisal": moment.language_model_surprisal,
        "syntactic_surprisal": syntactic,
        "lexical_surprisal": lexical,
        "reanalysis_kl": reanalysis,
        "beam_entropy": beliefs.beam_entropy(moment),
    }


def _of_best_tree(moment: Moment) -> Values:
    best = moment.beam[0]
    path, score = best.step.path, best.forest.log_probability(best.step)
    return {
        "attachment_cost": None if score is None else max(0.0, -score * BITS),
        "attachment_rank": best.forest.rank(best.step),
        "forest_size": len(best.forest),
        "nodes_added": len(path.wrap) + len(path.descent),
        "open_nodes": len(best.root.frontier()) - 1,
        "tag": path.foot,
    }


def combined(name: str, tokens: Sequence[Values]) -> Value:
    """A sum or a maximum is unknown if any of its terms is."""
    values, combine = [token[name] for token in tokens], MEASURES[name].combine
    if not values or (None in values and combine is not _last):
        return None
    return combine(values)
