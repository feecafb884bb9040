"""Score the applications on their test sets, with the installed calibrations, and print a table.

    python benchmarks/applications.py DATA [--task T]... [--model M]...
    python benchmarks/applications.py            (print the stored scores)

docs/recipes.md describes DATA. A model is a name, a folder, "trigram" or "channel alone". `large`
is slow, so it reads only a sample of most sets.
"""

from pathlib import Path
from typing import Annotated

import typer

from incparse.applications.calibration.scores import Score, Scores, read_scores
from incparse.applications.registry import TASKS
from incparse.jobs.workers import limit_threads
from incparse.locations import home
from recipes.applications.scores import FILES, measure
from recipes.applications.systems import CHANNEL_ALONE
from recipes.data import Data


def cell(score: Score | None, digits: int) -> str:
    if score is None:
        return ""
    interval = " ({:.{n}f}–{:.{n}f})".format(*score.interval, n=digits) if score.interval else ""
    return f"{score.value:.{digits}f}{interval}"


def table(scores: Scores, columns: list[str]) -> str:
    """In Markdown. The systems that have no column of their own share the last."""
    rows = [["Task", "Data", "Items", "Measure", *columns, "Other baselines"]]
    rows.append(["---"] * len(rows[0]))
    for benchmark in sorted(scores, key=lambda each: list(TASKS).index(each.task)):
        by_system, digits = scores[benchmark], 2 if benchmark.better == "lower" else 1
        items = f"{benchmark.items:,}{' (sample)' * benchmark.sample}"
        own = [cell(by_system.get(name), digits) for name in columns]
        others = [f"{it} {cell(by_system[it], digits)}" for it in by_system if it not in columns]
        title = [f"`{benchmark.task}`", benchmark.data, items, benchmark.metric]
        rows.append([*title, *own, "; ".join(others)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main(
    data: Annotated[Path | None, typer.Argument()] = None,
    task: list[str] | None = None,
    model: list[str] | None = None,
) -> None:
    limit_threads()
    systems = model or list(FILES)
    scores = {} if data else read_scores(home() / "assets" / file for file in FILES.values())
    for name in systems if data else ():
        for benchmark, system, score in measure(name, task or TASKS, Data(data)):
            scores.setdefault(benchmark, {})[system] = score
    print(table(scores, [name for name in systems if name != CHANNEL_ALONE]))


if __name__ == "__main__":
    typer.run(main)
