"""The player's chart of the beam over time: a column for each word, and a band for each reading.

A band is as wide as its reading is probable. It is joined to the bands of the word before from
which its trees grew.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from incparse.figures.captions import contrast_at, contrast_of_readings
from incparse.measures.changes import changes_of_mind
from incparse.measures.readings import Reading, readings_over_time, share_of, sources
from incparse.measures.roles import Roles

if TYPE_CHECKING:
    from incparse.search.timeline import Hypothesis, Timeline

MOST_SHOWN = 5
OTHER = ""  # the letter of the band that holds all the readings that are not shown

_LEAST_SHOWN = 0.001  # a less probable reading has no band of its own
_SERIOUS_RIVAL = 0.1  # the probability from which a reading competes with the leading one
_MAIN_RIVAL = 0.25  # a main rival has at least this fraction of the second reading's probability
_LETTERS = "ABCDEFGHJK"  # enough for the readings of two neighbouring words
_NOTICEABLE = 0.03  # a smaller change of probability is not marked as a rise or a fall


@dataclass
class Band:
    """One reading at one word.

    A reading keeps its letter from word to word. When it splits into several, the most probable
    of them keeps the letter.
    """

    letter: str
    probability: float
    places: Sequence[int]  # of its trees in the beam, best first
    caption: str = ""
    trend: str = ""  # "rose", "fell", "new" or nothing
    # The probability that comes from each band of the word before, by that band's letter.
    inflows: dict[str, float] = field(default_factory=dict)


@dataclass
class Column:
    bands: list[Band]
    change: str = ""  # how the leading reading changed its mind about earlier words, if it did


def columns(timeline: Timeline) -> Iterator[Column]:
    """A column for each word, and one for the end of the sentence."""
    over_time = readings_over_time(timeline)
    changes = changes_of_mind(timeline, over_time)
    earlier: list[Reading] = []
    before: list[Band] = []
    for position, moment in enumerate(timeline.moments):
        readings, change = over_time[position], next(changes)
        origins = sources(readings, moment.beam, earlier) if position else []
        column = Column(_bands(readings, moment.beam))
        shown = [band for band in column.bands if band.letter != OTHER]
        _assign_letters(shown, origins, before)
        _assign_captions(shown, moment.beam, len(readings))
        if position:
            _add_inflows(column.bands, moment.beam, before)
        if change and (said := contrast_at(change.position, change.now, change.before)):
            column.change = f"now {said.first}; before, {said.second}"
            if all(band.probability < _SERIOUS_RIVAL for band in shown[1:]):
                shown[0].caption = said.first  # its main rival is the reading that it displaced
        yield column
        earlier, before = readings, column.bands


def _bands(readings: list[Reading], beam: Sequence[Hypothesis]) -> list[Band]:
    shown = [each for each in readings[:MOST_SHOWN] if each.probability >= _LEAST_SHOWN]
    shown = shown or readings[:1]
    bands = [Band("?", share_of(beam, reading.places), reading.places) for reading in shown]
    if rest := readings[len(shown) :]:
        places = sorted(place for reading in rest for place in reading.places)
        caption = f"{len(rest)} other reading{'s' * (len(rest) > 1)}"
        bands.append(Band(OTHER, share_of(beam, places), places, caption))
    return bands


def _assign_letters(shown: list[Band], origins: list[int], before: list[Band]) -> None:
    """Give each band a letter and a trend. `origins` are the ranks of the readings' parents."""
    unclaimed = {rank: band for rank, band in enumerate(before) if band.letter != OTHER}
    known = len(unclaimed)
    # The last word's letters are not given to new readings, because that would confuse the viewer.
    # The exception is an improbable reading that has now moved into the band of other readings.
    hidden = set(origins) - set(origins[: len(shown)])
    taken = {
        band.letter
        for rank, band in unclaimed.items()
        if rank not in hidden or band.probability > _NOTICEABLE
    }
    unused = (letter for letter in _LETTERS if letter not in taken)
    for band, origin in zip(shown, origins or [-1] * len(shown), strict=False):
        if parent := unclaimed.pop(origin, None):
            gain = band.probability - parent.probability
            band.letter = parent.letter
            band.trend = "rose" if gain > _NOTICEABLE else "fell" if gain < -_NOTICEABLE else ""
        else:
            rose = "rose" if band.probability > _NOTICEABLE else ""
            band.letter, band.trend = next(unused), "new" if origin < known else rose


def _assign_captions(shown: list[Band], beam: Sequence[Hypothesis], readings: int) -> None:
    """Name each reading against its main rival, at the latest word where the two differ.

    The main rival of any other reading is the leading one. That of the leading reading is the
    second, or one that is nearly as probable and differs at a later word.
    """
    leader, *others = shown
    if not others:
        leader.caption = "the only reading" if readings == 1 else "the only likely reading"
        return
    roles = {band.letter: Roles(beam[band.places[0]].root) for band in shown}
    against_leader = [
        contrast_of_readings(roles[band.letter], roles[leader.letter]) for band in others
    ]
    rivals = sum(band.probability >= _MAIN_RIVAL * others[0].probability for band in others)
    leader.caption = max(against_leader[:rivals], key=lambda contrast: contrast.position).second
    named = {leader.caption: leader}
    for band, contrast in zip(others, against_leader, strict=True):
        band.caption = contrast.first
        while twin := named.get(band.caption):  # the same is true of a more probable reading
            contrast = contrast_of_readings(roles[band.letter], roles[twin.letter])
            band.caption = f"as {twin.letter}, but {contrast.first}"
        named[band.caption] = band


def _add_inflows(bands: list[Band], beam: Sequence[Hypothesis], before: list[Band]) -> None:
    letters = {place: band.letter for band in before for place in band.places}
    for band in bands:
        band.inflows = defaultdict(float)
        for place in band.places:
            band.inflows[letters[beam[place].parent]] += beam[place].probability
