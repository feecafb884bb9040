"""A sentence of an experiment, with the words that readers saw and the user's own columns."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from incparse.errors import InputError
from incparse.text.tokens import check_length, split_at_spaces, tokenize

Cells = tuple[str, ...]

REGION_MARK = "|"
NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_LEANS_LEFT = re.compile(r"[,.;:?!)\]”]|['’]s\b|n['’]t\b")


class Part(NamedTuple):
    """A displayed word or a region: sentence[start:end], and the user's cells for it."""

    start: int
    end: int
    cells: Cells


class Stimulus(NamedTuple):
    sentence: str
    line: int
    words: list[Part]
    regions: list[Part]
    problem: str = ""  # why it cannot be measured
    continues: bool = False  # whether readers saw it straight after the stimulus before

    def region_at(self, offset: int) -> int:
        """The index of the region that holds this character."""
        return bisect_right(self.regions, offset, key=lambda region: region.start) - 1


@dataclass
class Stimuli:
    """A file's stimuli, which can be read once."""

    name: str
    columns: Cells
    stimuli: Iterator[Stimulus]
    word_column: str = ""  # in a table with a word a row
    notes: list[str] = field(default_factory=list)  # how the file was understood


@dataclass(frozen=True)
class Layout:
    """What the user says about a file. Whatever is left out is found, or asked for."""

    columns: Sequence[str] = ()  # those that hold a sentence each
    word_column: str = ""
    group_by: Sequence[str] = ()  # with a word a row, the columns that identify a sentence
    running_text: bool = False
    sheet: str = ""


def stimulus_from_text(text: str, line: int, cells: Cells = (), problem: str = "") -> Stimulus:
    """One sentence, perhaps with regions marked: "While she dressed|, the baby|cried"."""
    return stimulus_from_regions(text.split(REGION_MARK), line, cells, problem)


def stimulus_from_regions(
    contents: Sequence[str], line: int, cells: Cells = (), problem: str = ""
) -> Stimulus:
    sentence, regions = "", []
    for content in contents:
        if sentence and content and _needs_space(sentence, content):
            sentence += " "
        regions.append(Part(len(sentence), len(sentence) + len(content), cells))
        sentence += content
    words = [Part(word.start, word.end, cells) for word in split_at_spaces(sentence)]
    problem = problem or problem_with(sentence)
    return Stimulus(sentence, line, words or [Part(0, 0, cells)], regions, problem)


def _needs_space(before: str, content: str) -> bool:
    """Punctuation that opens a region stays with the word before, unless the two would fuse."""
    if before[-1].isspace() or content[0].isspace():
        return False
    if not _LEANS_LEFT.match(content):
        return True
    tail = before[-100:]
    return all(token.start != len(tail) for token in tokenize(tail + content[:100]))


def problem_with(sentence: str) -> str:
    if not sentence.strip():
        return "there is no sentence"
    if "\ufffd" in sentence:
        return NOT_UTF8
    try:
        check_length(sentence)
    except InputError as error:
        return str(error)
    return ""
