"""Keep a long-running server's memory at what it uses."""

import ctypes
import gc
import platform
from itertools import count

_INTERVAL = 150  # calls
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_MXFAST, _M_ARENA_MAX = 1, -8  # from malloc.h
_calls = count(1)


def keep_one_heap() -> None:
    """Call before threads start. Each would get a heap of its own, whose end is never trimmed."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MXFAST, 0)  # small free blocks would keep their neighbours apart


def give_back_free_memory() -> None:
    """Call after each piece of work. Now and then it takes some tenths of a second.

    Closed tabs leave cycles that the server's rare collections miss, and glibc keeps the gaps
    between cached arrays. Both add up over a day.
    """
    if next(_calls) % _INTERVAL == 0:
        gc.collect()
        if _GLIBC:
            _GLIBC.malloc_trim(0)
