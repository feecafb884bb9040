"""The training loop: seeded, checkpointed, and resumable at any batch."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.optim import Optimizer

from incparse.errors import InputError
from incparse.jobs.files import whole_file
from incparse.models.network import Network, low_precision

CHECKPOINT_SECONDS = 120
_WARM_UP = 0.03  # share of training over which the learning rate rises; it then falls to zero

Scores = dict[str, float]


class Course(Protocol):
    """What a network is trained on, and how it is judged."""

    @property
    def network(self) -> Network: ...

    @property
    def bfloat16(self) -> bool:
        """Whether the loss may be computed in bfloat16."""

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Each with its peak "lr". Muon takes those marked "orthogonal", and AdamW the rest."""

    def batches(self, random: np.random.Generator) -> Sequence[Any]:
        """One epoch, in order. Each is only a description: `loss` does the heavy work."""

    def loss(self, batch: Any) -> Tensor: ...

    def validate(self) -> Scores:
        """Scores on dev. The first decides which epoch is kept, and lower is better."""


@dataclass
class Position:
    epoch: int = 0
    batch: int = 0
    best: Scores | None = None


def fit(
    course: Course,
    epochs: int,
    seed: int,
    checkpoints: Path,
    report: Callable[[float, str], None] = lambda done, message: None,
) -> Scores:
    """Train, going on from `checkpoints`; leave the best epoch's weights in the network.

    `report` is given the share of training done, and a message after each epoch.
    """
    torch.set_flush_denormal(True)  # vanishing gradients would otherwise slow every step
    network = course.network
    optimizers = [_optimizer(group) for group in course.parameter_groups() if group["params"]]
    checkpoints.mkdir(parents=True, exist_ok=True)
    latest, best = checkpoints / "latest.safetensors", checkpoints / "best.safetensors"
    at = _resume(latest, network, optimizers) if latest.exists() else Position()
    groups = [group for optimizer in optimizers for group in optimizer.param_groups]
    peaks = [group["lr"] for group in groups]  # after resuming, which replaces the groups
    saved = time.monotonic()
    while at.epoch < epochs:
        batches = course.batches(np.random.default_rng([seed, at.epoch]))
        network.train()
        while at.batch < len(batches):
            done = (at.epoch + (at.batch + 0.5) / len(batches)) / epochs
            for group, peak in zip(groups, peaks, strict=True):
                group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            torch.manual_seed(hash((seed, at.epoch, at.batch)))  # a resumed run is the same run
            _learn(course, batches[at.batch], optimizers)
            at.batch += 1
            report(done, "")
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                _save(latest, network, optimizers, at)
                saved = time.monotonic()
        network.eval()
        with torch.no_grad():
            scores = course.validate()
        if at.best is None or _first(scores) <= _first(at.best):
            at.best = scores
            _write(best, network.state_dict(), {})
        at.epoch, at.batch = at.epoch + 1, 0
        _save(latest, network, optimizers, at)
        summary = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
        report(at.epoch / epochs, f"Epoch {at.epoch} of {epochs}, on dev: {summary}")
    network.load_state_dict(load_file(best))
    network.eval()
    return at.best or {}


def batches_by_length(
    lengths: np.ndarray, words: int, random: np.random.Generator | None = None
) -> list[np.ndarray]:
    """Indices of sentences of like length, about `words` words a batch, shuffled if asked."""
    jitter = random.uniform(0.9, 1.1, len(lengths)) if random else 1
    order = np.argsort(lengths * jitter, kind="stable")
    batches = np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // words)) + 1)
    return [batches[index] for index in random.permutation(len(batches))] if random else batches


def _first(scores: Scores) -> float:
    return next(iter(scores.values()))


def _optimizer(group: dict[str, Any]) -> Optimizer:
    if group.get("orthogonal"):
        return torch.optim.Muon([group], adjust_lr_fn="match_rms_adamw")
    return torch.optim.AdamW([group], betas=(0.9, 0.98), fused=True)


def _learn(course: Course, batch: Any, optimizers: list[Optimizer]) -> None:
    with low_precision(course.network.device, course.bfloat16):
        loss = course.loss(batch)
    torch.autograd.backward(loss)
    if not torch.nn.utils.clip_grad_norm_(course.network.parameters(), 1.0).isfinite():
        raise InputError("Training diverged. Change the --seed, or --set a lower learning_rate.")
    for optimizer in optimizers:
        optimizer.step()
        optimizer.zero_grad()


def _write(file: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    with whole_file(file) as partial:
        save_file({name: value.contiguous() for name, value in tensors.items()}, partial, metadata)


def _save(file: Path, network: Network, optimizers: list[Optimizer], at: Position) -> None:
    tensors = dict(network.state_dict())
    for which, optimizer in enumerate(optimizers):
        for number, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{which}/{number}/{name}": value for name, value in state.items()}
    _write(file, tensors, {"position": json.dumps(asdict(at))})


def _resume(file: Path, network: Network, optimizers: list[Optimizer]) -> Position:
    tensors = load_file(file)
    states = [optimizer.state_dict() for optimizer in optimizers]
    for key in [key for key in tensors if "/" in key]:
        which, number, name = key.split("/")
        states[int(which)]["state"].setdefault(int(number), {})[name] = tensors.pop(key)
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(state)
    network.load_state_dict(tensors)
    with safe_open(file, "pt") as opened:
        return Position(**json.loads(opened.metadata()["position"]))
