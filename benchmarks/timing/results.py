"""One row of the results, and the bounds that it is checked against."""

import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing.inputs import TIMES

LONGEST_SILENCE = 1.0  # seconds that a click may take with no spinner or bar on view
GROWTH_SLACK = 1.5  # allowed extra growth, because the longer text may also be harder
_TOO_QUICK = 0.5  # seconds; the growth of anything quicker is noise

HEADER = """\
| Feature | Usual size | Seconds | at 10× | CPU seconds | at 10× | Growth | Peak MB | at 10× \
| Longest silence |
|---|---|---|---|---|---|---|---|---|---|"""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    silence: float | None = None  # on a page, the longest wait with no sign of progress


class Timing(NamedTuple):
    name: str
    size: str
    small: Cost
    large: Cost | None = None  # none if the feature takes no input
    order: int = 1  # the job grows as this power of its input

    @property
    def growth(self):
        return self.large.cpu / max(self.small.cpu, 0.01)

    @property
    def silence(self):
        return max(cost.silence or 0 for cost in (self.small, self.large) if cost)

    def faults(self):
        allowed = GROWTH_SLACK * TIMES**self.order
        if self.large and self.large.cpu > _TOO_QUICK and self.growth > allowed:
            yield f"{TIMES} times the input takes {self.growth:.0f} times the CPU"
        if self.silence > LONGEST_SILENCE:
            yield f"{self.silence:.1f} s without showing progress"

    def __str__(self):
        def both(field, places):
            costs = (self.small, self.large)
            return [f"{getattr(cost, field):.{places}f}" if cost else "" for cost in costs]

        cells = [self.name, self.size, *both("seconds", 2), *both("cpu", 2)]
        cells += [f"{self.growth:.1f}" if self.large else "", *both("megabytes", 0)]
        cells.append("" if self.small.silence is None else f"{self.silence:.2f}")
        return f"| {' | '.join(cells)} |"


class Failure(NamedTuple):
    name: str
    cause: str

    def faults(self):
        yield self.cause

    def __str__(self):
        return f"| {self.name} | failed |"


def forget_peak(pid):
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
