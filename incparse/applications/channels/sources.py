"""What the noisy-channel tasks share: their inputs, their language model, and its tokens.

A *source* is the text that was meant, before the channel changed it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, groupby
from math import log

from incparse.applications.calibration.weights import weights_for
from incparse.applications.decoder import COUNT, MARGIN, decode
from incparse.applications.lattice import Lattice, Result, Weights
from incparse.language.model import END, LanguageModel
from incparse.models.protocols import BaseParser
from incparse.text.caching import cached_by_word
from incparse.text.sentences import sentence_lengths
from incparse.text.tokens import Token, check_length, split_at_spaces, tokenize

BEAM = 5  # the number of parses that a prefix's probability is summed over
_LOWEST_FREQUENCY = 1e-8  # wordfreq lists no rarer word
_CLITIC_FREQUENCY = 1e-3  # of "'s" or "n't", which wordfreq lists only as parts of words

Model = BaseParser | LanguageModel | None  # with None, the channel decides alone
Inputs = str | Iterable[str]


def language_model_of(model: Model, beam: int = BEAM) -> LanguageModel | None:
    return model.language_model(beam) if isinstance(model, BaseParser) else model


def decode_task(
    task: str,
    lattices: Callable[[Sequence[str]], Sequence[Lattice]],
    inputs: Inputs,
    model: Model,
    beam: int,
    weights: Weights | None,
    count: int = COUNT,
    margin: float = MARGIN,
) -> list[Result]:
    """Decode the inputs' lattices, with the model's weights for the task unless some are given."""
    found, weights = lattices(input_list(inputs)), weights or weights_for(task, model)
    return decode(found, language_model_of(model, beam), weights, count=count, margin=margin)


def input_list(inputs: Inputs) -> list[str]:
    """A single string is one input."""
    return [inputs] if isinstance(inputs, str) else list(inputs)


def sentence_tokens(text: str) -> list[list[Token]]:
    """The tokens of each sentence, with their offsets in the whole text."""
    check_length(text)
    words = split_at_spaces(text)
    ends = [words[end - 1].end for end in accumulate(sentence_lengths(word.text for word in words))]
    by_sentence = groupby(tokenize(text), lambda token: bisect_left(ends, token.end))
    return [list(tokens) for _, tokens in by_sentence]


def source_tokens(text: str) -> tuple[str, ...]:
    """What a language model reads: the tokens, with END between sentences."""
    ended = ([*(token.text for token in tokens), END] for tokens in sentence_tokens(text))
    return tuple(chain.from_iterable(ended))[:-1]


def is_word(token: str) -> bool:
    """Whether it has a letter or a digit."""
    return any(map(str.isalnum, token))


def rarity(tokens: Iterable[str]) -> float:
    """The unigram surprisal of the words, in nats. Punctuation has none."""
    return sum(_word_rarity(token.lower()) for token in tokens if is_word(token))


@cached_by_word
def _word_rarity(word: str) -> float:
    from wordfreq import word_frequency

    if "'" in word[:2]:
        return -log(_CLITIC_FREQUENCY)
    return -log(word_frequency(word[:100], "en", minimum=_LOWEST_FREQUENCY))
