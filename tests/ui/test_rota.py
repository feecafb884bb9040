"""Visitors share the server fairly. The clock is the test's own, so nothing is timed."""

import pytest

from incparse.ui.serving.rota import GRACE, MOST_AT_ONCE, RECENT, Rota, Ticket, Visitor


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def rota():
    return Rota(Clock())


def queued(rota, session, address="school"):
    rota.clock.now += 0.001
    rota.join(ticket := Ticket(Visitor(address, session), rota.clock.now))
    return ticket


def work(rota, tickets, slices):
    """Who has each tenth of a second, when all ask again as soon as they are done."""
    sessions = []
    for _ in range(slices):
        [ticket] = [each for each in tickets if rota.begin(each)]
        rota.clock.now += 0.1
        rota.join(ticket)
        sessions.append(ticket.visitor.session)
    return sessions


def test_a_newcomer_goes_before_those_who_have_had_their_time(rota):
    greedy = [queued(rota, f"greedy {number}") for number in range(5)]
    work(rota, greedy, 100)
    assert work(rota, [*greedy, queued(rota, "student")], 4) == ["student"] * 4


def test_more_tabs_do_not_buy_an_address_more_time(rota):
    tabs = [queued(rota, f"tab {number}", "greedy") for number in range(9)]
    sessions = work(rota, [*tabs, queued(rota, "lecturer")], 200)
    assert sessions.count("lecturer") == 100
    assert len(set(sessions)) == 10


def test_short_requests_are_served_in_order_and_past_use_is_forgiven(rota):
    first = queued(rota, "first")
    work(rota, [first], 50)
    second = queued(rota, "second")
    rota.clock.now += RECENT + 1
    assert work(rota, [first, second], 10) == ["first"] * 5 + ["second"] * 5


def test_work_that_never_gives_way_is_overtaken_but_not_by_its_own_session(rota):
    assert rota.begin(queued(rota, "stuck"))
    again, student = queued(rota, "stuck"), queued(rota, "student")
    assert not rota.begin(student)
    rota.clock.now += GRACE
    assert (rota.begin(again), rota.begin(student)) == (False, True)


def test_only_a_few_turns_ever_run_at_once(rota):
    begun = 0
    for number in range(10):
        rota.clock.now += 10
        begun += rota.begin(queued(rota, str(number)))
    assert begun == MOST_AT_ONCE


def test_a_visitor_who_left_the_queue_holds_nobody_up(rota):
    gone, waiting = queued(rota, "gone"), queued(rota, "waiting")
    assert not rota.begin(waiting)
    rota.leave(gone)
    assert rota.begin(waiting)
