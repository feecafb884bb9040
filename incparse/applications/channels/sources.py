"""The language model of a task, from whatever the caller has, and what all tasks do with it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, groupby
from math import log
from typing import Any, NamedTuple, Protocol, runtime_checkable

from incparse.applications.calibration.tuning import weights_for
from incparse.applications.channels.decoder import COUNT, MARGIN, decode
from incparse.applications.lattice import Lattice, Result, Weights
from incparse.language.model import END, LanguageModel
from incparse.text.caching import cached_by_word
from incparse.text.sentences import sentence_lengths
from incparse.text.tokens import Token, check_length, split_at_spaces, tokenize

BEAM = 5  # the parses that a prefix's probability is summed over
CHANNEL_ALONE = "channel alone"
_RAREST = 1e-8  # where wordfreq's list ends


@runtime_checkable
class ParserLike(Protocol):
    card: dict[str, Any]

    def language_model(self, beam: int) -> LanguageModel: ...


Model = ParserLike | LanguageModel | None
Inputs = str | Iterable[str]


class Source(NamedTuple):
    """A model of what people mean to say. Weights and results are kept under its name."""

    name: str
    model: LanguageModel | None


def source_of(model: Model, beam: int = BEAM) -> Source:
    if model is None:
        return Source(CHANNEL_ALONE, None)
    if isinstance(model, ParserLike):
        return Source(model.card["kind"], model.language_model(beam))
    return Source(getattr(model, "name", "default"), model)


def decode_task(
    task: str,
    lattices: Sequence[Lattice],
    model: Model,
    beam: int,
    weights: Weights | None,
    count: int = COUNT,
    margin: float = MARGIN,
) -> list[Result]:
    """With the weights that were tuned for this task and model, unless others are given."""
    source = source_of(model, beam)
    weights = weights or weights_for(task, source.name)
    return decode(lattices, source.model, weights, count=count, margin=margin)


def each_input(inputs: Inputs) -> list[str]:
    return [inputs] if isinstance(inputs, str) else list(inputs)


def sentence_tokens(text: str) -> list[list[Token]]:
    """By sentence, with their offsets in the whole text."""
    check_length(text)
    words = split_at_spaces(text)
    ends = [words[end - 1].end for end in accumulate(sentence_lengths(word.text for word in words))]
    by_sentence = groupby(tokenize(text), lambda token: bisect_left(ends, token.end))
    return [list(tokens) for _, tokens in by_sentence]


def source_tokens(text: str) -> tuple[str, ...]:
    """What a language model reads: the tokens, with END between sentences."""
    ended = ([*(token.text for token in tokens), END] for tokens in sentence_tokens(text))
    return tuple(chain.from_iterable(ended))[:-1]


def rarity(tokens: Iterable[str]) -> float:
    """The words' surprisal out of context, in nats. Punctuation has none."""
    return sum(_word_rarity(token.lower()) for token in tokens if any(map(str.isalnum, token)))


@cached_by_word
def _word_rarity(word: str) -> float:
    from wordfreq import word_frequency

    if "'" in word[:2]:  # a clitic, which the list has only as part of a word
        return -log(1e-3)
    return -log(word_frequency(word[:100], "en", minimum=_RAREST))
