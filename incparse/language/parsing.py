"""A generative parser as a language model: a prefix's probability is the sum over its trees.

Each token's probability is normalised within the beam, as surprisal is. So the model is a proper
distribution at any width, and is the exact sum when nothing is pruned.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import torch

from incparse.batching import chunks
from incparse.errors import InputError
from incparse.grammar.frontiers import Frontiers
from incparse.grammar.ragged import ranges, run_starts, stacked
from incparse.grammar.universe import NONE
from incparse.models.encoders.protocol import END, Branches
from incparse.models.mixing import mixed
from incparse.models.scorer import ChosenTrees, Forkable, Mixing
from incparse.search.beam import BATCH_TREES, Beams, Round, advance, start
from incparse.search.expectation import FALLBACK_COST, log_sum
from incparse.text.tokenized import sentence_from_tokens

_REMEMBERED_PIECES = 48  # of earlier sentences, for a pretrained language model


class ParsedPrefix(NamedTuple):
    log_probability: float
    encoded: Any  # the scorer's record of the tokens
    pretrained: Any  # the state of the pretrained language model, if the scorer has one
    beams: Beams | None  # shared with the prefixes that were made with it; None after END
    sentence: int  # its number in `beams`


class ParserModel:
    """A LanguageModel."""

    def __init__(self, scorer: Forkable, width: float) -> None:
        self.scorer, self.width = scorer, width
        self._mixing = scorer if isinstance(scorer, Mixing) else None
        with torch.inference_mode():
            # Empty trees know nothing of the sentence that they were made for, so any will do.
            beams = start(scorer, [sentence_from_tokens(["."])])
            pretrained = self._mixing.language_model.start() if self._mixing else None
            self._empty = ParsedPrefix(0.0, scorer.empty_prefix(), pretrained, beams, 0)

    def start(self) -> ParsedPrefix:
        return self._empty

    def start_after(self, ended: ParsedPrefix) -> ParsedPrefix:
        """The parser starts afresh. Only a pretrained language model remembers the earlier text."""
        if not self._mixing:
            return self._empty
        state = self._mixing.language_model.shortened(ended.pretrained, _REMEMBERED_PIECES)
        return self._empty._replace(pretrained=state)

    @torch.inference_mode()
    def prefetch(
        self, prefixes: Sequence[ParsedPrefix], branches: Sequence[Branches]
    ) -> Sequence[ParsedPrefix]:
        """Only pretrained networks are large enough to gain from reading ahead."""
        if not self._mixing:
            return prefixes
        runs = [list(each) for each in branches]
        encoded = self.scorer.prefetch([each.encoded for each in prefixes], runs)
        states = self._mixing.language_model.prefetch([each.pretrained for each in prefixes], runs)
        return [
            prefix._replace(encoded=record, pretrained=state)
            for prefix, record, state in zip(prefixes, encoded, states, strict=True)
        ]

    @torch.inference_mode()
    def extend(self, prefixes: Sequence[ParsedPrefix], tokens: Sequence[str]) -> list[ParsedPrefix]:
        # Search treats the first token and the second specially, so each needs its own batches.
        stages = defaultdict(list)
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
        beams, encoded = self._fork(prefixes, tokens)
        latest = advance(beams, self.width, {})
        scores = _mean_over_beams(latest, log_sum(latest.expectation.joint, axis=1))
        scores = np.where(scores > -np.inf, scores, -FALLBACK_COST)
        ends = np.array([token == END for token in tokens])
        states = [prefix.pretrained for prefix in prefixes]
        if self._mixing:
            # The pretrained model does not predict END. The parser decides whether the sentence
            # goes on, and the two models share the probability that it does.
            model, weight = self._mixing.language_model, self._mixing.language_model_weight
            states = model.extend(states, tokens)
            pretrained = model.score_last_tokens(states) + self._log_going_on(latest)
            scores = np.where(ends, scores, mixed(pretrained, scores, weight))
        totals = scores + [prefix.log_probability for prefix in prefixes]
        return [
            ParsedPrefix(total, encoded[at], states[at], None if ends[at] else latest.after, at)
            for at, total in enumerate(totals.tolist())
        ]

    def _log_going_on(self, latest: Round) -> np.ndarray:
        """For each prefix, log(1 - P(END))."""
        ending = _mean_over_beams(latest, latest.expectation.tags[:, self.scorer.universe.end])
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(-np.expm1(np.minimum(ending, 0))))

    def _fork(self, prefixes: list[ParsedPrefix], tokens: list[str]) -> tuple[Beams, Sequence[Any]]:
        """One batch with a copy of each prefix's beam, and the scorer's longer prefixes.

        Prefixes that share their `beams` must be neighbours.
        """
        numbers = np.array([each.sentence for each in prefixes])
        firsts = run_starts(np.array([id(each.beams) for each in prefixes])).tolist()
        chosen, scores, sites, starts, position = [], [], [], [], 0
        for first, last in zip(firsts, [*firsts[1:], len(prefixes)], strict=True):
            beams, wanted = cast(Beams, prefixes[first].beams), numbers[first:last]
            low, high = np.searchsorted(beams.sentence, [wanted, wanted + 1])
            owner, tree = ranges(low, high - low)
            chosen.append(ChosenTrees(beams.states, tree, first + owner))
            scores.append(beams.score[tree])
            sites.append(beams.frontiers.sites[tree])
            starts.append(beams.frontiers.starts[tree])
            position = max(position, beams.frontiers.position)
        states, encoded = self.scorer.fork([each.encoded for each in prefixes], tokens, chosen)
        universe = self.scorer.universe
        frontiers = Frontiers(universe, stacked(sites, NONE), stacked(starts, NONE), position)
        sentence = np.concatenate([each.prefix for each in chosen])
        return Beams(sentence, np.concatenate(scores), frontiers, states), encoded


def _mean_over_beams(latest: Round, by_tree: np.ndarray) -> np.ndarray:
    """For each prefix, the mean of its trees' values, weighted by the trees' probabilities.

    The values and the result are log probabilities.
    """
    score, firsts = latest.before.score, run_starts(latest.before.sentence)
    total: np.ndarray = np.logaddexp.reduceat(score + by_tree, firsts)
    return np.asarray(total - np.logaddexp.reduceat(score, firsts))
