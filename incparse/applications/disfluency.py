"""Remove fillers, repeats and repairs: the channel put them in.

The channel alone proposes the likeliest fluent versions, and the language model then reads those.
It also reads each reparandum (the words that a repair replaces), because the speaker meant those
words until breaking off. It then continues from before the reparandum. So a version gains nothing
by having fewer words: what counts is how well the repair fits the words before it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from incparse.applications.channels.repairs import Deletion, Utterance, log_odds
from incparse.applications.channels.sources import (
    BEAM,
    Inputs,
    Model,
    decode_task,
    rarity,
    sentence_tokens,
)
from incparse.applications.decoder import decode
from incparse.applications.lattice import FALSE_START, RESTART, Arc, Lattice, Result, Weights
from incparse.language.model import END
from incparse.text.tokens import check_length, tokenize

PROPOSALS = 12
_MARGIN = 7.0  # a version this many nats behind the channel's best is not proposed
_PAUSE = re.compile(r"\s*(?:,|[-–—]+|…|\.{2,})")
_ENCLOSING = re.compile(r'["“”()\[\]]')
_EMPTY_PAIR = re.compile(r'""|“”|\(\)|\[\]')


def disfluency(
    inputs: Inputs, model: Model, *, beam: int = BEAM, weights: Weights | None = None
) -> list[Result]:
    """Delete words from each text, with the commas and dashes that set them off."""
    return decode_task("disfluency", lattices, inputs, model, beam, weights, PROPOSALS)


def lattices(texts: Sequence[str]) -> list[Lattice]:
    return [Lattice(text, [_proposals(text)]) for text in texts]


def _proposals(text: str) -> list[Arc]:
    """The best fluent versions by the channel alone, each as one arc."""
    check_length(text)
    utterance = Utterance(text)
    deletions = list(utterance.deletions())
    # The decoder finds the best sets of deletions. An arc that deletes has the deletion's index
    # as its token. Its text is the next kept word, so that equal versions are merged.
    arcs = [[Arc(place, (), 0.0, form)] for place, form in enumerate([*utterance.forms, ""], 1)]
    for number, deletion in enumerate(deletions):
        if (score := log_odds(utterance, deletion)) > -2 * _MARGIN:
            kept = arcs[deletion.end][0].text
            arcs[deletion.start].append(Arc(deletion.end + 1, (str(number),), score, kept))
    (found,) = decode([Lattice(text, arcs)], None, count=PROPOSALS, margin=_MARGIN)
    return [
        _version(utterance, [deletions[int(it)] for it in chain(*each.sentences)], each.channel)
        for each in found.candidates
        if each.channel > found.winner.channel - _MARGIN
    ]


def _version(utterance: Utterance, deleted: list[Deletion], channel: float) -> Arc:
    """The arc for the utterance without the deleted words."""
    text, resumed = "", 0
    false_starts = {}  # each reparandum, by its offset in the fluent text
    for deletion in deleted:
        text += utterance.typed(resumed, deletion.start, before=not resumed)
        gap = _gap_left(utterance.gaps, deletion)
        place = len(text) + len(gap) * (deletion.end < len(utterance.words))
        false_starts[place] = utterance.typed(deletion.start, deletion.middle)
        text, resumed = text + gap, deletion.end
    if not deleted or resumed < len(utterance.words):
        text += utterance.typed(resumed, len(utterance.words), before=not resumed)
        text += utterance.gaps[-1]
    tokens = tuple(_with_false_starts(text, false_starts))
    units = len(tokens) - 2 * tokens.count(RESTART)  # without the markers of false starts
    return Arc(1, tokens, channel, text, units, rarity(tokens))


def _with_false_starts(text: str, false_starts: dict[int, str]) -> Iterator[str]:
    """The tokens of the fluent text, with each false start between FALSE_START and RESTART."""
    waiting = sorted(false_starts, reverse=True)

    def abandoned(before: float, opens: bool) -> Iterator[str]:
        while waiting and waiting[-1] <= before:
            tokens = [token.text for token in tokenize(false_starts[waiting.pop()])]
            yield from (FALSE_START, *_capitalised(tokens, opens), RESTART)

    for number, sentence in enumerate(sentence_tokens(text)):
        yield from [END] * bool(number)
        for token in sentence:
            yield from abandoned(token.start, token is sentence[0])
            yield from _capitalised([token.text], token is sentence[0])
    yield from abandoned(len(text), opens=False)


def _capitalised(tokens: list[str], opens: bool) -> list[str]:
    """Capitalise a sentence's first token, since the original first word may have been deleted."""
    return [tokens[0][0].upper() + tokens[0][1:], *tokens[1:]] if opens and tokens else tokens


def _gap_left(gaps: list[str], deletion: Deletion) -> str:
    """The punctuation and spaces that remain between the words on the two sides of a deletion."""
    before, after = gaps[deletion.start], gaps[deletion.end]
    if deletion.end == len(gaps) - 1:
        if re.search("[.?!]", before):
            return before.rstrip()
        return _PAUSE.sub("", before).rstrip() + _PAUSE.sub("", after)
    if deletion.start == deletion.middle:  # only a filler goes, and its commas with it
        if re.search("[.?!]", _PAUSE.sub("", after)) and deletion.start:
            return before if re.search("[.?!]", before) else after
        if _PAUSE.match(after):
            before = _PAUSE.sub("", before) or " " * bool(deletion.start)
    enclosing = _ENCLOSING.findall("".join(gaps[deletion.start + 1 : deletion.end + 1]))
    return _EMPTY_PAIR.sub("", before + "".join(enclosing))
