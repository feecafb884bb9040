"""Rescore a recogniser's hypotheses. The recogniser's own score is the channel's score."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from operator import attrgetter

from incparse.applications.channels.lists import MOST_CANDIDATES, candidates_from_text
from incparse.applications.channels.marks import (
    MARKS,
    STOPS,
    MarkScores,
    is_spoken,
    mark_tagger,
    recased,
)
from incparse.applications.channels.sources import BEAM, Inputs, Model, decode_task, rarity
from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.text.tokens import tokenize


def speech(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Each input is one utterance's hypotheses, in a form that `candidates_from_text` reads."""
    return decode_task("speech", lattices, inputs, model, beam, weights, MOST_CANDIDATES)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    return [_lattice(text) for text in texts]


def _lattice(observed: str) -> Lattice:
    candidates = candidates_from_text(observed)
    spoken = [
        [token.text.lower() for token in tokenize(candidate.text) if is_spoken(token.text)]
        for candidate in candidates
    ]
    tagged = list(zip(spoken, mark_tagger().predict(spoken, bare=True), strict=True))
    first_best = tagged[candidates.index(max(candidates, key=attrgetter("score")))]
    arcs = []
    for candidate, (words, prediction) in zip(candidates, tagged, strict=True):
        tokens = _punctuated(words, prediction, *first_best)
        arcs.append(Arc(1, tokens, candidate.score, candidate.text, len(words), rarity(words)))
    return Lattice(observed, [arcs])


def _punctuated(
    words: list[str], own: MarkScores, first_best: list[str], shared: MarkScores
) -> tuple[str, ...]:
    """A hypothesis with capitals and punctuation, like the text that language models learn from.

    Where it can, it takes those predicted for the recogniser's first-best hypothesis (`shared`), so
    that hypotheses differ only in their words.
    """
    casings, commas = own.casings.copy(), set()
    alignment = SequenceMatcher(None, first_best, words).get_opcodes()
    for kind, start, end, own_start, own_end in alignment:
        if kind == "equal":
            casings[own_start:own_end] = shared.casings[start:end]
        aligned = zip(range(own_start, own_end), shared.marks[start:end], strict=False)
        commas |= {place for place, scores in aligned if place and scores.argmax()}
    tokens = []
    for place, word in enumerate(words):
        tokens += [","] * (place in commas)
        tokens.append(recased(word, casings[place], opens_sentence=not place))
    return (*tokens, max(STOPS, key=lambda stop: shared.marks[-1, MARKS.index(stop)]))
