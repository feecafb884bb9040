"""What every network has in common: it can be rebuilt from a model folder."""

from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

Settings = dict[str, Any]
Vocabulary = dict[str, list[str]]


class Network(nn.Module):
    """Built from JSON values alone, so that loading never unpickles anything."""

    kind: ClassVar[str]

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary = vocabulary
        self.register_buffer("_place", torch.zeros(0), persistent=False)

    @property
    def device(self) -> torch.device:
        return self.get_buffer("_place").device

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self._buffers["_place"].device)  # type: ignore[union-attr]


def low_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """Compute in bfloat16, where the processor does that natively."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported()
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and native)
