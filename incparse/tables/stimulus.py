"""A sentence of an experiment, with the words that readers saw and the user's own columns."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from incparse.progress import report_progress
from incparse.tables.checks import doubt_about, problem_with
from incparse.tables.table import Cells, Row
from incparse.text.tokens import split_at_spaces, tokenize

MAX_REGION = 1_000  # the highest number that a region may be given
NO_ROW = 0  # the line of a word that readers saw, but that has no row in the user's table

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_LEANS_LEFT = re.compile(r"(?i)[,.;:?!)\]”]|%(?!\w)|''|(?:['’](?:s|re|ve|ll|d|m)|n['’]t)\b")
_LEANS_RIGHT = re.compile(r"(?:^| )(?:[(\[“‘$£€]+|``)$")


class Part(NamedTuple):
    """A displayed word or a region: sentence[start:end], and the user's row for it."""

    start: int
    end: int
    cells: Cells
    line: int


class Stimulus(NamedTuple):
    sentence: str
    line: int
    words: list[Part]
    regions: list[Part]
    problem: str = ""  # why it cannot be measured
    doubt: str = ""  # why readers may not have seen it as it stands
    continues: bool = False  # whether readers saw it straight after the stimulus before
    sheet: str = ""  # where several sheets are read together

    @property
    def place(self) -> str:
        """For a message."""
        return f"sheet {self.sheet!r}, " * bool(self.sheet) + f"line {self.line}"

    def region_at(self, offset: int) -> int:
        """The index of the region that holds this character."""
        return bisect_right(self.regions, offset, key=lambda region: region.start) - 1


@dataclass
class Stimuli:
    """A file's stimuli, which can be read once."""

    name: str
    columns: Cells
    stimuli: Iterator[Stimulus]
    word_column: str = ""  # in a table with a word a row, if it has the words as displayed
    notes: list[str] = field(default_factory=list)  # how the file was read
    reordered: bool = False  # whether the stimuli come in another order than the file's rows


def stimulus_from_regions(contents: Iterable[str], row: Row) -> Stimulus:
    """A sentence that stands in one row."""
    return stimulus_from_region_rows([(content, row) for content in contents])


def stimulus_from_region_rows(regions: list[tuple[str, Row]]) -> Stimulus:
    """Each region's text comes with the row that it stands in."""
    sentence, parts = join_parts(regions)
    whole = checked_stimulus(sentence, [], parts, [row for _, row in regions])
    words = [
        parts[whole.region_at(word.start)]._replace(start=word.start, end=word.end)
        for word in split_at_spaces(sentence)
    ]
    return whole._replace(words=words or [Part(0, 0, parts[0].cells, whole.line)])


def checked_stimulus(
    sentence: str, words: list[Part], regions: list[Part], rows: list[Row]
) -> Stimulus:
    """Its line is that of its first row with a problem, or else that of its first row."""
    faulty = [row for row in rows if row.problem]
    line = next(row.line for row in (*faulty, *rows) if row.line != NO_ROW)
    problem = faulty[0].problem if faulty else problem_with(sentence)
    doubt = "" if problem else doubt_about(sentence)
    return Stimulus(sentence, line, words, regions, problem, doubt)


def join_parts(texts: Iterable[tuple[str, Row]]) -> tuple[str, list[Part]]:
    """The sentence as it would be typed, and the place of each word or region in it."""
    pieces, parts = [], []
    length, tail, in_quotes = 0, "", False
    for typed, row in texts:
        report_progress()
        text = re.sub(r"[^\S\t]+", " ", typed.translate(_INVISIBLE).strip())
        piece = " " + text if tail and text and _needs_space(tail, text, in_quotes) else text
        pieces.append(piece)
        length, tail = length + len(piece), (tail + piece)[-100:]
        in_quotes ^= text.count('"') % 2 == 1
        parts.append(Part(length - len(text), length, row.cells, row.line))
    return "".join(pieces), parts


def _needs_space(before: str, text: str, in_quotes: bool) -> bool:
    """Punctuation stays with its word, unless the two would become one token, as "U.S" and "."."""
    is_quote_edge = in_quotes and (text.startswith('"') or before.rpartition(" ")[2] == '"')
    if not (is_quote_edge or _LEANS_LEFT.match(text) or _LEANS_RIGHT.search(before)):
        return True
    return all(token.start != len(before) for token in tokenize(before + text[:100]))
