"""Remove fillers, repeats and repairs: the channel put them in.

The channel alone proposes the likeliest fluent versions, and the language model then reads those.
A speaker meant a reparandum until breaking it off, so the language model reads that too, and then
goes back. Deleting words thus saves nothing: what counts is how well the repair joins on.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from incparse.applications.channels.decoder import decode
from incparse.applications.channels.repairs import Stretch, Utterance, log_odds
from incparse.applications.channels.sources import (
    BEAM,
    Inputs,
    Model,
    decode_task,
    each_input,
    rarity,
    sentence_tokens,
)
from incparse.applications.lattice import BACK, TRY, Arc, Lattice, Result, Weights
from incparse.language.model import END
from incparse.text.tokens import check_length, tokenize

PROPOSALS = 12
_UNTHINKABLE = (
    7.0  # nats behind the channel's favourite, past which the language model is not asked
)
_PAUSE = re.compile(r"\s*(?:,|[-–—]+|…|\.{2,})")
_ENCLOSING = re.compile(r'["“”()\[\]]')
_EMPTY_PAIR = re.compile(r'""|“”|\(\)|\[\]')


def disfluency(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Delete words from each text, with the commas and dashes that set them off."""
    return decode_task("disfluency", lattices(each_input(inputs)), model, beam, weights, PROPOSALS)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    return [Lattice(text, [_proposals(text)]) for text in texts]


def _proposals(text: str) -> list[Arc]:
    check_length(text)
    utterance = Utterance(text)
    stretches = list(utterance.stretches())
    # Here a token is a stretch's number, and the text tells apart versions with other words.
    arcs = [[Arc(place, (), 0.0, form)] for place, form in enumerate([*utterance.forms, ""], 1)]
    for number, stretch in enumerate(stretches):
        if (score := log_odds(utterance, stretch)) > -2 * _UNTHINKABLE:
            kept = arcs[stretch.end][0].text
            arcs[stretch.start].append(Arc(stretch.end + 1, (str(number),), score, kept))
    (found,) = decode([Lattice(text, arcs)], None, count=PROPOSALS, margin=_UNTHINKABLE)
    return [
        _version(utterance, [stretches[int(it)] for it in chain(*each.sentences)], each.channel)
        for each in found.candidates
        if each.channel > found.winner.channel - _UNTHINKABLE
    ]


def _version(utterance: Utterance, deleted: list[Stretch], channel: float) -> Arc:
    text, resumed = "", 0
    false_starts = {}  # by where they stood in the text
    for stretch in deleted:
        text += utterance.typed(resumed, stretch.start, before=not resumed)
        seam = _seam(utterance.gaps, stretch)
        place = len(text) + len(seam) * (stretch.end < len(utterance.words))
        false_starts[place] = utterance.typed(stretch.start, stretch.middle)
        text, resumed = text + seam, stretch.end
    if not deleted or resumed < len(utterance.words):
        text += utterance.typed(resumed, len(utterance.words), before=not resumed)
        text += utterance.gaps[-1]
    tokens = tuple(_spoken(text, false_starts))
    read = len(tokens) - 2 * tokens.count(BACK)
    return Arc(1, tokens, channel, text, read, rarity(tokens))


def _spoken(text: str, false_starts: dict[int, str]) -> Iterator[str]:
    """The tokens of the fluent text, with each false start made and taken back."""
    waiting = sorted(false_starts, reverse=True)

    def abandoned(before: float, opens: bool) -> Iterator[str]:
        while waiting and waiting[-1] <= before:
            tokens = [token.text for token in tokenize(false_starts[waiting.pop()])]
            yield from (TRY, *_capitalised(tokens, opens), BACK)

    for number, sentence in enumerate(sentence_tokens(text)):
        yield from [END] * bool(number)
        for token in sentence:
            yield from abandoned(token.start, token is sentence[0])
            yield from _capitalised([token.text], token is sentence[0])
    yield from abandoned(len(text), opens=False)


def _capitalised(tokens: list[str], opens: bool) -> list[str]:
    """A sentence's capital may have gone with a false start or a filler."""
    return [tokens[0][0].upper() + tokens[0][1:], *tokens[1:]] if opens and tokens else tokens


def _seam(gaps: list[str], stretch: Stretch) -> str:
    """What stands between the words on the two sides of a deletion."""
    before, after = gaps[stretch.start], gaps[stretch.end]
    if stretch.end == len(gaps) - 1:
        if re.search("[.?!]", before):
            return before.rstrip()
        return _PAUSE.sub("", before).rstrip() + _PAUSE.sub("", after)
    if stretch.start == stretch.middle:  # the pauses belong to the filler
        if re.search("[.?!]", _PAUSE.sub("", after)) and stretch.start:
            return before if re.search("[.?!]", before) else after
        if _PAUSE.match(after):
            before = _PAUSE.sub("", before) or " " * bool(stretch.start)
    enclosing = _ENCLOSING.findall("".join(gaps[stretch.start + 1 : stretch.end + 1]))
    return _EMPTY_PAIR.sub("", before + "".join(enclosing))
