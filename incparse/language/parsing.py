"""A generative parser as a language model: a prefix's probability is the sum over its trees.

Each token's probability is normalised within the beam, as surprisal is. So the model is a proper
distribution at any width, and is the exact sum when nothing is pruned.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

import numpy as np
import torch

from incparse.errors import InputError
from incparse.grammar.frontiers import Frontiers
from incparse.grammar.ragged import ranges, run_starts, stacked
from incparse.grammar.universe import NONE
from incparse.jobs.batching import chunks
from incparse.language.model import END
from incparse.models.generative.forking import Heard, hear, heard_between, heard_nothing, replanted
from incparse.models.generative.large import LargeNetwork
from incparse.models.generative.network import GenerativeNetwork, GenerativeStates, Text
from incparse.models.scorer import Pretrained
from incparse.search.beam import BATCH_TREES, Beams, Round, advance, start
from incparse.search.expectation import FALLBACK_COST, log_sum
from incparse.text.tokenized import sentence_from_tokens


class ParsedPrefix(NamedTuple):
    log_probability: float
    heard: Heard
    beams: Beams | None  # shared with the prefixes that were made with it; None after the end
    sentence: int  # its number in those


class ParserModel:
    def __init__(self, network: GenerativeNetwork, width: float) -> None:
        self.network, self.width = network, width
        with torch.inference_mode():
            # Empty trees know nothing of the sentence that they were made for.
            beams = start(network, [sentence_from_tokens(["."])])
            self._empty = ParsedPrefix(0.0, heard_nothing(network), beams, 0)

    def start(self) -> ParsedPrefix:
        return self._empty

    def start_after(self, ended: ParsedPrefix) -> ParsedPrefix:
        heard = heard_between(self.network, ended.heard, self._empty.heard)
        return self._empty if heard is self._empty.heard else self._empty._replace(heard=heard)

    @torch.inference_mode()
    def foresee(
        self, prefixes: Sequence[ParsedPrefix], branches: Sequence[Iterable[Sequence[str]]]
    ) -> Sequence[ParsedPrefix]:
        if not isinstance(self.network, LargeNetwork):
            return prefixes
        before = [each.heard.context for each in prefixes if each.heard.context]
        contexts = self.network.language_model.foresee(before, branches)
        return [
            prefix._replace(heard=prefix.heard._replace(context=context))
            for prefix, context in zip(prefixes, contexts, strict=True)
        ]

    @torch.inference_mode()
    def extend(self, prefixes: Sequence[ParsedPrefix], tokens: Sequence[str]) -> list[ParsedPrefix]:
        stages = defaultdict(list)  # search treats the first two tokens specially
        for index, prefix in enumerate(prefixes):
            if prefix.beams is None:
                raise InputError("A sentence that has ended cannot go on.")
            stages[min(2, prefix.beams.frontiers.position)].append(index)
        longer: dict[int, ParsedPrefix] = {}
        for stage in stages.values():
            for batch in chunks(stage, lambda _: 1, BATCH_TREES / self.width):
                batch.sort(key=lambda index: id(prefixes[index].beams))
                found = self._extend([prefixes[at] for at in batch], [tokens[at] for at in batch])
                longer.update(zip(batch, found, strict=True))
        return [longer[index] for index in range(len(prefixes))]

    def _extend(self, prefixes: list[ParsedPrefix], tokens: list[str]) -> list[ParsedPrefix]:
        text, heard, own_guesses = hear(self.network, [each.heard for each in prefixes], tokens)
        latest = advance(_gathered(prefixes, text), self.width, {})
        scores = _within_beams(latest, log_sum(latest.expectation.joint, axis=1))
        scores = np.where(scores > -np.inf, scores, -FALLBACK_COST)
        ends = np.array([token == END for token in tokens])
        if own_guesses is not None:
            scores = np.where(ends, scores, self._mixed(latest, scores, own_guesses))
        return [
            ParsedPrefix(prefix.log_probability + score, after, None if end else latest.after, at)
            for at, (prefix, score, after, end) in enumerate(
                zip(prefixes, scores.tolist(), heard, ends, strict=True)
            )
        ]

    def _mixed(self, latest: Round, scores: np.ndarray, own_guesses: np.ndarray) -> np.ndarray:
        """A pretrained model knows no end of sentence, so it shares what the parser's leaves."""
        weight = cast(Pretrained, self.network).language_model_weight
        ending = _within_beams(latest, latest.expectation.tags[:, self.network.universe.end])
        with np.errstate(divide="ignore"):
            own = own_guesses + np.log(-weight * np.expm1(np.minimum(ending, 0)))
            return np.asarray(np.logaddexp(own, scores + np.log1p(-weight)))


def _within_beams(latest: Round, by_tree: np.ndarray) -> np.ndarray:
    """For each prefix, the log of the mean probability, each tree weighing its own."""
    score, firsts = latest.before.score, run_starts(latest.before.sentence)
    total: np.ndarray = np.logaddexp.reduceat(score + by_tree, firsts)
    return np.asarray(total - np.logaddexp.reduceat(score, firsts))


def _gathered(prefixes: list[ParsedPrefix], text: Text) -> Beams:
    """One batch with a copy of each prefix's beam. Those of one earlier batch are neighbours."""
    row = np.cumsum([len(each.heard.rows) + 1 for each in prefixes]) - 2
    numbers = np.array([each.sentence for each in prefixes])
    firsts = run_starts(np.array([id(each.beams) for each in prefixes])).tolist()
    columns, groves = [], []
    for first, last in zip(firsts, [*firsts[1:], len(prefixes)], strict=True):
        beams = cast(Beams, prefixes[first].beams)
        low, high = np.searchsorted(beams.sentence, [numbers[first:last], numbers[first:last] + 1])
        owner, tree = ranges(low, high - low)
        sites, starts = beams.frontiers.sites[tree], beams.frontiers.starts[tree]
        columns.append((first + owner, beams.score[tree], sites, starts))
        groves.append((cast(GenerativeStates, beams.states), tree, row[first + owner]))
    sentences, scores, all_sites, all_starts = zip(*columns, strict=True)
    states = replanted(text, groves)
    frontiers = Frontiers(
        states.network.universe,
        stacked(all_sites, NONE),
        stacked(all_starts, NONE),
        states.position,
    )
    return Beams(np.concatenate(sentences), np.concatenate(scores), frontiers, states)
