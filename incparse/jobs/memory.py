"""Keep a long-running server's memory at what it uses."""

import ctypes
import platform
import time

_INTERVAL = 10  # seconds; memory that is given back costs time to get again
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_due = 0.0


def give_back_free_memory() -> None:
    """Left alone, glibc keeps the gaps between cached arrays, and they add up over a day."""
    global _due
    if _GLIBC and time.monotonic() >= _due:
        _due = time.monotonic() + _INTERVAL
        _GLIBC.malloc_trim(0)
