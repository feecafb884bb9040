"""A Kneser-Ney trigram over the same strings as a parser.

    P(word | two words) = P(form | two forms) · P(casing | form, what precedes) · P(spelling)

The forms are the parser's, and one outside its vocabulary is spelled by a copy of its speller.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from incparse.grammar.ragged import places_in_runs
from incparse.language.kneser_ney import NgramTable, count_tables, probabilities
from incparse.language.model import END
from incparse.models.calibration import Calibration
from incparse.models.generative.forms import Casing, describe, impossible_casings, pattern_costs
from incparse.models.generative.spelling import Speller
from incparse.models.generative.words import UNKNOWN, WordModel
from incparse.models.layers import array

# A token's *look* is its Casing, or one of these. There are _LOOKS looks in all.
_NO_LETTERS, _NO_TOKEN, _LOOKS = 4, 5, 6
_STATES = _LOOKS * _LOOKS * _LOOKS
_SHARES = np.array([0.03, 0.15, 0.4, 0.7, 0.9])  # steps in a form's share of capitalised uses
_MIXING_FORMS, _MIXING_ROUNDS = 2000, 20
_LEAST_FORMS, _LEAST_CASINGS = (2, 1, 1), (8, 2, 1, 1)  # the counts that survive pruning


class History(NamedTuple):
    """All that the trigram remembers of a prefix."""

    log_probability: float
    form_before: int
    last_form: int
    look_before: int
    last_look: int
    first_look: int  # of its first token with letters; it shows if all is typed in lower case


class Spelling(NamedTuple):
    """A parser's speller, with its tags summed out."""

    speller: Speller
    log_weights: np.ndarray  # of each tag: its share of unknown forms, over its mass on them

    @torch.no_grad()
    def log_probabilities(self, forms: Sequence[str]) -> np.ndarray:
        tags = np.flatnonzero(np.isfinite(self.log_weights))
        spelled = array(self.speller(forms, tags))
        summed: np.ndarray = np.logaddexp.reduce(spelled + self.log_weights[tags], axis=1)
        return summed


@dataclass(frozen=True, eq=False)
class Trigram:
    forms: Sequence[str]
    form_tables: Sequence[NgramTable]
    habits: np.ndarray  # of each form: a class of forms that are capitalised alike
    casing_tables: Sequence[NgramTable]
    spelling: Spelling
    cased: bool = True
    calibration: Calibration = field(default_factory=Calibration)

    def uncased(self) -> Trigram:
        """The same model summed over casings, for text whose capitals mean nothing."""
        return replace(self, cased=False)

    def start(self) -> History:
        edge = self._numbers[END]
        return History(0.0, edge, edge, _NO_TOKEN, _NO_TOKEN, _NO_TOKEN)

    def extend(self, prefixes: Sequence[History], tokens: Sequence[str]) -> list[History]:
        if not tokens:
            return []
        totals, *remembered = map(np.array, zip(*prefixes, strict=True))
        form_before, last_form, _, last_look, first_look = remembered
        form, casing, letters = _described(tokens, self._numbers).T
        contexts = _form_contexts(form_before, last_form, len(self.forms))
        totals = totals + np.log(probabilities(self.form_tables, contexts, form))
        if len(unknown := np.flatnonzero(form == UNKNOWN)):
            forms = [describe(tokens[index]).form for index in unknown.tolist()]
            distinct = list(dict.fromkeys(forms))
            spelled = dict(zip(distinct, self.spelling.log_probabilities(distinct), strict=True))
            totals[unknown] += [spelled[each] for each in forms]
        if self.cased:
            contexts = _casing_contexts(form, last_form, remembered[2:], self.habits)
            totals += self._log_casing(contexts, casing, letters)
        look = np.where(letters > 0, casing, _NO_LETTERS)
        first_look = np.where(first_look < _NO_LETTERS, first_look, look)
        columns = (totals, last_form, form, last_look, look, first_look)
        return list(map(History, *(column.tolist() for column in columns)))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {form: number for number, form in enumerate(self.forms)}

    def _log_casing(
        self, contexts: Sequence[np.ndarray], casing: np.ndarray, letters: np.ndarray
    ) -> np.ndarray:
        columns = [context[:, None] for context in contexts]
        shares = probabilities(self.casing_tables, columns, np.arange(len(Casing)))
        shares = np.where(impossible_casings(letters), 0, shares)
        chosen = shares[np.arange(len(casing)), casing] / shares.sum(axis=1)
        logarithms: np.ndarray = np.log(chosen) - pattern_costs(casing, letters)
        return logarithms


def train_trigram(
    sentences: Iterable[Sequence[str]], words: WordModel, pruned: bool = False
) -> Trigram:
    """With the vocabulary and speller of `words`. Pruning drops the trigrams seen once."""
    types: dict[str, int] = {END: 0}
    tokens = np.fromiter(
        (types.setdefault(token, len(types)) for each in sentences for token in (*each, END)), int
    )
    form, casing, letters = _described(list(types), words.numbers)[tokens].T
    sentence = np.cumsum(tokens == 0) - (tokens == 0)
    place, edge = places_in_runs(sentence), words.numbers[END]

    def earlier(values: np.ndarray, back: int, absent: int) -> np.ndarray:
        return np.where(place >= back, np.roll(values, back), absent)

    last_form, size = earlier(form, 1, edge), len(words.forms)
    contexts = _form_contexts(earlier(form, 2, edge), last_form, size)
    form_tables = count_tables(contexts, form, size, _LEAST_FORMS if pruned else None)

    spellings, unknown = list(types), tokens[form == UNKNOWN]
    sample = unknown[:: 1 + len(unknown) // _MIXING_FORMS]
    spelling = _spelling(words, [describe(spellings[token]).form for token in sample])

    look, lettered = np.where(letters > 0, casing, _NO_LETTERS), np.flatnonzero(letters)
    opens = places_in_runs(sentence[lettered]) == 0
    opening_look = casing[lettered[opens]][np.cumsum(opens) - 1]
    last_look = earlier(look, 1, _NO_TOKEN)[lettered]
    looks = [earlier(look, 2, _NO_TOKEN)[lettered], last_look]
    looks.append(np.where(opens, last_look, opening_look))
    form, casing = form[lettered], casing[lettered]
    habits = _habits(form[~opens], casing[~opens], size)
    contexts = _casing_contexts(form, last_form[lettered], looks, habits)
    casing_tables = count_tables(contexts, casing, len(Casing), _LEAST_CASINGS if pruned else None)
    return Trigram(words.forms, form_tables, habits, casing_tables, spelling)


def _described(tokens: Sequence[str], numbers: dict[str, int]) -> np.ndarray:
    """[tokens, 3]: the form's number, the casing, and how many letters."""
    described = map(describe, tokens)
    return np.array([(numbers.get(it.form, UNKNOWN), it.casing, it.letters) for it in described])


def _form_contexts(form_before: np.ndarray, last_form: np.ndarray, size: int) -> list[np.ndarray]:
    return [form_before * size + last_form, last_form, np.zeros_like(last_form)]


def _casing_contexts(
    form: np.ndarray, last_form: np.ndarray, looks: Sequence[np.ndarray], habits: np.ndarray
) -> list[np.ndarray]:
    look_before, last_look, first_look = looks
    state = (first_look * _LOOKS + last_look) * _LOOKS + look_before
    in_state = state * len(habits) + form
    habit = habits[form]
    return [in_state * len(habits) + last_form, in_state, habit * _STATES + state, habit]


def _habits(form: np.ndarray, casing: np.ndarray, size: int) -> np.ndarray:
    """A class for each form: how often it has capitals inside a sentence, and their pattern."""
    uses = np.bincount(form * len(Casing) + casing, minlength=size * len(Casing)).reshape(size, -1)
    share = np.searchsorted(_SHARES, (uses[:, 1:].sum(axis=1) + 0.25) / (uses.sum(axis=1) + 1))
    habits: np.ndarray = 1 + share * len(Casing) + uses[:, 1:].argmax(axis=1)
    habits[UNKNOWN] = 0
    return habits


def _spelling(words: WordModel, unknown: Sequence[str]) -> Spelling:
    """The tags are mixed so as to make these forms most probable, by expectation-maximisation."""
    tags = np.flatnonzero(array(words.lexicon[UNKNOWN]))
    rescaling = -np.log1p(-array(words.spelled_known)[tags].astype(float))
    shares = np.full(len(tags), 1 / len(tags))
    if unknown:
        with torch.no_grad():
            spelled = array(words.speller(unknown, tags)) + rescaling
        likelihoods = np.exp(spelled - spelled.max(axis=1, keepdims=True))
        for _ in range(_MIXING_ROUNDS):
            beliefs = likelihoods * shares
            counts = (beliefs / beliefs.sum(axis=1, keepdims=True)).sum(axis=0) + 1
            shares = counts / counts.sum()
    log_weights = np.full(len(words.spelled_known), -np.inf)
    log_weights[tags] = np.log(shares) + rescaling
    return Spelling(words.speller, log_weights)
