"""What the cells of a column look like. Guesses about a table rest on these tests."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise
from typing import TypeVar
from unicodedata import normalize

Value = TypeVar("Value")

_WHOLE_NUMBER = re.compile(r"\s*(\d{1,9})(?:[.,]0+)?\s*")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")
# The first mark separates thousands if it comes again, or if the other mark follows it.
_THOUSANDS = re.compile(
    r"[-+]?\d{1,3}(?P<mark>[.,])(?:\d{3}(?P=mark))*\d{3}(?:(?P=mark)\d{3}|(?!(?P=mark))[.,]\d+)"
)
_CLOSING_MARKS = "\"'”’)]|*/_ "
_OPENING_MARKS = "\"'“‘([|*/_ "


def most(test: Callable[[Value], object], values: Collection[Value]) -> bool:
    """Whether more than half of the values pass the test."""
    return 2 * sum(bool(test(value)) for value in values) > len(values)


def whole_number(cell: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(match[1]) if match else None


def without_thousands(cell: str) -> str:
    """A number without the separators that cannot be decimal marks: 1,280.5 or 1.280,5 or 1 280."""
    number = _SPACED_THOUSANDS.sub("", normalize("NFKC", cell[:100]).strip().replace("−", "-"))
    grouped = _THOUSANDS.fullmatch(number)
    return number.replace(grouped["mark"], "") if grouped else number


def is_whole_number(cell: str) -> bool:
    return whole_number(cell) is not None


def identifier(cell: str) -> str:
    """For comparing the ids of items: 01, 1 and 1.0 are the same."""
    number = whole_number(cell)
    return cell.strip() if number is None else str(number)


def is_placeholder(cell: str) -> bool:
    """Whether the cell stands for nothing, as R's NA does."""
    return cell.strip() in ("NA", "N/A", "#N/A", "NaN", "nan", "NULL", "-")


def word_count(cell: str) -> int:
    """Region marks count as spaces. A label such as "np_long" has two words by this count."""
    return len(re.findall(r"[^\s|*/_]+", cell))


def starts_sentence(cell: str) -> bool:
    return cell.lstrip(_OPENING_MARKS)[:1].isupper()


def starts_small(cell: str) -> bool:
    return cell.lstrip(_OPENING_MARKS)[:1].islower()


def ends_sentence(cell: str) -> bool:
    return cell.rstrip(_CLOSING_MARKS).endswith((".", "!", "?"))


def sentence_openers(cells: Iterable[str]) -> list[str]:
    """The first cell, and each that follows the end of a sentence."""
    return [cell for before, cell in pairwise([".", *cells]) if ends_sentence(before)]


def looks_like_sentence(cell: str) -> bool:
    if ends_sentence(cell):
        return word_count(cell) > 1
    return len(cell.replace("|", " ").split(maxsplit=3)) > 3


def bare(word: str) -> str:
    """For comparing words: "Didn’t," and "didn't" are both "didnt"."""
    return "".join(filter(str.isalnum, word)).casefold()
