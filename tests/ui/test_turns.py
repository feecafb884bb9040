"""Tabs share the processor fairly. The clock is the test's own, so nothing is timed."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.progress import report_progress
from incparse.ui.serving import turns
from incparse.ui.serving.turns import Tab, taking_turns

PATIENCE = 60  # seconds before a test that hangs fails


@pytest.fixture(scope="module", autouse=True)
def clock():
    clock = SimpleNamespace(now=1.0, monotonic=lambda: clock.now)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(turns, "time", clock)
        yield clock


def order_of_work(clock, jobs):
    """Each job is a tab and its number of slices. Returns the job that had each slice."""
    order, queued = [], Semaphore(0)

    def work(number, tab, slices):
        with taking_turns(tab, queued.release):
            for _ in range(slices):
                order.append(number)
                clock.now += 0.11
                report_progress()

    with ThreadPoolExecutor(len(jobs)) as threads:
        with taking_turns(Tab()):  # holds the others back until all are waiting
            futures = []
            for number, job in enumerate(jobs):
                futures.append(threads.submit(work, number, *job))
                while job[0].place < clock.now:
                    queued.acquire(timeout=PATIENCE)
        for future in futures:
            future.result(PATIENCE)
    return order


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 8), min_size=2, max_size=5))
def test_equal_tabs_take_slices_in_rotation(clock, slices):
    rotation = [job for lap in range(8) for job, count in enumerate(slices) if count > lap]
    assert order_of_work(clock, [(Tab(), count) for count in slices]) == rotation


def test_a_newcomer_goes_before_tabs_that_have_worked_much(clock):
    greedy = [Tab(), Tab(), Tab()]
    order_of_work(clock, [(tab, 10) for tab in greedy])
    assert order_of_work(clock, [(tab, 3) for tab in [*greedy, Tab()]])[:3] == [3, 3, 3]


def test_past_work_is_forgotten_after_a_minute(clock):
    greedy = Tab()
    order_of_work(clock, [(greedy, 200)])
    clock.now += 61
    assert order_of_work(clock, [(greedy, 2), (Tab(), 2)]) == [0, 1, 0, 1]


def test_work_that_reports_no_progress_does_not_block_others(clock):
    def student():
        with taking_turns(Tab(), waiting.set):
            return "answered"

    waiting = Event()
    with ThreadPoolExecutor(1) as thread, taking_turns(Tab()):
        answer = thread.submit(student)
        waiting.wait(PATIENCE)
        clock.now += 0.5
        assert answer.result(PATIENCE) == "answered"


def test_abandoned_work_stops_and_leaves_the_queue(clock):
    def check():
        if words == 3:
            raise TimeoutError

    words = 0
    with pytest.raises(TimeoutError), taking_turns(Tab(), check):
        for _ in range(100):
            words += 1
            clock.now += 0.11
            report_progress()
    assert words == 3
    assert order_of_work(clock, [(Tab(), 20)]) == [0] * 20
