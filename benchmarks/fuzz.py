"""Fuzz one of our readers, guided by coverage. Needs `pip install atheris`, and Linux.

    python benchmarks/fuzz.py READER [--seconds 600] [--folder runs/fuzz]

The readers are those of tests/fuzzing/targets.py. An input is a finding if it raises anything but
InputError, and is then written to the folder. One that takes over a minute or 3 GB ends the run.
A second run goes on from the inputs that the first one kept. Seconds are those of the processor.
"""

import argparse
import logging
import os
import random
import sys
import time
import traceback
import warnings
from pathlib import Path

import atheris

# Numba cannot compile instrumented code.
CHART = Path(__file__).parent.parent / "incparse" / "models" / "pcfg"
COMPILED = [f"incparse.models.pcfg.{file.stem}" for file in CHART.glob("*.py")]

with atheris.instrument_imports(["incparse"], COMPILED, enable_loader_override=False):
    from incparse.errors import InputError
    from incparse.jobs.workers import limit_threads
    from tests.fuzzing.mutations import mutated
    from tests.fuzzing.targets import TARGETS, tiny_parser

    tiny_parser()  # imports the network
    if "links" in sys.argv:
        pass


class Campaign:
    def __init__(self, name, folder, seconds):
        self.name, self.folder, self.seconds = name, folder, seconds
        self.began = time.process_time()
        self.executions, self.refused, self.findings = 0, 0, set()

    def execute(self, data):
        self.executions += 1
        try:
            TARGETS[self.name].run(data)
        except InputError:
            self.refused += 1
        except Exception as error:
            self.note(error, data)
        if time.process_time() - self.began > self.seconds:
            print(
                f"{self.name}: {self.executions:,} executions in {self.seconds} s of CPU; "
                f"{self.refused:,} refused; {len(self.findings)} findings",
                flush=True,
            )
            os._exit(bool(self.findings))  # libFuzzer would take SystemExit for a crash

    def note(self, error, data):
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if "site-packages" not in frame.filename][-1]
        place = f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
        kind = (place, str(error)[-60:] if self.name == "links" else "")
        if kind not in self.findings:
            self.findings.add(kind)
            (file := self.folder / f"finding-{len(self.findings)}").write_bytes(data)
            print(f"{file}: {place}: {str(error)[:400]!a}", flush=True)


def mutate(data, most, seed):
    chance = random.Random(seed)
    return mutated(data, chance)[:most] if chance.random() < 0.6 else atheris.Mutate(data, most)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("reader", choices=TARGETS)
    options.add_argument("--seconds", type=int, default=600)
    options.add_argument("--folder", type=Path, default=Path("runs/fuzz"))
    arguments = options.parse_args()
    folder = arguments.folder / arguments.reader
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    limit_threads()
    warnings.simplefilter("ignore")
    logging.disable()
    for number, seed in enumerate(TARGETS[arguments.reader].seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    flags = ["-max_len=20000", "-timeout=60", "-rss_limit_mb=3000", "-verbosity=0"]
    flags.append("-mutate_depth=2")  # further changes would only be refused
    campaign = Campaign(arguments.reader, folder, arguments.seconds)
    command = [sys.argv[0], str(corpus), f"-artifact_prefix={folder}/", *flags]
    atheris.Setup(command, campaign.execute, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
