"""What every word encoder offers. It reads tokens from left to right, and gives a vector for each.

An encoder is used in two ways, which give the same vectors:

    vectors = encoder.encode(sentences)             # whole sentences, at once

    state = encoder.start()                         # or a token at a time
    (the,) = encoder.extend([state], ["The"])
    dog, cat = encoder.extend([the, the], ["dog", "cat"])
    vectors = encoder.vectors([dog, cat])

Extending a state never changes it, so a state can be forked: extended in any number of ways.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from torch import Tensor

    from incparse.text.tokenized import Sentence

END = " "  # the token that ends a sentence; no word can be a space

State = TypeVar("State")
Branches = Iterable[Sequence[str]]  # runs of tokens that may follow one state; none holds END


class WordEncoder(Protocol[State]):
    width: int  # of its vectors

    def encode(self, sentences: Sequence[Sentence], earlier: Sequence[str] = ()) -> Tensor:
        """[prefixes, width]: for each sentence, a row for the empty prefix and one for each token.

        `earlier`, if given, holds the text that comes before each sentence.
        """

    def start(self, earlier: str = "") -> State:
        """The state before the first token of a sentence that follows the text `earlier`."""

    def extend(self, states: Sequence[State], tokens: Sequence[str]) -> list[State]:
        """Each state after one more token. After END, the text goes on with a new sentence."""

    def vectors(self, states: Sequence[State]) -> Tensor:
        """[states, width]"""

    def prefetch(self, states: Sequence[State], branches: Sequence[Branches]) -> list[State]:
        """Equal states, which are faster to extend by the tokens of their branches."""


class WordPredictor(WordEncoder[State], Protocol[State]):
    """An encoder that also predicts tokens. It does not predict the end of a sentence."""

    def score(self, sentences: Sequence[Sentence], earlier: Sequence[str] = ()) -> list[np.ndarray]:
        """For each sentence, log P(token | the text before it) of each token."""

    def score_last_tokens(self, states: Sequence[State]) -> np.ndarray:
        """For each state, log P(its last token | the text before that). END gets 0."""

    def shortened(self, state: State, pieces: int) -> State:
        """The state, remembering only the last `pieces` word pieces of its text."""
