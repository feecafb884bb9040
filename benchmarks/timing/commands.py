"""Each command in a process of its own, start-up included."""

import subprocess
import sys
from typing import NamedTuple

from benchmarks.timing.inputs import INCPARSE, USUAL, usual_size
from benchmarks.timing.results import Cost, Timing
from incparse.applications.registry import TASKS

SPEED_UP = 1.7
SPEED_UP_HEADER = """\
| Feature | Size | Seconds, one job | two jobs | Speed-up |
|---|---|---|---|---|"""


class Command(NamedTuple):
    line: str  # {} is the input
    input: str = ""  # the name of an attribute of Inputs
    order: int = 1


FEATURES = {
    "help": Command("--help"),
    "parse": Command("parse {} -o trees.mrg", "text"),
    "read": Command("parse {} --beam 50 --format json", "sentence", 2),
    "kbest": Command("parse {} --kbest 10", "page"),
    "figures": Command("parse {} --format pdf -o tree.pdf", "sentence"),
    "player": Command("parse {} --beam 50 --format html -o player.html", "sentence"),
    "paper": Command("parse {} --model paper", "page"),
    "large": Command("parse {} --model large", "page"),
    "pcfg": Command("parse {} --model pcfg", "page"),
    "rerank": Command("parse {} --rerank", "page"),
    "measure": Command("measure {} -o measures.csv", "stimuli"),
    "corpus": Command("measure {} --running-text --beam 1", "text"),
    "suite": Command("suite {}", "suite"),
    "evaluate": Command("evaluate {} --save run-out.json", "treebank"),
    "report": Command("evaluate {}", "run"),
    "train": Command("train {} --epochs 1 --jobs 1 --overwrite -o model", "training"),
    **{name: Command(f"apply {name} {{}}", "lines") for name in TASKS},
}
SHARED = {"parse": 40, "measure": 25, "evaluate": 28}  # times the usual size: 20 s or so


# A process's peak memory includes its parent's, so each command is started by a small process.
_LAUNCHER = """import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)"""


def cost_of(line, file, folder):
    command = [*INCPARSE, *(str(file) if part == "{}" else part for part in line.split())]
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
    done = subprocess.run(launch, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(*map(float, done.stdout.split()))


def timings(name, sizes):
    line, kind, order = FEATURES[name]
    costs = [
        cost_of(line, _input(inputs, name, kind), inputs.folder)
        for inputs in (sizes if kind else sizes[:1])
    ]
    yield Timing(name, usual_size(kind), *costs, order=order)


def _input(inputs, name, kind):
    return inputs.task_file(name) if name in TASKS else kind and getattr(inputs, kind)


class SpeedUp(NamedTuple):
    name: str
    size: str
    one: float
    two: float

    def faults(self):
        if self.one / self.two < SPEED_UP:
            yield f"two jobs are {self.one / self.two:.2f} times as fast, not {SPEED_UP}"

    def __str__(self):
        figures = f"{self.one:.1f} | {self.two:.1f} | {self.one / self.two:.2f}"
        return f"| {self.name} | {self.size} | {figures} |"


def speed_ups(name, sizes):
    (line, kind, _), inputs = FEATURES[name], sizes[0].resized(SHARED[name])
    file = getattr(inputs, kind)
    one, two = (cost_of(f"{line} --jobs {jobs}", file, inputs.folder) for jobs in (1, 2))
    yield SpeedUp(name, f"{inputs.count(kind):,} {USUAL[kind][1]}", one.seconds, two.seconds)
