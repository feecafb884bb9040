"""F1 against speed for `incparse parse`, beside another parser, in one run on one core (Linux).

    python -m benchmarks.parse_speed TREEBANK --peer 'PARSER MODEL {}'

Both parsers get the treebank's words, one sentence a line. The peer's command reads them from the
file {}, and prints a line with a bracketed tree for each sentence. Times are processor times.
Start-up is the time for a file of one sentence, and is left out of the words a second.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from incparse.evaluation.parseval import tally, total
from incparse.search.widths import NARROW
from incparse.trees.brackets import tree_from_string
from incparse.trees.cleaning import clean
from incparse.trees.tree import Tree, escape
from incparse.trees.treebank import read_treebank

INCPARSE = [sys.executable, "-m", "incparse"]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(command: list[str], text: str = "") -> Run:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input.txt")
        file.write_text(text, encoding="utf-8")
        arguments = [str(file) if part == "{}" else part for part in command]
        process = subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8")
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{shlex.join(command)} failed")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def fastest(command: list[str], text: str, repeats: int) -> Run:
    return min(timed(command, text) for _ in range(repeats))


def f1(gold: list[Tree], output: str) -> float:
    lines = [line[line.index("(") :] for line in output.splitlines() if "(" in line]
    parses = [clean(tree_from_string(line)) for line in lines]
    return total(tally(*pair) for pair in zip(gold, parses, strict=True)).f1


def print_scaling(command: list[str], lines: list[str], start_up: float) -> None:
    """Print the speed on a longer file, and on longer sentences."""
    words = " ".join(line for line in lines if line.endswith(".")).replace(" . ", " ; ").split()
    inputs = {f"the file {times} times": "\n".join(lines * times) for times in (1, 10)}
    for length, count in ((20, 400), (200, 100), (1000, 20)):
        starts = range(0, count * 20, 20)
        cut = (" ".join(words[start : start + length]) for start in starts)
        inputs[f"{count} sentences of {length} words"] = "\n".join(cut)
    print("\n| Input | Seconds | Words a second | Peak MB |\n|---|---|---|---|")
    for name, text in inputs.items():
        run = timed(command, text)
        seconds = run.seconds - start_up
        print(
            f"| {name} | {seconds:.1f} | {len(text.split()) / seconds:,.0f} | {run.megabytes:.0f} |"
        )


def main(
    treebank: Path,
    peer: str = "",
    model: str = "default",
    beam: Annotated[list[int] | None, typer.Option()] = None,
    repeats: int = 2,
    scaling: bool = True,
) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    gold = read_treebank([treebank]).trees
    text = "".join(" ".join(map(escape, tree.words())) + "\n" for tree in gold)
    ours = [*INCPARSE, "parse", "{}", "--tokenized", "--jobs", "1", "--model", model]
    commands = {"peer": shlex.split(peer)} if peer else {}
    for width in beam or sorted({1, 3, NARROW, 10, 20, 50, 100}):
        commands[f"beam {width}"] = [*ours, "--beam", str(width)]
    print(f"{len(gold):,} sentences, {len(text.split()):,} words and punctuation marks\n")
    print("| Parser | F1 | Words a second | Start-up, s | Peak MB |\n|---|---|---|---|---|")
    for name, command in commands.items():
        start_up = fastest(command, "The dog barked .\n", repeats).seconds
        run = fastest(command, text, repeats)
        speed = len(text.split()) / (run.seconds - start_up)
        score = f1(gold, run.output)
        print(f"| {name} | {score:.2f} | {speed:,.0f} | {start_up:.2f} | {run.megabytes:.0f} |")
    if scaling:
        print_scaling(ours, text.splitlines(), fastest(ours, "Yes .\n", repeats).seconds)
    print(f"\nincparse --help: {fastest([*INCPARSE, '--help'], '', repeats).seconds:.2f} s")


if __name__ == "__main__":
    typer.run(main)
