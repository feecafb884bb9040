"""Where a network computes: on the processor, or on a GPU."""

import re

from incparse.errors import InputError
from incparse.models.kind import WHEN_MISSING, Ability


def check_device(device: str, model: str, abilities: Ability) -> None:
    """Refuse a device that does not exist, or that this model would not use."""
    if device == "cpu":
        return
    named = re.fullmatch(r"cuda(?::(\d+))?", device)
    if not named:
        raise InputError(f"There is no device {device}. Name cpu, cuda, or one GPU, as in cuda:1.")
    if Ability.GPU not in abilities:
        raise InputError(f"The model {model} {WHEN_MISSING[Ability.GPU]}; use the device cpu.")
    import torch

    if not torch.cuda.is_available():
        built = torch.backends.cuda.is_built()
        cause = "PyTorch finds none" if built else f"PyTorch {torch.__version__} has no CUDA"
        raise InputError(f"The device {device} needs a GPU, but {cause}. Use the device cpu.")
    if int(named[1] or 0) >= (count := torch.cuda.device_count()):
        raise InputError(f"There is no device {device}; the last GPU is cuda:{count - 1}.")
