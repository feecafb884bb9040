"""Places where long work may be paused, so that a server can let other work go first."""

from collections.abc import Callable
from contextvars import ContextVar

ON_PAUSE: ContextVar[Callable[[], object]] = ContextVar("on_pause", default=lambda: None)


def may_pause() -> None:
    """Call this in any long loop, with no lock held. It does nothing unless ON_PAUSE is set."""
    ON_PAUSE.get()()
