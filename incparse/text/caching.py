"""A cache for functions of a word, in bounded memory."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

Result = TypeVar("Result")
More = ParamSpec("More")

_WORDS, _LONGEST = 1 << 16, 30


def cached_by_word(
    function: Callable[Concatenate[str, More], Result],
) -> Callable[Concatenate[str, More], Result]:
    """Long strings are not kept: a visitor could fill a server's memory with them."""
    cached: Callable[..., Result] = lru_cache(_WORDS)(function)

    @wraps(function)
    def look_up(word: str, /, *more: More.args, **named: More.kwargs) -> Result:
        return (cached if len(word) <= _LONGEST else function)(word, *more, **named)

    return look_up
