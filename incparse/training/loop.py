"""The training loop: seeded, checkpointed, and resumable at any batch."""

import json
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor
from torch.optim import Optimizer

from incparse.errors import InputError
from incparse.jobs.files import make_private_folder, whole_file
from incparse.models.network import Network, low_precision
from incparse.models.objective import Objective, Scores
from incparse.training.muon import Muon

CHECKPOINT_SECONDS = 120
_WARM_UP = 0.03  # share of training over which the learning rate rises; it then falls to zero


@dataclass
class Position:
    """The next batch to train on, and the best dev scores so far."""

    epoch: int = 0
    batch: int = 0
    best: Scores | None = None


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """Vanishing gradients would slow every step. The caller's arithmetic is restored afterwards."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_denormals_flushed()
def fit(
    objective: Objective,
    epochs: int,
    seed: int,
    checkpoints: Path,
    report: Callable[[float, str], None] = lambda done, message: None,
) -> Scores:
    """Train, resuming from the folder `checkpoints`. The network ends with its best weights.

    `report` is given the share of training done, and a message after each epoch.
    """
    network = objective.network
    optimizers = [_optimizer(group) for group in objective.parameter_groups() if group["params"]]
    make_private_folder(checkpoints)
    latest, best = checkpoints / "latest.safetensors", checkpoints / "best.safetensors"
    at = _resume(latest, network, optimizers) if latest.exists() else Position()
    if at.best is not None:
        _read(best)  # if it is damaged, say so before training, not after
    groups = [group for optimizer in optimizers for group in optimizer.param_groups]
    peaks = [group["lr"] for group in groups]  # after resuming, which replaces the groups
    saved = time.monotonic()
    while at.epoch < epochs:
        batches = objective.batches(np.random.default_rng([seed, at.epoch]))
        network.train()
        while at.batch < len(batches):
            done = (at.epoch + (at.batch + 0.5) / len(batches)) / epochs
            for group, peak in zip(groups, peaks, strict=True):
                group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            torch.manual_seed(hash((seed, at.epoch, at.batch)))  # so resuming changes no result
            _train_step(objective, batches[at.batch], optimizers)
            at.batch += 1
            report(done, "")
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                _save(latest, network, optimizers, at)
                saved = time.monotonic()
        network.eval()
        with torch.no_grad():
            scores = objective.validate()
        if at.best is None or _first(scores) <= _first(at.best):
            at.best = scores
            _write(best, network.state_dict())
        at.epoch, at.batch = at.epoch + 1, 0
        _save(latest, network, optimizers, at)
        summary = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
        report(at.epoch / epochs, f"Epoch {at.epoch} of {epochs}, on dev: {summary}")
    network.load_state_dict(_read(best)[0])
    network.eval()
    return at.best or {}


def _first(scores: Scores) -> float:
    return next(iter(scores.values()))


def _optimizer(group: dict[str, Any]) -> Optimizer:
    if group.get("orthogonal"):
        return Muon([group])
    return torch.optim.AdamW([group], betas=(0.9, 0.98), fused=True)


def _train_step(objective: Objective, batch: Any, optimizers: list[Optimizer]) -> None:
    with low_precision(objective.network.device, objective.bfloat16):
        loss = objective.loss(batch)
    torch.autograd.backward(loss)
    if not torch.nn.utils.clip_grad_norm_(objective.network.parameters(), 1.0).isfinite():
        raise InputError("Training diverged. Change the --seed, or --set a lower learning_rate.")
    for optimizer in optimizers:
        optimizer.step()
        optimizer.zero_grad()


def _write(file: Path, tensors: dict[str, Tensor], position: str = "") -> None:
    tensors = {name: value.cpu().contiguous() for name, value in tensors.items()}
    metadata = {"position": position, "checksum": _checksum(tensors, position)}
    with whole_file(file) as partial:
        partial.write_bytes(save(tensors, metadata))


def _read(file: Path) -> tuple[dict[str, Tensor], str]:
    """The tensors and the position that `_write` was given."""
    try:
        tensors = load_file(file)
        with safe_open(file, "pt") as opened:
            metadata = opened.metadata() or {}
        position = metadata.get("position", "")
        if metadata.get("checksum") in (_checksum(tensors, position), None):  # 0.1.0 wrote none
            return tensors, position
    except (SafetensorError, FileNotFoundError):
        pass
    raise InputError(
        f"The checkpoint {file} is damaged or missing. Restore it, or delete the folder "
        f"{file.parent} to train from the start."
    )


def _checksum(tensors: dict[str, Tensor], position: str) -> str:
    checksum = zlib.crc32(position.encode())
    for name, value in sorted(tensors.items()):
        checksum = zlib.crc32(f"{name} {value.dtype} {list(value.shape)}".encode(), checksum)
        checksum = zlib.crc32(value.flatten().view(torch.uint8).numpy().data, checksum)
    return str(checksum)


def _save(file: Path, network: Network, optimizers: list[Optimizer], at: Position) -> None:
    tensors = dict(network.state_dict())
    for which, optimizer in enumerate(optimizers):
        for number, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{which}/{number}/{name}": value for name, value in state.items()}
    _write(file, tensors, json.dumps(asdict(at)))


def _resume(file: Path, network: Network, optimizers: list[Optimizer]) -> Position:
    tensors, position = _read(file)
    states = [optimizer.state_dict() for optimizer in optimizers]
    for key in [key for key in tensors if "/" in key]:
        which, number, name = key.split("/")
        states[int(which)]["state"].setdefault(int(number), {})[name] = tensors.pop(key)
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(state)
    network.load_state_dict(tensors)
    return Position(**json.loads(position))
