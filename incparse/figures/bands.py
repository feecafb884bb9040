"""The readings that a page shows at each word, and how each flows into the next word's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from incparse.figures.captions import Contrasts
from incparse.measures.readings import Reading, Readings, sources

if TYPE_CHECKING:
    from incparse.search.timeline import Hypothesis, Timeline

MOST_SHOWN = 5
OTHER = ""  # the letter of the band that holds all the rest

_LEAST_SHOWN, _SERIOUS = 0.001, 0.1
_LETTERS = "ABCDEFGHJK"  # enough for the readings of two neighbouring words
_NOTICEABLE = 0.03  # a change of probability


@dataclass
class Band:
    """A reading keeps its letter from word to word; when it splits, its likeliest part does."""

    letter: str
    probability: float
    places: Sequence[int]  # of its trees in the beam, best first
    caption: str = ""
    trend: str = ""  # "rose", "fell", "new" or nothing
    inflows: dict[str, float] = field(default_factory=dict)  # by the letter of an earlier band


@dataclass
class Column:
    bands: list[Band]
    change: str = ""  # how the leading reading changed its mind about earlier words, if it did


def columns(timeline: Timeline) -> Iterator[Column]:
    """One for each moment."""
    grouping = Readings()
    contrasts = Contrasts(timeline, grouping)
    earlier: list[Reading] = []
    before: list[Band] = []
    for position, moment in enumerate(timeline.moments):
        readings = grouping.of(moment.beam)
        origins = sources(readings, moment.beam, earlier) if position else []
        column = Column(_bands(readings))
        shown = [band for band in column.bands if band.letter != OTHER]
        _inherit(shown, origins, before)
        _caption(shown, contrasts, position, len(readings))
        if position:
            _add_inflows(column.bands, moment.beam, before)
        if position and origins[0]:
            ancestor = next(
                parent
                for place in readings[0].places
                if (parent := moment.beam[place].parent) in earlier[origins[0]].places
            )
            change = contrasts.between(position - 1, ancestor, earlier[0].places[0])
            column.change = f"now {change.first}; before, {change.second}"
            if all(band.probability < _SERIOUS for band in shown[1:]):
                shown[0].caption = change.first  # it says more than a contrast with these
        yield column
        earlier, before = readings, column.bands


def _bands(readings: list[Reading]) -> list[Band]:
    shown = [each for each in readings[:MOST_SHOWN] if each.probability >= _LEAST_SHOWN]
    shown = shown or readings[:1]
    bands = [Band("?", reading.probability, reading.places) for reading in shown]
    if rest := readings[len(shown) :]:
        places = sorted(place for reading in rest for place in reading.places)
        caption = f"{len(rest)} other reading{'s' * (len(rest) > 1)}"
        bands.append(Band(OTHER, sum(reading.probability for reading in rest), places, caption))
    return bands


def _inherit(shown: list[Band], origins: list[int], before: list[Band]) -> None:
    heirless = {rank: band for rank, band in enumerate(before) if band.letter != OTHER}
    known = len(heirless)
    # A letter is free again at once only if its reading was faint and has slipped into "other".
    slipped = set(origins) - set(origins[: len(shown)])
    taken = {
        band.letter
        for rank, band in heirless.items()
        if rank not in slipped or band.probability > _NOTICEABLE
    }
    unused = (letter for letter in _LETTERS if letter not in taken)
    for band, origin in zip(shown, origins or [-1] * len(shown), strict=False):
        if parent := heirless.pop(origin, None):
            gain = band.probability - parent.probability
            band.letter = parent.letter
            band.trend = "rose" if gain > _NOTICEABLE else "fell" if gain < -_NOTICEABLE else ""
        else:
            band.letter, band.trend = next(unused), "new" if origin < known else "rose"


def _caption(shown: list[Band], contrasts: Contrasts, position: int, readings: int) -> None:
    """Each reading is told apart from the likelier one that it most resembles."""
    shown[0].caption = "the only reading" if readings == 1 else "the only likely reading"
    for rank, band in enumerate(shown[1:], 1):
        found = [
            (contrasts.between(position, band.places[0], rival.places[0]), rival)
            for rival in shown[:rank]
        ]
        contrast, rival = max(found, key=lambda pair: (pair[0].position, pair[0].fineness))
        band.caption = f"as {rival.letter}, but " * (rival is not shown[0]) + contrast.first
        if rank == 1:
            shown[0].caption = contrast.second


def _add_inflows(bands: list[Band], beam: Sequence[Hypothesis], before: list[Band]) -> None:
    letters = {place: band.letter for band in before for place in band.places}
    for band in bands:
        band.inflows = defaultdict(float)
        for place in band.places:
            band.inflows[letters[beam[place].parent]] += beam[place].probability
