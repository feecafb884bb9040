"""Numba, set up for the chart's loops.

A compiled function is cached until its own file changes. After editing one that another file
calls, delete this folder's __pycache__.
"""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba would compile a function again for each constant that it is given, but not for these.
integer = cast(Callable[[int], int], np.int64)

_KEPT = threading.local()


def compiled(function: Function) -> Function:
    """Calls between compiled functions are inlined, which spares counting array references."""
    jit = partial(
        numba.njit, nogil=True, error_model="numpy", forceinline=True, no_cfunc_wrapper=True
    )
    try:
        return cast(Function, jit(cache=True)(function))
    except RuntimeError:  # neither the package nor the user's cache folder can be written
        return cast(Function, jit()(function))


def workspace(name: str, *shape: int) -> np.ndarray:
    """An uninitialised array of floats, valid until this thread asks for the same name again.

    Fresh memory for each sentence would cost as much in page faults as parsing it does.
    """
    size, kept = math.prod(shape), vars(_KEPT)
    if len(kept.get(name, ())) < size:
        kept[name] = np.empty(size)
    return np.asarray(kept[name][:size].reshape(shape))
