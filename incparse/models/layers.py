"""Small tensor helpers for networks whose bookkeeping is in NumPy."""

import numpy as np
import torch
from torch import Tensor, nn

_FEW_ROWS = 64
_FEW_WEIGHTS, _MANY_WEIGHTS = 20_000, 500_000


class Linear(nn.Linear):
    """A linear layer that, outside training, sends large products to oneDNN.

    PyTorch's own choice, MKL, runs them at under half the speed on AMD processors with AVX-512.
    oneDNN compiles a kernel for each shape that it sees, so the number of rows is rounded up.
    """

    def forward(self, input: Tensor) -> Tensor:
        rows = input.numel() // self.in_features
        least = _MANY_WEIGHTS if rows < _FEW_ROWS else _FEW_WEIGHTS
        if not rows or self.weight.numel() < least or not _one_dnn_applies(input):
            return super().forward(input)
        spare = -rows % (8 if rows < _FEW_ROWS else max(32, 1 << (rows.bit_length() - 3)))
        padded = torch.cat([input.flatten(0, -2), input.new_zeros(spare, self.in_features)])
        product = nn.functional.linear(padded.to_mkldnn(), self.weight, self.bias).to_dense()
        output: Tensor = product[:rows].view(*input.shape[:-1], -1)
        return output


def linear_from(weight: Tensor, bias: Tensor | None) -> Linear:
    """A frozen layer with these weights, which are [outputs, inputs]."""
    layer = Linear(weight.shape[1], len(weight), bias is not None, device="meta")
    layer.weight = nn.Parameter(weight.contiguous(), requires_grad=False)
    if bias is not None:
        layer.bias = nn.Parameter(bias, requires_grad=False)
    return layer


def _one_dnn_applies(values: Tensor) -> bool:
    return (
        torch.is_inference_mode_enabled()
        and values.is_cpu
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    )


def index_on(values: Tensor, index: np.ndarray) -> Tensor:
    return torch.as_tensor(index, device=values.device)


def rows_of(values: Tensor, index: np.ndarray) -> Tensor:
    """values[index], by the route that is fastest forwards and backwards."""
    return values.index_select(0, index_on(values, index))


def table(*shape: int, scale: float = 0.3) -> nn.Parameter:
    """A table of random embeddings."""
    return nn.Parameter(scale * torch.randn(shape))


def summed_rows(values: Tensor, index: np.ndarray) -> Tensor:
    """values[index].sum(1)"""
    return nn.functional.embedding_bag(index_on(values, index), values, mode="sum")


def normalised(values: Tensor) -> Tensor:
    return nn.functional.layer_norm(values, values.shape[-1:])


def zeroed(layer: Linear) -> Linear:
    """Set the layer's weights to zero, so that it has no effect until it is trained."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def array(values: Tensor) -> np.ndarray:
    return values.float().cpu().numpy()
