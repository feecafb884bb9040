"""The peak memory of `incparse measure` on a tenth of a text and on all of it (Linux).

python benchmarks/measure_memory.py RUNNING_TEXT [WORDS] [OPTIONS OF THE COMMAND...]
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path


def run(lines: list[str], words: int, options: tuple[str, ...]) -> None:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as text:
        written = 0
        for line in cycle(lines):
            written += len(line.split())
            print(line, end="\n\n", file=text)
            if written >= words:
                break
        text.seek(0)
        command = [sys.executable, "-m", "incparse", "measure", "--running-text", *options]
        started = time.monotonic()
        with subprocess.Popen(command, stdin=text, stdout=subprocess.PIPE) as process:
            rows = sum(1 for _ in process.stdout or ()) - 1
            megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    print(
        f"{written:,} words: {rows:,} rows, {time.monotonic() - started:.0f} s, {megabytes:.0f} MB"
    )


def main(file: str, words: str = "1000000", *options: str) -> None:
    lines = Path(file).read_text("utf-8").splitlines()
    for count in (int(words) // 10, int(words)):
        run(lines, count, options)


if __name__ == "__main__":
    main(*sys.argv[1:])
