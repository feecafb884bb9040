"""Limit the size of a network, so that a damaged model.json cannot use up the memory."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

_MAKERS = {torch.empty, torch.zeros, torch.ones, torch.full, torch.rand, torch.randn}
_SPARE = 1 << 24  # room for tables that are computed, and so are not in the weights file
_MOST_LAYERS = 200


class WithinWeights(TorchFunctionMode):
    """While a network is built, refuse any tensor that its weights file could not fill."""

    def __init__(self, settings: Mapping[str, Any], file_size: int) -> None:
        super().__init__()
        self.largest = file_size + _SPARE
        for name, value in settings.items():
            if isinstance(value, float) and math.isnan(value):  # it passes torch's range checks
                raise ValueError(f"the setting {name} is not a number")
            if name.endswith("layers") and value > _MOST_LAYERS:
                raise ValueError(f"the setting {name} is over {_MOST_LAYERS}")

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if func in _MAKERS and args and str(kwargs.get("device")) != "meta":
            shape = args[0] if isinstance(args[0], Sequence) else args
            # Count a dimension of 0 as 1, as later tensors may use the other dimensions alone.
            if math.prod(max(1, int(side)) for side in shape) > self.largest:
                raise ValueError("its settings ask for a larger network than its weights are for")
        return func(*args, **kwargs)
