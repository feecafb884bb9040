"""What every network has in common: it can be rebuilt from a model folder."""

from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from incparse.models import folder as files
from incparse.models.kind import VOCABULARY, WEIGHTS, Ability
from incparse.models.settings import Settings
from incparse.models.sizes import WithinWeights

Vocabulary = dict[str, list[str]]


class Network(nn.Module):
    """A network is built from JSON values alone, so that loading never unpickles anything.

    An incremental network takes its universe as a third argument.
    """

    kind: ClassVar[str]  # its name in the registry

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary = vocabulary
        self._device_marker = nn.Buffer(torch.zeros(0), persistent=False)  # `to` moves it

    @classmethod
    def from_folder(cls, folder: Path, device: str = "cpu") -> Self:
        settings, weights = files.read_card(folder).get("settings", {}), folder / WEIGHTS
        incremental = Ability.STEPS in files.kind_of(folder).abilities
        universe = [files.read_universe(folder)] if incremental else []
        vocabulary = files.read_json(folder / VOCABULARY)
        try:
            with WithinWeights(settings, weights.stat().st_size):
                network = cls(settings, vocabulary, *universe)
            network.load_state_dict(load_file(weights))
        except (*files.DAMAGE, SafetensorError) as error:
            raise files.damaged(folder, error) from error
        return network.eval().to(device)

    @property
    def device(self) -> torch.device:
        return self._device_marker.device

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def low_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """Compute in bfloat16, if that is wanted and the hardware has it."""
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and has_bfloat16(device))
