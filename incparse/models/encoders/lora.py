"""LoRA (Hu et al. 2022): fine-tuning by small low-rank adapters on frozen linear layers."""

import copy
from typing import Any

import torch
from torch import Tensor, nn

from incparse.models.layers import table


class LoraAdapter(nn.Module):
    """Adds input @ down @ up to the output of one linear layer. It starts at zero."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        outputs, inputs = layer.weight.shape
        self.down = table(inputs, rank, scale=2 / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(rank, outputs))
        layer.register_forward_hook(self._adapt)

    def _adapt(self, layer: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> Tensor:
        low_rank = inputs[0].flatten(0, -2) @ self.down
        return torch.addmm(output.flatten(0, -2), low_rank, self.up).view(output.shape)


def tuned_lower_layers(
    network: Any, layers: int, tuned: int, rank: int
) -> tuple[Any, nn.ModuleList]:
    """A network of the first `layers` layers only, and adapters on the last `tuned` of those.

    It shares its weights with `network`, whose own outputs do not change.
    """
    lower = copy.deepcopy(network, {id(weights): weights for weights in network.parameters()})
    lower.set_attn_implementation("eager")  # fused attention is slow to train on a CPU
    blocks = next(part for part in lower.modules() if isinstance(part, nn.ModuleList))
    del blocks[layers:]
    top = blocks[max(0, len(blocks) - tuned) :]
    linear = [part for part in top.modules() if isinstance(part, nn.Linear)]
    return lower, nn.ModuleList(LoraAdapter(layer, rank) for layer in linear)
