"""A lattice holds the sources that a channel allows for one input. A Result ranks the best."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from incparse.models.calibration import Weights as Weights

# These two tokens enclose a false start. No real token contains a space.
FALSE_START, RESTART = "( ", " )"


class Arc(NamedTuple):
    """A part of a source. An END among its tokens closes one sentence and starts another.

    The probability of tokens between FALSE_START and RESTART counts, but the language model then
    continues as if they had not been there.
    """

    target: int  # a later node
    tokens: tuple[str, ...]  # what the language model reads; none for a deletion
    channel: float  # the channel's log score
    text: str  # what the arc adds to the output, with its spacing
    units: int = 0  # multiplies Weights.bonus; the task counts its words or its added marks
    rarity: float = 0.0  # multiplies Weights.rarity; the unigram surprisal of its words


class Lattice(NamedTuple):
    """arcs[n] are the arcs that leave node n. Every path from node 0 to node len(arcs) is a
    source.
    """

    observed: str
    arcs: Sequence[Sequence[Arc]]


def lattice_from_candidates(
    observed: str, candidates: Iterable[tuple[str, Sequence[str], float]]
) -> Lattice:
    """A candidate is its text, its tokens and its channel score. Each token is one unit."""
    arcs = [Arc(1, tuple(tokens), score, text, len(tokens)) for text, tokens, score in candidates]
    return Lattice(observed, [arcs])


class Candidate(NamedTuple):
    text: str
    sentences: tuple[tuple[str, ...], ...]  # the tokens that the language model read
    channel: float
    language: float  # natural log probability, before weighting
    units: int
    score: float
    rarity: float = 0.0


class Result(NamedTuple):
    observed: str
    candidates: list[Candidate]  # best first, and never empty

    @property
    def winner(self) -> Candidate:
        return self.candidates[0]

    @property
    def text(self) -> str:
        return self.winner.text

    def as_json(self) -> dict[str, Any]:
        candidates = [candidate._asdict() for candidate in self.candidates]
        return {"observed": self.observed, "text": self.text, "candidates": candidates}
