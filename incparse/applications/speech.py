"""Rescore a recogniser's hypotheses. Its own score stands for the channel."""

from collections.abc import Sequence

from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.applications.lists import MOST_CANDIDATES, Offer, offers_from_text
from incparse.applications.marks import MARKS, Guess, is_spoken, mark_tagger, recased
from incparse.applications.sources import BEAM, Inputs, Model, decode_task, each_input, rarity
from incparse.text.tokens import tokenize


def speech(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Each input is one utterance's hypotheses, in a form that `offers_from_text` reads."""
    return decode_task(
        "speech", lattices(each_input(inputs)), model, beam, weights, MOST_CANDIDATES
    )


def lattices(texts: Sequence[str]) -> list[Lattice]:
    return [_lattice(text, offers_from_text(text)) for text in texts]


def _lattice(observed: str, offers: list[Offer]) -> Lattice:
    spoken = [
        [token.text for token in tokenize(offer.text) if is_spoken(token.text)] for offer in offers
    ]
    guesses = mark_tagger().guess(spoken, bare=True)
    arcs = [
        Arc(1, _as_written(words, guess), offer.score, offer.text, len(words), rarity(words))
        for offer, words, guess in zip(offers, spoken, guesses, strict=True)
    ]
    return Lattice(observed, [arcs])


def _as_written(words: list[str], guess: Guess) -> tuple[str, ...]:
    """With the likeliest capitals and marks, as language models are used to them."""
    tokens: list[str] = []
    for place, word in enumerate(words):
        if place and guess.marks[place].argmax():
            tokens.append(",")
        tokens.append(recased(word, guess.casings[place], opens_sentence=not place))
    return (*tokens, MARKS[2 + guess.marks[-1, 2:].argmax()])
