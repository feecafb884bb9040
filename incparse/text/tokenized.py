"""A sentence together with its tokens: what search and the models read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from incparse.errors import InputError
from incparse.text.spacing import Spacing
from incparse.text.tokens import Token, check_length, split_at_spaces, tokenize


class Sentence(NamedTuple):
    text: str
    tokens: tuple[Token, ...]
    typed: bool = True  # False where the text is only its tokens with spaces between them

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]


def sentence_from_text(text: str, tokenized: bool = False) -> Sentence:
    """One sentence, never split further. Raises InputError if it is empty or too long."""
    check_length(text)
    tokens = split_at_spaces(text) if tokenized else tokenize(text)
    if not tokens:
        raise InputError("There is nothing to parse. Type a sentence, such as: The dog barked.")
    return Sentence(text, tuple(tokens), typed=not tokenized)


def sentence_from_tokens(words: Sequence[str]) -> Sentence:
    """A sentence that is already tokenised, such as a tree's words.

    Each word is one token, even if it holds a space, as the fraction "2 1/2" may.
    """
    text = " ".join(words)
    unbroken = " ".join(re.sub(r"\s", "_", word) for word in words)
    spans = sentence_from_text(unbroken, tokenized=True).tokens
    tokens = tuple(Token(text[start:end], start, end) for _, start, end in spans)
    return Sentence(text, tokens, typed=False)


def respaced(words: Sequence[str]) -> Sentence:
    """Tokens as someone might have typed them, for a model that reads typed text."""
    text, tokens, spacing = "", [], Spacing()
    for word in words:
        spacing, typed = spacing.after(word)
        text += typed
        token = typed.removeprefix(" ")
        tokens.append(Token(token, len(text) - len(token), len(text)))
    return Sentence(text, tuple(tokens))
