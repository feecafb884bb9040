"""The two ways in which a kind of model is trained: by gradient descent, or by counting."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from incparse.models.folder import Card
from incparse.models.objective import Objective
from incparse.models.protocols import WholeSentenceModel
from incparse.models.settings import SettingRules, Settings
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.models.network import Network


class TrainingData(NamedTuple):
    gold: Sequence[Tree]
    dev: Sequence[Tree]
    silver: Sequence[Tree] = ()  # a teacher's trees
    gold_weight: int = 1  # how often each gold tree is seen in an epoch

    def one_epoch(self) -> list[Tree]:
        return [*self.gold] * self.gold_weight + [*self.silver]


class Setup(NamedTuple):
    """Everything from which a network and its objective are built."""

    data: TrainingData
    changes: Settings  # the settings that the user gave
    start: Network | None  # a trained network to adapt
    seed: int
    device: str


@dataclass(frozen=True)
class NetworkTrainer:
    settings: SettingRules
    objective: Callable[[Setup], Objective]
    epochs: int  # unless the user says otherwise
    starts_from: Collection[str] = ()  # the kinds of model that it can adapt
    adjustable: Collection[str] = ()  # the settings of an adapted model that can still change


class Counts(Protocol):
    """A model's counts, kept fold by fold so that its reranker can be cross-validated."""

    def save(self, folder: Path, settings: Settings, record: Card) -> None: ...

    def without_fold(self, number: int) -> WholeSentenceModel: ...


@dataclass(frozen=True)
class CountTrainer:
    settings: SettingRules
    # From the data, its gold trees cut into folds, and all the settings.
    count: Callable[[TrainingData, Sequence[Sequence[Tree]], Settings], Counts]
