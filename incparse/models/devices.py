"""Where a network computes: on the processor, or on a GPU."""

import re

from incparse.errors import InputError

GPU_KINDS = ("default", "large", "teacher")


def check_device(device: str, kind: str) -> None:
    if device == "cpu":
        return
    named = re.fullmatch(r"cuda(?::(\d+))?", device)
    if not named:
        raise InputError(f"There is no device {device}. Name cpu, cuda, or one GPU, as in cuda:1.")
    if kind not in GPU_KINDS:
        raise InputError(f"A {kind} model would gain nothing from a GPU; use the device cpu.")
    import torch

    if not torch.cuda.is_available():
        built = torch.backends.cuda.is_built()
        cause = "PyTorch finds none" if built else f"PyTorch {torch.__version__} has no CUDA"
        raise InputError(f"The device {device} needs a GPU, but {cause}. Use the device cpu.")
    if int(named[1] or 0) >= (count := torch.cuda.device_count()):
        raise InputError(f"There is no device {device}; the last GPU is cuda:{count - 1}.")
