"""Sharing one server. Whatever takes longer than drawing a widget is done in a turn:

    with turn():
        timeline = parser.read(sentence)

The work gives way to other visitors wherever it calls `jobs.pausing.may_pause`, as search does at
every word. Bound its input first, with `check_served`. Take the turn inside a cached function and
not round it, so that a remembered result waits for nobody.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from uuid import uuid4

import streamlit as st

from incparse.errors import InputError
from incparse.progress import progress_handler
from incparse.ui.page import is_local
from incparse.ui.serving.memory import give_back_free_memory
from incparse.ui.serving.rota import Rota, Ticket, Visitor

Result = TypeVar("Result")

_SLICE = 0.1  # seconds between looks at who is next, and at whether the work is still wanted
_DOWNLOADS_AT_ONCE = 2  # for one session; Streamlit has few threads to make them in
_ROTA = Rota()


class _Run(threading.local):
    """Streamlit runs a page in a thread of its own. All its turns share a place in the queue."""

    ticket: Ticket | None = None
    in_turn = False


_RUN = _Run()


def check_served(amount: int, limit: int, unit: str, otherwise: str = "") -> None:
    """Refuse a visitor more than `limit`. The machine's owner is refused nothing."""
    if amount > limit and not is_local():
        advice = otherwise or "For more, run incparse app on your own machine."
        raise InputError(f"This server takes {limit:,} {unit}; this has {amount:,}. {advice}")


@contextmanager
def turn() -> Iterator[None]:
    """Wait for this visitor's turn. A turn within a turn is the same turn."""
    if _RUN.in_turn:
        yield
        return
    _RUN.ticket = _RUN.ticket or Ticket(_visitor(), _ROTA.clock())
    # Streamlit ends a run at any use of its state, if the visitor has moved on or gone.
    with _in_slices(_RUN.ticket, lambda: st.session_state.get("visitor")):
        yield


@contextmanager
def progress(text: str, total: int) -> Iterator[Callable[[int], object]]:
    """A turn with a bar. Call what this yields with the amount done so far."""
    bar = st.progress(0.0, f"{text}: 0 of {total:,}")
    try:
        with turn():
            yield lambda done: bar.progress(done / total, f"{text}: {done:,} of {total:,}")
    finally:
        bar.empty()


def on_request(make: Callable[[], Result]) -> Callable[[], Result]:
    """For a download button, whose data Streamlit makes later, outside any run of the page."""
    visitor = _visitor()
    places = st.session_state.setdefault("downloads", threading.Semaphore(_DOWNLOADS_AT_ONCE))

    def in_turn() -> Result:
        if not places.acquire(blocking=False):
            raise InputError("Wait for your other downloads to finish.")
        try:
            with _in_slices(Ticket(visitor, _ROTA.clock()), lambda: None):
                return make()
        finally:
            places.release()

    return in_turn


def _visitor() -> Visitor:
    session = st.session_state.setdefault("visitor", uuid4().hex)
    return Visitor(st.context.ip_address or "", session)


@contextmanager
def _in_slices(ticket: Ticket, end_if_unwanted: Callable[[], object]) -> Iterator[None]:
    due = 0.0

    def give_way() -> None:
        nonlocal due
        if _ROTA.clock() >= due:
            end_if_unwanted()
            _ROTA.join(ticket)
            while not _ROTA.begin(ticket, _SLICE):
                end_if_unwanted()
            due = _ROTA.clock() + _SLICE

    _RUN.in_turn = True
    try:
        give_way()
        with progress_handler(give_way):
            yield
    finally:
        _RUN.in_turn = False
        _ROTA.leave(ticket)
        give_back_free_memory()
