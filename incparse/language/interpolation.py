"""Two language models, mixed word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from incparse.errors import InputError
from incparse.language.model import LanguageModel, Prefix
from incparse.models.mixing import mixed


class MixedPrefix(NamedTuple):
    log_probability: float
    first: Prefix
    second: Prefix


@dataclass(frozen=True)
class Interpolation:
    """P(word | prefix) = weight · P_first + (1 - weight) · P_second"""

    first: LanguageModel
    second: LanguageModel
    weight: float

    def __post_init__(self) -> None:
        if not 0 < self.weight < 1:
            raise InputError("The weight of an interpolation must be above 0 and below 1.")

    def start(self) -> MixedPrefix:
        return MixedPrefix(0.0, self.first.start(), self.second.start())

    def extend(self, prefixes: Sequence[MixedPrefix], tokens: Sequence[str]) -> list[MixedPrefix]:
        firsts, first = extended(self.first, [prefix.first for prefix in prefixes], tokens)
        seconds, second = extended(self.second, [prefix.second for prefix in prefixes], tokens)
        totals = mixed(first, second, self.weight) + [each.log_probability for each in prefixes]
        return list(map(MixedPrefix, totals.tolist(), firsts, seconds))


def extended(
    model: LanguageModel, prefixes: Sequence[Prefix], tokens: Sequence[str]
) -> tuple[Sequence[Prefix], np.ndarray]:
    """The longer prefixes, and the log probability of each token given its prefix."""
    longer = model.extend(prefixes, tokens)
    pairs = zip(prefixes, longer, strict=True)
    return longer, np.array([after.log_probability - old.log_probability for old, after in pairs])
