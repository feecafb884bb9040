"""What every language model offers: prefixes that can be extended in many ways at once."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from incparse.batching import chunks
from incparse.models.encoders.protocol import END as END
from incparse.models.encoders.protocol import Branches

_TOKENS_AT_ONCE = 8000


class Prefix(Protocol):
    """The first tokens of a sentence, as a model has read them. It never changes."""

    @property
    def log_probability(self) -> float:
        """The natural logarithm of its probability. After END, that of the whole sentence."""


class LanguageModel(Protocol):
    def start(self) -> Prefix:
        """The empty prefix."""

    def extend(self, prefixes: Sequence[Any], tokens: Sequence[str]) -> Sequence[Prefix]:
        """Each of this model's prefixes, one token longer. One that has ended cannot go on.

        The prefixes may repeat, have any lengths and come from any earlier calls.
        """


@runtime_checkable
class Remembering(Protocol):
    """A language model whose probabilities may depend on earlier sentences."""

    def start_after(self, ended: Any) -> Prefix:
        """The empty prefix of the sentence that follows."""


@runtime_checkable
class Prefetching(Protocol):
    """A language model that is faster when it is told in advance which tokens may follow."""

    def prefetch(self, prefixes: Sequence[Any], branches: Sequence[Branches]) -> Sequence[Prefix]:
        """Equal prefixes, which are faster to extend by the tokens of their branches."""


def log_probabilities(model: LanguageModel, sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """The log probability of each sentence, END included. A shared prefix is read only once."""
    totals: dict[tuple[str, ...], float] = {}
    distinct = sorted({tuple(sentence) for sentence in sentences})
    for neighbours in chunks(distinct, len, _TOKENS_AT_ONCE):
        alive = dict.fromkeys(neighbours, 0)  # each unfinished sentence's place in `prefixes`
        prefixes: Sequence[Prefix] = [model.start()]
        position = 0
        while alive:
            branches: dict[tuple[int, str], int] = {}
            for words, parent in alive.items():
                token = words[position] if position < len(words) else END
                alive[words] = branches.setdefault((parent, token), len(branches))
            parents, tokens = zip(*branches, strict=True)
            prefixes = model.extend([prefixes[parent] for parent in parents], tokens)
            for words in [words for words in alive if len(words) == position]:
                totals[words] = prefixes[alive.pop(words)].log_probability
            position += 1
    return np.array([totals[tuple(sentence)] for sentence in sentences])
