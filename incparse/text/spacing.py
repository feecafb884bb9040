"""From a treebank's words back to text as someone might have typed it."""

from itertools import pairwise
from typing import NamedTuple

from incparse.text.tokens import FUSED, plain_form
from incparse.trees.tree import unescape

_CLITICS = frozenset(["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])
_CLOSING = frozenset(",.;:?!)]}%°®™")
_OPENING = frozenset("([{$£€¥#°")
_FUSED_PAIRS = {pair for parts in FUSED.values() for pair in pairwise(parts)}
_QUOTE_OPENS = dict.fromkeys(["``", "`", "“", "‘"], True) | dict.fromkeys(["''", "”", "’"], False)
_TYPED_QUOTES = {"``": '"', "''": '"', "`": "'"}


class Spacing(NamedTuple):
    """All that must be known of the earlier words to tell whether a space precedes the next."""

    previous: str = ""
    clings: bool = True  # the previous word takes no space after it
    open_quotes: frozenset[str] = frozenset()

    def after(self, word: str) -> tuple["Spacing", str]:
        """The spacing after the word, and the word as typed, with any space before it."""
        previous, clings, open_quotes = self
        plain = plain_form(word).lower()
        if plain in ("'", '"'):
            opens = _QUOTE_OPENS.get(word, _quote_opens(plain, previous, open_quotes))
            open_quotes = open_quotes | {plain} if opens else open_quotes - {plain}
            joined, clings = clings or not opens, opens
        elif _links(word, previous):
            joined, clings = True, True
        else:
            joined = clings or _leans_left(plain, previous)
            clings = plain[-1:] in _OPENING
        return Spacing(plain, clings, open_quotes), " " * (not joined) + _typed(word)


def _typed(word: str) -> str:
    return _TYPED_QUOTES.get(word) or unescape(word)


def _quote_opens(quote: str, previous: str, open_quotes: frozenset[str]) -> bool:
    if quote in open_quotes or previous in (".", "?", "!"):
        return False
    return not (quote == "'" and previous.endswith("s"))  # a plural possessive


def _links(word: str, previous: str) -> bool:
    """Whether the word is a mark with no space on either side."""
    if word == "–":
        return previous.isdigit()
    return word == "—" or (word in ("-", "/") and previous[-1:].isalnum())


def _leans_left(plain: str, previous: str) -> bool:
    return plain in _CLITICS or set(plain) <= _CLOSING or (previous, plain) in _FUSED_PAIRS
