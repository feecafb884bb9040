"""Tune the applications on dev data, score them on test data, and print the table.

python benchmarks/applications.py DATA [--task T]... [--model M]...
python benchmarks/applications.py            (the table of the stored results)

DATA holds asr_nbest, mt_candidates, disfl_qa, compression, carb and treebanks. Weights and results
go to assets/applications, and the table into docs/applications.md. The baselines are run with
`default`. `large` is slow, so it reads every so many items of most sets.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

import incparse
from incparse.applications.calibration.tuning import results_for
from incparse.applications.registry import TASKS
from incparse.jobs.workers import limit_threads
from incparse.locations import home

MODELS = ("default", "large")
COLUMNS = (*MODELS, "trigram")


def cell(row: dict, name: str) -> str:
    if name not in row["scores"]:
        return ""
    digits = 2 if row["better"] == "lower" else 1
    bounds = row.get("intervals", {}).get(name)
    within = " ({:.{digits}f}–{:.{digits}f})".format(*bounds, digits=digits) if bounds else ""
    return f"{row['scores'][name]:.{digits}f}{within}"


def table() -> str:
    lines = [
        "| Task | Data | Items | Measure | `default` | `large` | Trigram | Others |",
        "|---|---|---|---|---|---|---|---|",
    ]
    for task in TASKS:
        for row in results_for(task):
            items = f"{row['items']:,}{' (sample)' * row['sample']}"
            others = [f"{name} {cell(row, name)}" for name in row["scores"] if name not in COLUMNS]
            cells = [f"`{task}`", row["data"], items, row["metric"]]
            cells += [*(cell(row, name) for name in COLUMNS), "; ".join(others)]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def main(
    data: Annotated[Path | None, typer.Argument()] = None,
    task: list[str] | None = None,
    model: list[str] | None = None,
) -> None:
    limit_threads()
    for name in (model or MODELS) if data else ():
        parser = incparse.load(name)
        for each in task or TASKS:
            import_module(f"application_{each}").run(parser, data)
    page = home() / "docs" / "applications.md"
    old_table = re.compile(r"^\| Task \| Data \|.*\n(?:\|.*\n)+", re.M)
    page.write_text(old_table.sub(lambda _: table(), page.read_text("utf-8")), "utf-8")
    print(table(), end="")


if __name__ == "__main__":
    typer.run(main)
