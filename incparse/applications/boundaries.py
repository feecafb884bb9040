"""Split a transcript into sentences: the channel deleted all marks and capitals."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

from incparse.applications.channels.marks import (
    MARKS,
    STOPS,
    MarkScores,
    is_spoken,
    mark_tagger,
    recased,
)
from incparse.applications.channels.sources import BEAM, Inputs, Model, decode_task
from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.errors import InputError
from incparse.language.model import END, LanguageModel
from incparse.text.tokens import Token, tokenize

MOST_WORDS, MOST_CHARACTERS = 20_000, 200_000
MARGIN = 3.5  # for the decoder; its usual margin doubles the work, and gains nothing on dev data
_MARK_MARGIN = 5.0  # a mark this many nats behind the likeliest one gets no arc


@runtime_checkable
class CanIgnoreCase(Protocol):
    def uncased(self) -> LanguageModel:
        """The same model, summed over all ways to capitalise each word."""


def transcript_model(model: Model) -> Model:
    """A transcript's capitals are only predicted, so ignore them if the model can."""
    return model.uncased() if isinstance(model, CanIgnoreCase) else model


def boundaries(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """End each sentence of each transcript with a full stop or a question mark.

    The source also has capitals and commas, which help the language model but are not written.
    """
    model = transcript_model(model)
    return decode_task("boundaries", lattices, inputs, model, beam, weights, margin=MARGIN)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    if any(len(text) > MOST_CHARACTERS or len(text.split()) > MOST_WORDS for text in texts):
        raise InputError(
            f"The transcript is over the limit of {MOST_WORDS:,} words or {MOST_CHARACTERS:,} "
            "characters. Break it into several lines."
        )
    spoken = [[token for token in tokenize(text) if is_spoken(token.text)] for text in texts]
    words = [[token.text for token in each] for each in spoken]
    predictions = mark_tagger().predict(words, bare=True)
    return [
        Lattice(text, list(_arcs(text, tokens, prediction)))
        for text, tokens, prediction in zip(texts, spoken, predictions, strict=True)
    ]


def _arcs(text: str, tokens: list[Token], prediction: MarkScores) -> Iterator[list[Arc]]:
    """The arcs that leave each node. There is a node before each word, and one before the end."""
    if not tokens:
        yield [Arc(1, (), 0.0, text)]
        return
    opening = recased(tokens[0].text, prediction.casings[0], opens_sentence=True)
    yield [Arc(1, (opening,), 0.0, text[: tokens[0].end])]
    for place, token in enumerate(tokens[1:], 1):
        gap = text[tokens[place - 1].end : token.start]
        arcs = []
        for mark, score in _marks(gap, prediction.marks[place].tolist()):
            word = recased(token.text, prediction.casings[place], opens_sentence=mark in STOPS)
            if mark in STOPS:
                written = _with_mark(gap, mark) + token.text
                arcs.append(Arc(place + 1, (mark, END, word), score, written, 1))
            else:
                arcs.append(Arc(place + 1, (*mark, word), score, gap + token.text))
        yield arcs
    rest = text[tokens[-1].end :]
    scores = dict(zip(MARKS, prediction.marks[-1].tolist(), strict=True))
    yield [Arc(len(tokens) + 1, (mark,), scores[mark], _with_mark(rest, mark)) for mark in STOPS]


def _marks(gap: str, scores: list[float]) -> list[tuple[str, float]]:
    """The marks that may have been deleted from a gap between two words, with their scores."""
    if not any(map(str.isspace, gap)):
        return [("", 0.0)]
    scored = list(zip(MARKS, scores, strict=True))
    if gap.lstrip("\"'”’)")[:1] in (*STOPS, "!"):  # the input already ends a sentence here
        return [("?" if "?" in gap else ".", 0.0)]
    if gap[0] in ",;:":
        return [(",", 0.0)]
    return [(mark, score) for mark, score in scored if score > max(scores) - _MARK_MARGIN]


def _with_mark(gap: str, mark: str) -> str:
    """Add the mark to the gap, unless the input already has punctuation there."""
    return gap if any(typed in gap for typed in ".?!,;:") else mark + gap
