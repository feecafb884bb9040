"""Remembering what was worked out for a word, in bounded memory."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Result = TypeVar("Result")

_WORDS, _LONGEST = 1 << 16, 30


def cached_by_word(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Long strings are not kept: a visitor could fill a server's memory with them."""
    cached = lru_cache(_WORDS)(function)

    @wraps(function)
    def recall(word: str) -> Result:
        return cached(word) if len(word) <= _LONGEST else function(word)

    return recall
