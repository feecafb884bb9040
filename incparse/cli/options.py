"""Options, messages and progress that commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from incparse.jobs.workers import limit_threads
from incparse.search.widths import WIDEST

if TYPE_CHECKING:
    from incparse.parser import Parser

Model = Annotated[str, typer.Option(help="default, large, paper, or a model folder.")]
Beam = Annotated[int, typer.Option(min=1, max=WIDEST, help="The most trees kept at each word.")]
Jobs = Annotated[int, typer.Option(min=1, max=256, help="How many cores to use.")]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def load_parser(model: str) -> Parser:
    """On one thread: --jobs adds processes, which scale better."""
    limit_threads()
    from incparse.parser import load

    return load(model)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal's standard error. Call what this yields with the amount done so far."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = [*Progress.get_default_columns(), *([MofNCompleteColumn()] if total is None else [])]
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)
