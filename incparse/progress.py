"""Places where long work may be paused, so that a server can let other work go first."""

from collections.abc import Callable
from contextvars import ContextVar

ON_PAUSE: ContextVar[Callable[[], object]] = ContextVar("on_pause", default=lambda: None)


def may_pause() -> None:
    """Call this in any long loop. It does nothing unless ON_PAUSE is set.

    No lock may be held, and in Python 3.11 a cached_property holds one.
    """
    ON_PAUSE.get()()
