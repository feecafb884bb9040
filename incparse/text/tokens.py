"""Tokens with character offsets, split as MASC and GUM split them.

A typed word's tokens depend only on it and on earlier words. So "U.S." keeps its full stop even
when it ends the sentence, and "fell." gives its stop up even when more words follow.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

from incparse.errors import InputError
from incparse.text.abbreviations import is_abbreviation, word_set
from incparse.text.caching import cached_by_word
from incparse.trees.tree import unescape

MAX_WORDS = 1000
MAX_TOKENS = 3000
MAX_CHARACTERS = 30_000


class Token(NamedTuple):
    """sentence[start:end], as typed. It holds no white space."""

    text: str
    start: int
    end: int


# Words that are written as one and parsed as several.
FUSED = {
    word.replace("+", ""): word.split("+")
    for word in word_set(
        "can+not gon+na wan+na got+ta out+ta lem+me gim+me du+n+no 't+is 't+was do+nt does+nt "
        "did+nt is+nt are+nt was+nt were+nt has+nt have+nt could+nt would+nt should+nt that+s"
    )
}

# The treebanks split at hyphens, except after these prefixes and before these suffixes.
_PREFIXES = (
    "[b-hj-z]|agro|ante|anti|arch|bi|bio|co|counter|cross|cyber|de|eco|ex|extra|hyper|indo|inter|"
    "intra|macro|mega|meta|micro|mid|mini|mis|multi|neo|non|over|para|peri|post|pre|pro|proto|"
    "pseudo|quasi|re|semi|socio|sub|super|trans|tri|ultra|un|uni|vice|mm|uh|um"
)
_SUFFIXES = "esque|ette|fest|fold|gate|ish|itis|less|most|wise"
_APOSTROPHE = "['’‘`´ʼ]"
_LETTER = r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}\p{Cf}_]*+"

# An alternative that can fail reads a bounded stretch, which keeps the scan linear.
_PIECE = regex.compile(
    rf"""
      (?i:https?://|ftp://|www\.) \w (?: [^<>"“”()\[\]—]* [\w/] )?
    | \w[\w.+-]{{0,63}} @ [\w-]{{1,63}} (?: \.[\w-]{{1,63}} )+
    | -[LR][RSC]B-
    | ^[:;]-?[()DP]$
    | [A-Z]{{1,3}}\$ (?!\p{{L}})
    | (?: [A-Z]\+\+ | [A-G]\# | (?i: w/o? | s/he | b/c | c/o | n/a ) ) (?!\w)
    | (?i: ha-ha | bye-bye | {_APOSTROPHE}n{_APOSTROPHE} ) (?!\w)
    | (?: \d{{1,4}} (?: -\d{{1,4}} ){{2,4}} | \d{{3}}-\d{{4}} | \d{{5}}-\d{{4}} ) (?!\w)
    | \d{{1,9}} (?: [.:]\d{{1,3}} )?
        (?= (?: [ap]\.?m | [AP]M | [kcmn]?m | [km]g | ml | mph | ft | lbs? | oz | [KMGT]B ) \b )
    | (?: [#@] (?=\p{{L}})
        | (?<![\w.,)%]) (?: [-−+]\.? | \. ) (?=\d)
        | (?<![\w.]) ['’] (?= (?:\d\ds?|em|til|cause|bout|[Tt]is|[Tt]was) \b (?!['’]) )
        | (?: ^ | (?<=\.) ) {_APOSTROPHE} (?= (?i: s | re | ve | ll | d | m ) \b (?!['’]) )
        | \p{{Cf}}{{1,8}}
      )?
      {_LETTER}
      (?: (?: {_APOSTROPHE} (?=\p{{L}})
            | (?<=\d) (?: [:/](?=\d) | ,(?=\d{{3}}(?!\d)) )
            | \. (?! (?<=\p{{Ll}}{{2}}\.) \p{{Lu}} (?!\p{{Lu}}) )
            | (?<=\p{{Lu}}) (?: &(?=\p{{Lu}}) | -(?=\d) )
            | (?<= (?<![\w'’]) (?i:{_PREFIXES}) ) [-‐‑]
            | - (?= (?:{_SUFFIXES}) \b )
          )
          {_LETTER}
      )*+
    | \.{{2,}} | [?!]+ | `` | '' | ([-—*=\#~<>|+$/])\1*
    | \p{{Regional_Indicator}}{{1,2}}
    | \X
    """,
    regex.VERBOSE,
)
_CLITIC = re.compile(rf"(?i)(?<=.)(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|re|ve|ll|d|m))$")
_DECADE = re.compile(rf"'?\d*0{_APOSTROPHE}s")
_TYPED_WORD = re.compile(r"\S+")


def split_at_spaces(sentence: str) -> list[Token]:
    """The words as a reader sees them, or the tokens of text that is already tokenised."""
    return [Token(word[0], *word.span()) for word in _TYPED_WORD.finditer(sentence)]


def tokenize(sentence: str) -> list[Token]:
    """Every character but white space falls in exactly one token."""
    tokens: list[Token] = []
    in_single_quotes = False
    for word in _TYPED_WORD.finditer(sentence):
        start = word.start()
        for piece in _pieces(word[0]):
            end = start + len(piece)
            follows_directly = start > word.start()
            if follows_directly and _completes_word(piece, tokens, in_single_quotes):
                stem = tokens.pop()
                tokens.append(Token(stem.text + piece, stem.start, end))
            else:
                tokens.append(Token(piece, start, end))
                if piece in ("'", "‘", "’"):
                    in_single_quotes = piece == "‘" or not follows_directly
            start = end
    return tokens


def _completes_word(piece: str, tokens: list[Token], in_single_quotes: bool) -> bool:
    """Whether `piece` is the stop of "Mr." or the apostrophe of "goin'"."""
    if piece == ".":
        return is_abbreviation(tokens[-1].text, tokens[-2].text if len(tokens) > 1 else "")
    return piece in ("'", "’") and not in_single_quotes and tokens[-1].text.endswith("in")


@cached_by_word
def _pieces(word: str) -> tuple[str, ...]:
    """One typed word, cut wherever the context could call for a cut."""
    return tuple(part for piece in _PIECE.finditer(word) for part in _uncontracted(piece[0]))


def _uncontracted(piece: str) -> Iterator[str]:
    clitics: list[str] = []
    while len(clitics) < 3 and (clitic := _CLITIC.search(piece)) and not _DECADE.fullmatch(piece):
        clitics.append(clitic[0])
        piece = piece[: clitic.start()]
    for part in FUSED.get(piece.lower().replace("’", "'"), [])[:-1]:
        yield piece[: len(part)]
        piece = piece[len(part) :]
    yield piece
    yield from reversed(clitics)


def check_length(sentence: str) -> None:
    """Refuse a sentence that is too long to parse."""
    if len(sentence.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        limit = f"{MAX_WORDS:,} words"
    elif len(sentence) > MAX_CHARACTERS:
        limit = f"{MAX_CHARACTERS:,} characters"
    elif len(sentence) > MAX_TOKENS and len(tokenize(sentence)) > MAX_TOKENS:
        limit = f"{MAX_TOKENS:,} tokens (words and punctuation marks)"
    else:
        return
    raise InputError(f"The sentence is over the limit of {limit}. Split it into shorter ones.")


_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("‘’‚‛`´ʼ′‹›", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―⸺⸻", "--")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")  # invisible
    | {"…": "...", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)


def plain_form(word: str) -> str:
    """The spelling that models see, for typed tokens and treebank words alike."""
    if word.isascii() and word.isalnum():
        return word
    # Normalising takes quadratic time on a run of accents, so very long tokens are left out.
    plain = unicodedata.normalize("NFC", word) if len(word) < 200 else word
    plain = unescape(plain.translate(_PLAIN_CHARACTERS)).replace("''", '"')
    if len(plain) > 1 and not plain.strip("."):
        return "..."
    if len(plain) > 1 and not plain.strip("-"):
        return "--"
    return plain or word
