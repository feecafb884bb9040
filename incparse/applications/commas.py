"""Restore commas: the channel deleted them, and left everything else."""

from collections.abc import Iterator, Sequence
from itertools import islice

from incparse.applications.channels.marks import MARKS, MarkScores, mark_tagger
from incparse.applications.channels.sources import BEAM, Inputs, Model, decode_task, sentence_tokens
from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.language.model import END
from incparse.text.tokens import Token

_LOWEST_ODDS = -5.0  # a comma with lower log odds gets no arc
_CLOSING_QUOTES = frozenset("\"'”’»")


def commas(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Add commas to each text. Those that it has are kept, and nothing else changes."""
    return decode_task("commas", lattices, inputs, model, beam, weights)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    split = [sentence_tokens(text) for text in texts]
    words = [
        [token.text for token in tokens if token.text != ","] for each in split for tokens in each
    ]
    predictions = iter(mark_tagger().predict(words, bare=False))
    return [
        Lattice(text, list(_arcs(text, sentences, list(islice(predictions, len(sentences))))))
        for text, sentences in zip(texts, split, strict=True)
    ]


def _arcs(
    text: str, sentences: list[list[Token]], predictions: list[MarkScores]
) -> Iterator[list[Arc]]:
    """The arcs that leave each node. There is a node before each token, and one before the end."""
    node = written = 0  # `written` counts the characters of `text` that earlier arcs cover
    for tokens, prediction in zip(sentences, predictions, strict=True):
        odds = iter(prediction.marks[:, MARKS.index(",")] - prediction.marks[:, 0])
        for previous, token in zip([None, *tokens], tokens, strict=False):
            node += 1
            boundary = (END,) if written and not previous else ()
            plain = Arc(node, (*boundary, token.text), 0.0, text[written : token.end])
            written = token.end
            score = _LOWEST_ODDS if token.text == "," else float(next(odds))
            if previous and score > _LOWEST_ODDS and _allows_comma(previous, token):
                yield [plain, Arc(node, (",", token.text), score, "," + plain.text, 1)]
            else:
                yield [plain]
    yield [Arc(node + 1, (), 0.0, text[written:])]


def _allows_comma(previous: Token, token: Token) -> bool:
    """A comma may not follow another comma, or split a word as it was typed ("did,n't")."""
    return previous.text != "," and (previous.end < token.start or token.text in _CLOSING_QUOTES)
