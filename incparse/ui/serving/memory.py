"""Keep a served app within a limit on its memory.

The limit is on the whole process, so it covers all that tabs hold: uploads, results, caches and
downloads. Near the limit, the server frees what nobody needs. If that is not enough, it refuses new
work. It never drops anything that an open tab holds.

Streamlit has no public way to refuse an upload, count tabs or drop closed ones. This file uses its
runtime for those, which is why pyproject.toml bounds its version.
"""

import gc
import math
import os
import time
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any, ParamSpec, TypeVar

import psutil
import streamlit as st
from streamlit import runtime
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DEFAULT_LIMIT_MB = 4_000
MAX_TABS = 1_000
REFUSED_UPLOAD = "application/x-refused"  # the type of an upload whose content was not kept

_LARGE_SHARE = 0.75  # of the limit; the rest is kept for small work, such as a class's sentences
_LARGE_UPLOAD = 100_000  # bytes
_CACHES: list[Any] = []
_FREEING = Lock()
_next_freeing = 0.0


class ServerFullError(Exception):
    """Not an InputError, as the engine would record that as one sentence's failure and go on."""

    def __init__(self, refused: str, advice: str = "") -> None:
        super().__init__(
            f"This server is short of memory, so it cannot {refused} now. {advice} Close any tabs "
            "of this app that you do not need, and try again in a few minutes. You can also run "
            "incparse app on your own machine."
        )


@cache
def limit_mb() -> float:
    three_quarters = 0.75 * psutil.virtual_memory().total / 1e6
    return float(os.environ.get("INCPARSE_MEMORY_MB") or min(DEFAULT_LIMIT_MB, three_quarters))


def has_room(large: bool = False) -> bool:
    """Whether the server may take on more. If it seems full, it first frees what it can."""

    def is_under_limit() -> bool:
        used_mb: float = psutil.Process().memory_info().rss / 1e6
        return used_mb < limit_mb() * (_LARGE_SHARE if large else 1)

    if not _is_limited() or is_under_limit():
        return True
    _free_unused()
    return is_under_limit()


def check_memory(large: bool = False) -> None:
    if not has_room(large):
        raise ServerFullError("do such long work" if large else "do new work")


def admit_tab() -> None:
    """Call at the start of every run. Raises ServerFullError for a new tab that has no room."""
    if "admitted" in st.session_state or not _is_limited():
        return
    _guard_uploads()
    if runtime.get_instance()._session_mgr.num_active_sessions() > MAX_TABS or not has_room():
        raise ServerFullError("open another tab")
    st.session_state["admitted"] = True


def cached_result(
    max_entries: int, spinner: str
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """A cache that all tabs share. It keeps a result for an hour, or until memory is short."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        cached = st.cache_resource(max_entries=max_entries, ttl="1h", show_spinner=spinner)(
            function
        )
        _CACHES.append(cached)
        return cached

    return decorate


def _is_limited() -> bool:
    """Only a real server is limited. Under Streamlit's AppTest, the runtime has no sessions."""
    is_server = runtime.exists() and hasattr(runtime.get_instance(), "_session_mgr")
    return is_server and math.isfinite(limit_mb())


@cache
def _guard_uploads() -> None:
    """Streamlit stores an upload before any page sees it, so it must be refused there."""
    manager: Any = runtime.get_instance().uploaded_file_mgr
    store = manager.add_file

    def store_if_room(session_id: str, file: UploadedFileRec) -> None:
        if not has_room(large=len(file.data) > _LARGE_UPLOAD):
            file = file._replace(type=REFUSED_UPLOAD, data=b"")
        store(session_id, file)

    manager.add_file = store_if_room


def _drop_closed_tabs_and_old_downloads() -> None:
    """Streamlit keeps a closed tab for two minutes, and after that until another tab closes."""
    server: Any = runtime.get_instance()
    with server._session_mgr._storage_lock:
        server._session_mgr._session_storage._cache.expire()
    server.media_file_mgr.remove_orphaned_files()


def _free_unused() -> None:
    """This stops every tab for a moment, so it may take only a tenth of the server's time."""
    import pyarrow as pa

    global _next_freeing
    with _FREEING:
        if time.monotonic() < _next_freeing:
            return
        began = time.thread_time()
        for cached in _CACHES:
            cached.clear()
        _drop_closed_tabs_and_old_downloads()
        gc.collect()
        for pool in pa.default_memory_pool(), pa.system_memory_pool():
            pool.release_unused()  # the system pool is malloc's, which the whole process uses
        _next_freeing = time.monotonic() + 10 * (time.thread_time() - began)
