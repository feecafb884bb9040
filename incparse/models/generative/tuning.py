"""Fine-tuning that ships small: low-rank additions to frozen layers (Hu et al. 2022)."""

import copy
from typing import Any

import torch
from torch import Tensor, nn

from incparse.models.layers import table


class Addition(nn.Module):
    """What is added to the output of one projection. It starts at zero."""

    def __init__(self, projection: nn.Linear, rank: int) -> None:
        super().__init__()
        outputs, inputs = projection.weight.shape
        self.down = table(inputs, rank, scale=2 / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(rank, outputs))
        projection.register_forward_hook(self._added)

    def _added(self, projection: nn.Module, given: tuple[Tensor, ...], output: Tensor) -> Tensor:
        narrow = given[0].flatten(0, -2) @ self.down
        return torch.addmm(output.flatten(0, -2), narrow, self.up).view(output.shape)


def lower_layers(model: Any, layers: int, tuned: int, rank: int) -> tuple[Any, nn.ModuleList]:
    """The model's first `layers`, and additions to the last `tuned` of them.

    The weights are shared with `model`, which goes on computing what it did.
    """
    lower = copy.deepcopy(model, {id(weights): weights for weights in model.parameters()})
    lower.set_attn_implementation("eager")  # the fused kind is slow to train on a CPU
    blocks = next(part for part in lower.children() if isinstance(part, nn.ModuleList))
    del blocks[layers:]
    parts = blocks[max(0, len(blocks) - tuned) :].modules()
    projections = [part for part in parts if isinstance(part, nn.Linear)]
    return lower, nn.ModuleList(Addition(projection, rank) for projection in projections)
