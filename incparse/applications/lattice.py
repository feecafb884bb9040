"""The sources that a channel allows for one observation, and what a decoder makes of them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

TRY, BACK = "( ", " )"  # tokens that no word can be


class Arc(NamedTuple):
    """A stretch of a source. END among its tokens closes one sentence and starts another.

    Tokens between TRY and BACK are a false start: they are read and paid for, then forgotten.
    """

    target: int  # a later node
    tokens: tuple[str, ...]  # what the language model reads; none for a deletion
    channel: float  # the channel's log score
    text: str  # what the arc adds to the output, with its spacing
    units: int = 0  # how many times it earns Weights.bonus: its words or marks, as the task likes
    rarity: float = 0.0  # its words' surprisal out of context, which Weights.rarity gives back


class Lattice(NamedTuple):
    """Arcs by the node that they leave. Every path from node 0 to node len(arcs) is a source."""

    observed: str
    arcs: Sequence[Sequence[Arc]]


def lattice_from_candidates(
    observed: str, candidates: Iterable[tuple[str, Sequence[str], float]]
) -> Lattice:
    """Each as its text, its tokens and its channel score. Every token earns the bonus."""
    arcs = [Arc(1, tuple(tokens), score, text, len(tokens)) for text, tokens, score in candidates]
    return Lattice(observed, [arcs])


class Weights(NamedTuple):
    """A source's score is channel + language · log P(source) + bonus · units + rarity · its rarity.

    The last two make up for a language model's liking for few words and for common ones.
    """

    language: float = 1.0
    bonus: float = 0.0
    rarity: float = 0.0

    def score(self, candidate: "Candidate") -> float:
        extras = self.bonus * candidate.units + self.rarity * candidate.rarity
        return candidate.channel + self.language * candidate.language + extras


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
