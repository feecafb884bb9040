"""Time every feature through the command, the pages and the Python API (Linux only).

    python -m benchmarks.everything DATA [FEATURE...] [--way command|page|api|jobs] [--scale X]

DATA holds treebanks/craft/test and prose/oanc_plos.txt.xz. Each feature runs on an input of the
usual size and on one ten times as large. The status is 1 if a feature fails, or is slower
than the bounds in timing/results.py allow.
"""

import argparse
import os
import re
import sys
import tempfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from benchmarks.timing import api, commands, pages
from benchmarks.timing.inputs import TIMES, Inputs, Sources
from benchmarks.timing.results import HEADER, Failure
from incparse.jobs.workers import limit_threads
from incparse.locations import home

WAYS = {  # for each way: its features, and a context manager that gives a function to time one
    "command": (commands.FEATURES, partial(nullcontext, commands.timings)),
    "jobs": (commands.SHARED, partial(nullcontext, commands.speed_ups)),
    "page": (pages.FEATURES, pages.timer),
    "api": (api.FEATURES, partial(nullcontext, api.timings)),
}


def arguments():
    known = sorted({name for features, _ in WAYS.values() for name in features})
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("data", type=Path)
    options.add_argument("features", nargs="*", help=f"By default all: {', '.join(known)}.")
    options.add_argument("--way", action="append", choices=WAYS, help="May be repeated.")
    options.add_argument("--scale", type=float, default=1, help="Multiplies the sizes of files.")
    options.add_argument("--write", action="store_true", help="Into docs/benchmarks.md.")
    given = options.parse_intermixed_args()
    if unknown := set(given.features) - set(known):
        options.error(f"there is no feature {unknown.pop()}; there are {', '.join(known)}")
    given.features = given.features or known
    return given


def rows(time_feature, names, sizes):
    for name in names:
        try:
            yield from time_feature(name, sizes)
        except Exception as error:  # go on, so that the other features are still timed
            yield Failure(name, f"{type(error).__name__}: {error}")


def report(given, problems):
    """Yield the tables as lines of Markdown, and add each failed check to `problems`."""
    processor = re.search(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[1]
    cores, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
    yield f"Measured on {cores} cores of {processor}, with a load average of {load:.1f}."
    sources = Sources(given.data.resolve())
    with tempfile.TemporaryDirectory() as folder:
        sizes = [Inputs(sources, Path(folder), times, given.scale) for times in (1, TIMES)]
        for way, (features, timer) in WAYS.items():
            names = [name for name in features if name in given.features]
            if not names or way not in (given.way or WAYS):
                continue
            yield f"\n### `--way {way}`\n\n{commands.SPEED_UP_HEADER if way == 'jobs' else HEADER}"
            with timer() as time_feature:
                for row in rows(time_feature, names, sizes):
                    yield str(row)
                    problems += [f"- {way}, {row.name}: {fault}" for fault in row.faults()]


def main():
    limit_threads()
    given, problems, lines = arguments(), [], []
    for line in report(given, problems):
        print(line, flush=True)
        lines.append(line)
    if given.write:
        page = home() / "docs" / "benchmarks.md"
        before, heading, _ = page.read_text("utf-8").partition("\n## Results\n")
        page.write_text("\n".join([before + heading, *lines, ""]), encoding="utf-8")
    if problems:
        sys.exit("\n".join(["\nThese checks failed:", *problems]))


if __name__ == "__main__":
    main()
