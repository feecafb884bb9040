"""Follow the progress of long work, and cancel it.

A search calls `report_progress` once for each word. The caller may set a handler for these reports,
as with sqlite3's `set_progress_handler`. An exception from the handler cancels the work:

    def stop_when_late() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    with progress_handler(stop_when_late):
        timeline = parser.read(sentence)
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_HANDLER: ContextVar[Callable[[], object]] = ContextVar("progress_handler", default=lambda: None)


@contextmanager
def progress_handler(handler: Callable[[], object]) -> Iterator[None]:
    """Call `handler` at each report that this thread makes inside the block."""
    token = _HANDLER.set(handler)
    try:
        yield
    finally:
        _HANDLER.reset(token)


def report_progress() -> None:
    """Call the handler, if one is set. It may wait or raise, so hold no lock when you call this."""
    _HANDLER.get()()
