"""What the training loop needs to know about a network: its data, its loss and its dev scores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from torch import Tensor

    from incparse.models.network import Network
    from incparse.models.scorer import Scorer
    from incparse.search.timeline import Timeline
    from incparse.text.tokenized import Sentence

Scores = dict[str, float]
Recorder = Callable[["Scorer", Sequence["Sentence"], int], list["Timeline"]]  # a beam search


class Objective(ABC):
    """A network together with what it is trained on."""

    network: Network
    bfloat16 = True  # whether the loss may be computed in bfloat16

    @abstractmethod
    def parameter_groups(self) -> list[dict[str, Any]]:
        """Each has its peak "lr". Muon trains those marked "orthogonal", and AdamW the rest."""

    @abstractmethod
    def batches(self, random: np.random.Generator) -> Sequence[Any]:
        """One epoch, in order. A batch only says which data to use; `loss` prepares the data."""

    @abstractmethod
    def loss(self, batch: Any) -> Tensor: ...

    @abstractmethod
    def validate(self) -> Scores:
        """Scores on dev. The first decides which epoch is kept, and lower is better."""

    def finish(self, record: Recorder) -> Scores:
        """After the last epoch, fit anything that needs the beam search, and give more scores."""
        return {}


def batches_by_words(
    lengths: np.ndarray, words: int, random: np.random.Generator | None = None
) -> list[np.ndarray]:
    """Indices of sentences of similar length, about `words` words a batch, shuffled if asked."""
    jitter = random.uniform(0.9, 1.1, len(lengths)) if random else 1
    order = np.argsort(lengths * jitter, kind="stable")
    batches = np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // words)) + 1)
    return [batches[index] for index in random.permutation(len(batches))] if random else batches
