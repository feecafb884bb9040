"""Which tags a token may have, from its own counts, its other casings and its spelling."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from incparse.models.pcfg.choices import Symbols
from incparse.text.caching import cached_by_word
from incparse.text.tokens import plain_form
from incparse.trees.tree import Label

TagCounts = Mapping[str, Mapping[Label, int]]  # by token, in its plain spelling

_RARE = 6  # tokens seen this often or less stand in for unknown tokens
_GUESS_WEIGHT = 0.7  # the guess from spelling counts as this many occurrences of the token
_CLUE_WEIGHT = 4.0  # the guess from a more general clue counts as this many rare tokens
_NEGLIGIBLE = 1e-4


class Lexicon:
    def __init__(self, counts: TagCounts, symbols: Symbols) -> None:
        self.counts, self._symbols = counts, symbols
        self._casings: defaultdict[str, list[str]] = defaultdict(list)
        self._by_clue: defaultdict[str, Counter[Label]] = defaultdict(Counter)
        totals: Counter[Label] = Counter()
        for token, tags in counts.items():
            self._casings[token.lower()].append(token)
            clues = _clues(token) if sum(tags.values()) <= _RARE else []
            for tag, count in tags.items():
                totals[tag] += count
                for clue in clues:
                    self._by_clue[clue][tag] += 1
        self._tokens = totals.total()
        self._tag_shares = self._vector(totals) / self._tokens
        self.tag_scores = cached_by_word(self._tag_scores)

    def log_frequency(self, word: str) -> float:
        """log p(token). An unknown token counts as half an occurrence, whatever its spelling."""
        seen = sum(self.counts.get(plain_form(word), {}).values())
        return float(np.log((seen or 0.5) / self._tokens))

    def _tag_scores(self, word: str, first: bool) -> np.ndarray:
        """p(token | tag) / p(token), by label. A capital counts for less on the first word."""
        token = plain_form(word)
        guess = self._guess(token)
        if first:
            guess = (guess + self._guess(token.lower())) / 2
        casings = [self._vector(self.counts[each]) for each in self._casings.get(token.lower(), [])]
        if casings:
            any_casing = np.sum(casings, axis=0)
            share = 0.8 if first or token.islower() else 0.5
            guess = (1 - share) * guess + share * any_casing / any_casing.sum()
        own = self._vector(self.counts.get(token, {}))
        tags = (own + _GUESS_WEIGHT * guess) / (own.sum() + _GUESS_WEIGHT)
        possible = (tags > _NEGLIGIBLE) | (own > 0)
        scores = np.zeros(len(tags))
        np.divide(tags, self._tag_shares, out=scores, where=possible)
        return scores

    def _guess(self, token: str) -> np.ndarray:
        guess: np.ndarray = self._tag_shares
        for clue in _clues(token):
            seen = self._vector(self._by_clue.get(clue, {}))
            guess = (seen + _CLUE_WEIGHT * guess) / (seen.sum() + _CLUE_WEIGHT)
        return guess

    def _vector(self, counts: Mapping[Label, int]) -> np.ndarray:
        vector = np.zeros(len(self._symbols.labels))
        for tag, count in counts.items():
            vector[self._symbols.tag_ids[tag]] = count
        return vector


def _clues(token: str) -> list[str]:
    """The most general first: nothing, the shape, then the shape with longer endings."""
    if token.isalpha():
        shape = "A" if token.isupper() else "C" if token[0].isupper() else "a"
    else:
        shape = "0" if any(map(str.isdigit, token)) else "-" if token.lower().islower() else "."
    endings = [token[-size:].lower() for size in range(1, min(len(token), 4) + 1)]
    return ["", shape, *(shape + ending for ending in endings)]
