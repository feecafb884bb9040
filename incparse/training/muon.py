"""The Muon optimiser (Jordan and others 2024): momentum, with each matrix's update orthogonalised.

It follows `torch.optim.Muon` with `adjust_lr_fn="match_rms_adamw"`. That class always works in
bfloat16, which is very slow on a processor that lacks it. This one uses float32 there.
"""

import math
from typing import Any

import torch
from torch import Tensor

from incparse.models.network import has_bfloat16

_MOMENTUM = 0.95
_NEWTON_SCHULZ_STEPS = 5
_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.7750, 2.0315)
_ADAMW_UPDATE_SIZE = 0.2  # a typical root mean square; matching it lets both share a learning rate


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]]) -> None:
        """Each group has "params", which are matrices, and "lr"."""
        super().__init__(groups, {"weight_decay": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in (each for each in group["params"] if each.grad is not None):
                state = self.state[weights]
                momentum = state.setdefault("momentum_buffer", torch.zeros_like(weights))
                momentum.lerp_(weights.grad, 1 - _MOMENTUM)
                update = orthogonalised(weights.grad.lerp(momentum, _MOMENTUM))  # Nesterov's
                scale = _ADAMW_UPDATE_SIZE * math.sqrt(max(weights.shape))
                weights.mul_(1 - group["lr"] * group["weight_decay"])
                weights.add_(update, alpha=-group["lr"] * scale)


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values brought near 1, by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T  # which makes the Gram matrix the smaller one
    result = matrix.bfloat16() if has_bfloat16(matrix.device) else matrix
    result = result / result.norm().clamp(min=1e-7)
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = result @ result.T
        polynomial = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        result = torch.addmm(result, polynomial, result, beta=linear)
    return result
