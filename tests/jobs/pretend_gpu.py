"""A stand-in for a GPU. It computes on the processor, but refuses what CUDA would refuse:
mixing tensors from the two devices, and handing a GPU's tensor to NumPy."""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

GPU = torch.device("cuda", 0)
_MAY_MIX = {"copy_", "__set__", "_has_compatible_shallow_copy_type"}
_INDEXING = {"__getitem__", "__setitem__"}  # a GPU's tensor takes indices from either device


def _memory(tensor):
    """What carries the mark, so that views share it."""
    return tensor.untyped_storage() if tensor.layout == torch.strided else tensor


def on_gpu(tensor):
    return getattr(_memory(tensor), "on_gpu", False)


def _moved(tensor, to_gpu):
    if on_gpu(tensor) != to_gpu:
        tensor = tensor.clone()
        _memory(tensor).on_gpu = to_gpu
    return tensor


def _tensors(values):
    return [each for each in tree_leaves(values) if isinstance(each, Tensor)]


def _is_device(value):
    named = isinstance(value, str) and value.startswith(("cpu", "cuda"))
    return named or isinstance(value, torch.device)


class PretendGpu(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, kwargs or {}
        if name == "__get__":
            place = {"device": GPU, "is_cuda": True, "is_cpu": False}
            field = function.__self__.__name__
            return place[field] if field in place and on_gpu(args[0]) else function(*args)
        if function in (torch.device, torch._C._nn._parse_to):
            return function(*args, **kwargs)
        if name in ("numpy", "__array__") and on_gpu(args[0]):
            raise TypeError("can't convert a cuda tensor to numpy")
        if name == "cpu":
            return _moved(args[0], False)
        if devices := [each for each in (*args, *kwargs.values()) if _is_device(each)]:
            args = ["cpu" if _is_device(each) else each for each in args]
            kwargs = {key: "cpu" if _is_device(each) else each for key, each in kwargs.items()}
            return _moved(function(*args, **kwargs), str(devices[0]) != "cpu")
        given = _tensors((args, kwargs))
        if not any(map(on_gpu, given)) or name in _MAY_MIX:
            return function(*args, **kwargs)
        checked = _tensors((args[0], args[2:])) if name in _INDEXING else given
        if any(each.dim() and not on_gpu(each) for each in checked):
            raise RuntimeError(f"{name} was given tensors on both cuda and cpu")
        result = function(*args, **kwargs)
        for tensor in _tensors(result):
            _memory(tensor).on_gpu = True
        return result
