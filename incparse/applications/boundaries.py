"""Split a transcript into sentences: the channel deleted all marks and capitals."""

from collections.abc import Iterator, Sequence

from incparse.applications.channels.marks import (
    MARKS,
    STOPS,
    Guess,
    is_spoken,
    mark_tagger,
    recased,
)
from incparse.applications.channels.sources import BEAM, Inputs, Model, decode_task, each_input
from incparse.applications.lattice import Arc, Lattice, Result, Weights
from incparse.errors import InputError
from incparse.language.model import END
from incparse.language.trigram import Trigram
from incparse.text.tokens import Token, tokenize

MOST_WORDS, MOST_CHARACTERS = 20_000, 200_000
MARGIN = 3.5  # of the decoder; a wider one doubles the work, and gains nothing on dev data
_UNTHINKABLE = 5.0  # nats behind the likeliest mark, past which the language model is not asked


def boundaries(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """End each sentence of each transcript with a full stop or a question mark.

    The source also has capitals and commas, which help the language model but are not written.
    """
    if isinstance(model, Trigram):
        model = model.uncased()  # it does better so on dev data
    found = lattices(each_input(inputs))
    return decode_task("boundaries", found, model, beam, weights, margin=MARGIN)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    if any(len(text) > MOST_CHARACTERS or len(text.split()) > MOST_WORDS for text in texts):
        raise InputError(
            f"The transcript is over the limit of {MOST_WORDS:,} words or {MOST_CHARACTERS:,} "
            "characters. Break it into several lines."
        )
    spoken = [[token for token in tokenize(text) if is_spoken(token.text)] for text in texts]
    guesses = mark_tagger().guess([[token.text for token in each] for each in spoken], bare=True)
    return [
        Lattice(text, list(_arcs(text, tokens, guess)))
        for text, tokens, guess in zip(texts, spoken, guesses, strict=True)
    ]


def _arcs(text: str, tokens: list[Token], guess: Guess) -> Iterator[list[Arc]]:
    """A node before each word, and one before the end."""
    if not tokens:
        yield [Arc(1, (), 0.0, text)]
        return
    yield [Arc(1, (recased(tokens[0].text, guess.casings[0], True),), 0.0, text[: tokens[0].end])]
    for place, token in enumerate(tokens[1:], 1):
        gap = text[tokens[place - 1].end : token.start]
        arcs = []
        for mark, score in _marks(gap, guess.marks[place].tolist()):
            word = recased(token.text, guess.casings[place], opens_sentence=mark in STOPS)
            if mark in STOPS:
                written = _stopped(gap, mark) + token.text
                arcs.append(Arc(place + 1, (mark, END, word), score, written, 1))
            else:
                arcs.append(Arc(place + 1, (*mark, word), score, gap + token.text))
        yield arcs
    rest = text[tokens[-1].end :]
    scores = dict(zip(MARKS, guess.marks[-1].tolist(), strict=True))
    yield [Arc(len(tokens) + 1, (mark,), scores[mark], _stopped(rest, mark)) for mark in STOPS]


def _marks(gap: str, scores: list[float]) -> list[tuple[str, float]]:
    """What may have stood in a gap between two words."""
    if not any(map(str.isspace, gap)):
        return [("", 0.0)]
    scored = list(zip(MARKS, scores, strict=True))
    if gap.lstrip("\"'”’)")[:1] in (*STOPS, "!"):  # the writer's own stop
        return [("?" if "?" in gap else ".", 0.0)]
    if gap[0] in ",;:":
        return [(",", 0.0)]
    return [(mark, score) for mark, score in scored if score > max(scores) - _UNTHINKABLE]


def _stopped(gap: str, mark: str) -> str:
    return gap if any(typed in gap for typed in ".?!,;:") else mark + gap
