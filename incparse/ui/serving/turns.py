"""Share the processor among tabs. A page does any work that takes time inside a turn:

    with turn():
        timeline = parser.read(sentence)

Python runs one thread at a time, so threads that compute side by side only slow each other down.
Here, the tab that has worked least of late goes first, and the others wait where they report
progress (`incparse.progress`). Work also ends there if its visitor has left, or memory is full.

Check the size of the input first, with `check_served`. Take the turn inside a cached function, not
round it, so that a cached result waits for nobody.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Condition, Semaphore
from typing import TypeVar

import streamlit as st

from incparse.errors import InputError
from incparse.progress import progress_handler, report_progress
from incparse.ui.page import is_local
from incparse.ui.serving.memory import check_memory, has_room

Result = TypeVar("Result")

_SLICE = 0.1  # seconds of work, after which other tabs may go first
_COST = 30  # a second of work moves a tab's place in the queue this many seconds later
_LATEST_PLACE = 60  # seconds from now, so that all past work is forgotten after a minute
_LONG_WORK = 2  # seconds of CPU; longer work is the first to be refused when memory is short
_IN_TURN = ContextVar("in_turn", default=False)
_QUEUE: list["Tab"] = []  # the tabs that are working or waiting to work
_QUEUE_CHANGED = Condition()


@dataclass(eq=False)
class Tab:
    """One browser tab's use of the server."""

    place: float = 0.0  # a time; the tab with the earliest goes first
    slice_began: float | None = None
    downloads: Semaphore = field(default_factory=lambda: Semaphore(2))

    def priority(self) -> float:
        """Lowest goes first. Work that overruns its slice loses its place, and blocks nobody."""
        return self.place + _COST * max(self.seconds_in_slice() - 2 * _SLICE, 0)

    def seconds_in_slice(self) -> float:
        began = self.slice_began
        return time.monotonic() - began if began else 0.0

    def end_slice(self) -> None:
        now = time.monotonic()
        self.place = min(
            max(self.place, now) + _COST * self.seconds_in_slice(), now + _LATEST_PLACE
        )
        self.slice_began = None


def check_served(amount: int, limit: int, unit: str, otherwise: str = "") -> None:
    """Raise InputError if the app is served to other people and `amount` is over `limit`."""
    if amount > limit and not is_local():
        advice = otherwise or "For more, run incparse app on your own machine."
        raise InputError(f"This server takes {limit:,} {unit}; this has {amount:,}. {advice}")


@contextmanager
def turn() -> Iterator[None]:
    """Wait for this tab's turn. Turns may be nested."""
    if _IN_TURN.get():
        yield
        return
    began = time.thread_time()

    def check_room() -> None:
        check_memory(large=time.thread_time() - began > _LONG_WORK)

    # Streamlit ends a run at any use of its session state, if the visitor has moved on or left.
    with taking_turns(_this_tab(), while_waiting=_this_tab, between_slices=check_room):
        yield


@contextmanager
def progress(text: str, total: int) -> Iterator[Callable[[int], object]]:
    """A turn with a progress bar. It yields a function to call with the amount done so far."""
    bar = st.progress(0.0, f"{text}: 0 of {total:,}")

    def show(done: int) -> None:
        bar.progress(done / total, f"{text}: {done:,} of {total:,}")
        report_progress()

    try:
        with turn():
            yield show
    finally:
        bar.empty()


def on_request(make: Callable[[], Result]) -> Callable[[], Result]:
    """Wrap a download button's function, which Streamlit calls later and outside the page's run.

    Give the button on_click="ignore". A new run replaces the function, and the download then fails.
    """
    tab = _this_tab()

    def make_in_turn() -> Result:
        # Streamlit has only a few threads for downloads, so one tab may not take them all.
        if not tab.downloads.acquire(blocking=False):
            raise InputError("Wait for your other downloads to finish.")
        try:
            has_room()  # frees old downloads if need be; saving finished work is never refused
            with taking_turns(tab):
                return make()
        finally:
            tab.downloads.release()

    return make_in_turn


def _this_tab() -> Tab:
    tab: Tab = st.session_state.setdefault("tab", Tab())
    return tab


@contextmanager
def taking_turns(
    tab: Tab,
    while_waiting: Callable[[], object] = lambda: None,
    between_slices: Callable[[], object] = lambda: None,
) -> Iterator[None]:
    """Run the block in slices, which end at its progress reports. Either function may raise."""

    def wait_for_slice() -> None:
        with _QUEUE_CHANGED:
            tab.end_slice()
            _QUEUE_CHANGED.notify_all()
        is_first = False
        while not is_first:
            while_waiting()
            with _QUEUE_CHANGED:
                is_first = _QUEUE_CHANGED.wait_for(
                    lambda: min(_QUEUE, key=Tab.priority) is tab, timeout=_SLICE
                )
        tab.slice_began = time.monotonic()

    def on_progress() -> None:
        if tab.slice_began is None or tab.seconds_in_slice() > _SLICE:
            wait_for_slice()
            between_slices()

    token = _IN_TURN.set(True)
    with _QUEUE_CHANGED:
        _QUEUE.append(tab)
    try:
        wait_for_slice()
        with progress_handler(on_progress):
            yield
    finally:
        _IN_TURN.reset(token)
        with _QUEUE_CHANGED:
            tab.end_slice()
            _QUEUE.remove(tab)
            _QUEUE_CHANGED.notify_all()
