"""From a treebank's words back to text as someone might have typed it."""

from collections.abc import Sequence
from itertools import pairwise

from incparse.text.tokens import FUSED, Token, plain_form
from incparse.trees.tree import unescape

_CLITICS = frozenset(["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])
_CLOSING = frozenset(",.;:?!)]}%°®™")
_OPENING = frozenset("([{$£€¥#°")
_FUSED_PAIRS = {pair for parts in FUSED.values() for pair in pairwise(parts)}
_QUOTE_OPENS = dict.fromkeys(["``", "`", "“", "‘"], True) | dict.fromkeys(["''", "”", "’"], False)
_TYPED_QUOTES = {"``": '"', "''": '"', "`": "'"}


def sentence_from_words(words: Sequence[str]) -> tuple[str, list[Token]]:
    """The sentence, and one token for each word.

    Whether a space precedes a word depends only on that word and earlier ones.
    """
    parts: list[str] = []
    tokens: list[Token] = []
    open_quotes: set[str] = set()
    previous, clings = "", True  # `clings`: the previous word takes no space after it
    for word in words:
        plain = plain_form(word).lower()
        if plain in ("'", '"'):
            opens = _QUOTE_OPENS.get(word, _quote_opens(plain, previous, open_quotes))
            (open_quotes.add if opens else open_quotes.discard)(plain)
            joined, clings = clings or not opens, opens
        elif _links(word, previous):
            joined, clings = True, True
        else:
            joined = clings or _leans_left(plain, previous)
            clings = plain[-1:] in _OPENING
        text = _TYPED_QUOTES.get(word) or unescape(word)
        start = (tokens[-1].end if tokens else 0) + (not joined)
        parts.append(text if joined else " " + text)
        tokens.append(Token(text, start, start + len(text)))
        previous = plain
    return "".join(parts), tokens


def _quote_opens(quote: str, previous: str, open_quotes: set[str]) -> bool:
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
