"""What a parser offers to the rest of the package, and what a model offers to a parser.

A model is either a `Scorer` (scorer.py), which the beam search drives word by word, or a
`WholeSentenceModel`, which does its own search. `incparse.Parser` wraps either of them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from incparse.errors import InputError
from incparse.models.calibration import Calibration, model_calibration
from incparse.models.constraints import Constraints
from incparse.models.folder import Card, read_card, shipped_kinds
from incparse.models.kind import WHEN_MISSING, Ability
from incparse.models.parses import Parse
from incparse.models.scorer import Scorer
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Label

if TYPE_CHECKING:
    from incparse.language.model import LanguageModel
    from incparse.search.timeline import Timeline


class WholeSentenceModel(Protocol):
    """A model without `Ability.STEPS`."""

    @property
    def tags(self) -> Sequence[Label]:
        """The tags that it can give a word."""

    def k_best(
        self, sentences: Sequence[Sentence], beam: int, count: int, constraints: Constraints
    ) -> list[list[Parse]]:
        """From one to `count` parses of each sentence, best first.

        It is given only such constraints as its kind's abilities promise to obey.
        """


class BaseParser(ABC):
    """The interface of `incparse.Parser`, for the parts of the package that lie below it."""

    name: str  # what `incparse.load` takes
    folder: Path
    card: Card  # the content of model.json; "hash" also covers the reranker, if one is in use
    abilities: Ability

    def can(self, ability: Ability) -> bool:
        return ability in self.abilities

    def require(self, ability: Ability) -> None:
        """Raise an InputError that says what is missing, and which models have it."""
        if not self.can(ability):
            others = [name for name, kind in shipped_kinds().items() if ability in kind.abilities]
            advice = f" Choose {' or '.join(others)}." if others else ""
            raise InputError(f"The model {Path(self.name).name} {WHEN_MISSING[ability]}.{advice}")

    @property
    def incremental(self) -> bool:
        """Whether it has word-by-word steps."""
        return self.can(Ability.STEPS)

    @property
    def calibration(self) -> Calibration:
        """The numbers that were tuned for this model after it was trained."""
        return model_calibration(self.folder, read_card(self.folder)["hash"])

    def beam_used(self, beam: int) -> int:
        """The width at which it really searches, when it is asked for `beam`."""
        return beam

    @abstractmethod
    def k_best(
        self,
        sentences: Sequence[Sentence],
        beam: int,
        count: int = 1,
        constraints: Constraints | None = None,
    ) -> list[list[Parse]]:
        """From one to `count` parses of each sentence, best first. Every parser gives these."""

    @property
    @abstractmethod
    def scorer(self) -> Scorer:
        """Needs `Ability.STEPS`."""

    @abstractmethod
    def timelines(
        self,
        sentences: Sequence[Sentence],
        beam: int,
        constraints: Constraints | None = None,
        next_word_entropy: bool = False,
    ) -> list[Timeline]:
        """Needs `Ability.STEPS`."""

    @abstractmethod
    def language_model(self, beam: int) -> LanguageModel:
        """Needs `Ability.SURPRISAL`."""
