"""Pick among translations.

The original is not at hand, so the other candidates stand in for it: the channel prefers a
candidate that says what they say.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from incparse.applications.channels.lists import MOST_CANDIDATES, Offer, offers_from_text
from incparse.applications.channels.sources import (
    BEAM,
    Inputs,
    Model,
    decode_task,
    each_input,
    rarity,
    source_tokens,
)
from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.text.tokens import plain_form

Grams = Counter[str | tuple[str, str]]


def translation(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Each input is one text's translations, in a form that `offers_from_text` reads."""
    found = lattices(each_input(inputs))
    return decode_task("translation", found, model, beam, weights, MOST_CANDIDATES)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    return [_lattice(text, offers_from_text(text)) for text in texts]


def _lattice(observed: str, offers: list[Offer]) -> Lattice:
    sources = [source_tokens(offer.text) for offer in offers]
    grams = [_grams(tokens) for tokens in sources]
    arcs = [
        Arc(1, tokens, offer.score - _distance(own, grams), offer.text, len(tokens), rarity(tokens))
        for offer, tokens, own in zip(offers, sources, grams, strict=True)
    ]
    return Lattice(observed, [arcs])


def _grams(tokens: Sequence[str]) -> Grams:
    words = [plain_form(token).lower() for token in tokens]
    return Counter([*words, *pairwise(words)])


def _distance(own: Grams, everyone: list[Grams]) -> float:
    """How many words and pairs of words it adds to or drops from another, on average."""
    shared = sum((own & other).total() for other in everyone) / len(everyone)
    return own.total() + sum(other.total() for other in everyone) / len(everyone) - 2 * shared
