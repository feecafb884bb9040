"""Small tensor helpers for networks whose bookkeeping is in NumPy."""

import numpy as np
import torch
from torch import Tensor, nn


def index_on(values: Tensor, index: np.ndarray) -> Tensor:
    return torch.as_tensor(index, device=values.device)


def rows_of(values: Tensor, index: np.ndarray) -> Tensor:
    """values[index], by the route that is fastest forwards and backwards."""
    return values.index_select(0, index_on(values, index))


def table(*shape: int, scale: float = 0.3) -> nn.Parameter:
    """Embeddings."""
    return nn.Parameter(scale * torch.randn(shape))


def summed_rows(values: Tensor, index: np.ndarray) -> Tensor:
    """values[index].sum(1)"""
    return nn.functional.embedding_bag(index_on(values, index), values, mode="sum")


def normalised(values: Tensor) -> Tensor:
    return nn.functional.layer_norm(values, values.shape[-1:])


def silent(layer: nn.Linear) -> nn.Linear:
    """The layer, starting with an output of zero."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def array(values: Tensor) -> np.ndarray:
    return values.float().cpu().numpy()
