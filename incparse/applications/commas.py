"""Restore commas: the channel deleted them, and left everything else."""

from collections.abc import Iterator, Sequence
from itertools import islice

from incparse.applications.channels.marks import MARKS, Guess, mark_tagger
from incparse.applications.channels.sources import (
    BEAM,
    Inputs,
    Model,
    decode_task,
    each_input,
    sentence_tokens,
)
from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.language.model import END
from incparse.text.tokens import Token

_UNTHINKABLE = -5.0  # log odds of a comma, below which the language model is not asked
_CLOSING = frozenset("\"'”’»")


def commas(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Add commas to each text. Those that it has are kept, and nothing else changes."""
    return decode_task("commas", lattices(each_input(inputs)), model, beam, weights)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    split = [sentence_tokens(text) for text in texts]
    words = [
        [token.text for token in tokens if token.text != ","] for each in split for tokens in each
    ]
    guesses = iter(mark_tagger().guess(words, bare=False))
    return [
        Lattice(text, list(_arcs(text, sentences, list(islice(guesses, len(sentences))))))
        for text, sentences in zip(texts, split, strict=True)
    ]


def _arcs(text: str, sentences: list[list[Token]], guesses: list[Guess]) -> Iterator[list[Arc]]:
    """A node before each token, and one before the end."""
    node = written = 0
    for tokens, guess in zip(sentences, guesses, strict=True):
        odds = iter(guess.marks[:, MARKS.index(",")] - guess.marks[:, 0])
        for previous, token in zip([None, *tokens], tokens, strict=False):
            node += 1
            opens = (END,) if written and not previous else ()
            plain = Arc(node, (*opens, token.text), 0.0, text[written : token.end])
            written = token.end
            score = _UNTHINKABLE if token.text == "," else float(next(odds))
            if previous and score > _UNTHINKABLE and _has_room(previous, token):
                yield [plain, Arc(node, (",", token.text), score, "," + plain.text, 1)]
            else:
                yield [plain]
    yield [Arc(node + 1, (), 0.0, text[written:])]


def _has_room(previous: Token, token: Token) -> bool:
    """No comma doubles another, or goes inside a typed word."""
    return previous.text != "," and (previous.end < token.start or token.text in _CLOSING)
