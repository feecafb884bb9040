"""Whose work runs next on a shared server: that of whoever has had the least time lately."""

import time
from collections import Counter, deque
from collections.abc import Callable
from threading import Condition
from typing import NamedTuple

RECENT = 60  # seconds for which a turn counts against its visitor
GRACE = 0.5  # seconds; less than this counts as no time at all
MOST_AT_ONCE = 3


class Visitor(NamedTuple):
    address: str  # a whole class may share one
    session: str


class Ticket(NamedTuple):
    visitor: Visitor
    arrived: float


class Rota:
    """One turn runs at a time: side by side, searches would only fight over the interpreter.

    Time is shared between addresses, and then between the sessions of one address. If a turn goes
    on for longer than the next visitor's recent turns together, that visitor starts beside it.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._changed = Condition()
        self._waiting: list[Ticket] = []
        self._running: dict[Ticket, float] = {}  # when each began
        self._past: deque[tuple[float, Visitor, int]] = deque()  # when it ended, and milliseconds
        self._used: Counter[str | Visitor] = Counter()  # milliseconds, by address and by session

    def join(self, ticket: Ticket) -> None:
        """If its turn is running, that ends."""
        with self._changed:
            self.leave(ticket)
            self._waiting.append(ticket)

    def begin(self, ticket: Ticket, timeout: float = 0) -> bool:
        """Whether the ticket's turn has come, and so begun."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._is_due(ticket), timeout):
                return False
            self._waiting.remove(ticket)
            self._running[ticket] = self.clock()
            return True

    def leave(self, ticket: Ticket) -> None:
        """End its turn, or its wait."""
        with self._changed:
            if ticket in self._running:
                visitor, now = ticket.visitor, self.clock()
                spent = round(1000 * (now - self._running.pop(ticket)))
                self._past.append((now, visitor, spent))
                self._used.update({visitor.address: spent, visitor: spent})
            elif ticket in self._waiting:
                self._waiting.remove(ticket)
            self._changed.notify_all()

    def _is_due(self, ticket: Ticket) -> bool:
        now = self.clock()
        while self._past and self._past[0][0] < now - RECENT:
            _, visitor, spent = self._past.popleft()
            self._used -= Counter({visitor.address: spent, visitor: spent})  # drops those at 0
        busy = {each.visitor for each in self._running}
        free = (each for each in self._waiting if each.visitor not in busy)
        if len(busy) == MOST_AT_ONCE or min(free, key=self._place, default=None) != ticket:
            return False
        patience = GRACE + self._used[ticket.visitor] / 1000
        return all(now - began > patience for began in self._running.values())

    def _place(self, ticket: Ticket) -> tuple[float, ...]:
        used = self._used[ticket.visitor.address], self._used[ticket.visitor]
        return *(each // (1000 * GRACE) for each in used), ticket.arrived
