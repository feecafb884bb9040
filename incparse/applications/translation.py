"""Pick among translations.

The original is not given, so the channel compares each candidate with the others. It prefers the
candidate that shares most with them, as in minimum Bayes risk decoding.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from incparse.applications.channels.lists import MOST_CANDIDATES, candidates_from_text
from incparse.applications.channels.sources import (
    BEAM,
    Inputs,
    Model,
    decode_task,
    rarity,
    source_tokens,
)
from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.text.tokens import plain_form

NGrams = Counter[str | tuple[str, str]]


def translation(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Each input is one text's translations, in a form that `candidates_from_text` reads."""
    return decode_task("translation", lattices, inputs, model, beam, weights, MOST_CANDIDATES)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    return [_lattice(text) for text in texts]


def _lattice(observed: str) -> Lattice:
    candidates = candidates_from_text(observed)
    sources = [source_tokens(candidate.text) for candidate in candidates]
    ngrams = [_ngrams(tokens) for tokens in sources]
    arcs = []
    for candidate, tokens, own in zip(candidates, sources, ngrams, strict=True):
        channel = candidate.score - _distance(own, ngrams)
        arcs.append(Arc(1, tokens, channel, candidate.text, len(tokens), rarity(tokens)))
    return Lattice(observed, [arcs])


def _ngrams(tokens: Sequence[str]) -> NGrams:
    words = [plain_form(token).lower() for token in tokens]
    return Counter([*words, *pairwise(words)])


def _distance(own: NGrams, candidates: list[NGrams]) -> float:
    """The mean number of unigrams and bigrams by which one candidate differs from each."""
    shared = sum((own & other).total() for other in candidates) / len(candidates)
    return own.total() + sum(other.total() for other in candidates) / len(candidates) - 2 * shared
