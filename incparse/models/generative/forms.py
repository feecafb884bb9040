"""A word as the generative network sees it: a lower-case form, a casing, and surface clues.

Only A to Z change case, so a form and a pattern of capitals give back exactly one string.
"""

import re
import string
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np

from incparse.text.caching import cached_by_word
from incparse.text.tokens import plain_form

CLUE_BUCKETS = 4096
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_SHAPES = str.maketrans(
    string.ascii_uppercase + string.ascii_lowercase + string.digits, 26 * "X" + 26 * "x" + 10 * "0"
)
_REPEATS = re.compile(r"(.)\1+")


class Casing(IntEnum):
    LOWER = 0
    CAPITAL = 1  # needs one letter
    UPPER = 2  # needs two letters
    MIXED = 3  # any of the other 2 ** letters - 3 patterns


class Description(NamedTuple):
    form: str
    casing: Casing
    letters: int
    clues: tuple[int, ...]  # surface features: hashes of three suffixes, a prefix and the shape


@cached_by_word
def describe(word: str) -> Description:
    plain = plain_form(word)
    form, shape = plain.translate(_LOWER), plain.translate(_SHAPES)
    letters = [mark for mark in shape if mark in "Xx"]
    capitals = letters.count("X")
    if capitals == 0:
        casing = Casing.LOWER
    elif capitals == 1 and letters[0] == "X":
        casing = Casing.CAPITAL
    else:
        casing = Casing.UPPER if capitals == len(letters) else Casing.MIXED
    clues = (form[-1:], form[-2:], form[-3:], form[:2], _REPEATS.sub(r"\1\1", shape)[:8])
    hashed = tuple(crc32(as_bytes(clue), kind) % CLUE_BUCKETS for kind, clue in enumerate(clues))
    return Description(form, casing, len(letters), hashed)


def impossible_casings(letters: np.ndarray) -> np.ndarray:
    """[words, casings]: whether the word has too few letters."""
    return letters[:, None] < np.array([0, 1, 2, 2])


def pattern_costs(casing: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """-log P(pattern of capitals | casing). Only MIXED has several, all equally probable."""
    letters = np.maximum(letters, 2)
    patterns = letters * np.log(2) + np.log1p(-3 * 0.5**letters)
    return np.where(casing == Casing.MIXED, patterns, 0)


def as_bytes(form: str) -> bytes:
    return form.encode(errors="surrogatepass")
