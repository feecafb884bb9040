"""Rescore a recogniser's hypotheses. Its own score stands for the channel."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from operator import attrgetter

from incparse.applications.channels.lists import MOST_CANDIDATES, Offer, offers_from_text
from incparse.applications.channels.marks import (
    MARKS,
    STOPS,
    Guess,
    is_spoken,
    mark_tagger,
    recased,
)
from incparse.applications.channels.sources import (
    BEAM,
    Inputs,
    Model,
    decode_task,
    each_input,
    rarity,
)
from incparse.applications.lattice import Arc, Lattice, Result, Weights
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
        [token.text.lower() for token in tokenize(offer.text) if is_spoken(token.text)]
        for offer in offers
    ]
    heard = list(zip(spoken, mark_tagger().guess(spoken, bare=True), strict=True))
    favourite = heard[offers.index(max(offers, key=attrgetter("score")))]
    arcs = [
        Arc(1, _written(words, guess, *favourite), it.score, it.text, len(words), rarity(words))
        for it, (words, guess) in zip(offers, heard, strict=True)
    ]
    return Lattice(observed, [arcs])


def _written(words: list[str], own: Guess, favourite: list[str], guess: Guess) -> tuple[str, ...]:
    """With the capitals and marks that language models are used to.

    As far as it can, a hypothesis takes those guessed for the recogniser's favourite, so that only
    its words tell it apart.
    """
    casings, pauses = own.casings.copy(), set()
    for kind, start, end, own_start, own_end in SequenceMatcher(
        None, favourite, words
    ).get_opcodes():
        if kind == "equal":
            casings[own_start:own_end] = guess.casings[start:end]
        aligned = zip(range(own_start, own_end), guess.marks[start:end], strict=False)
        pauses |= {place for place, scores in aligned if place and scores.argmax()}
    tokens = []
    for place, word in enumerate(words):
        tokens += [","] * (place in pauses)
        tokens.append(recased(word, casings[place], opens_sentence=not place))
    return (*tokens, max(STOPS, key=lambda stop: guess.marks[-1, MARKS.index(stop)]))
