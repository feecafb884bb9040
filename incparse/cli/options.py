"""Options, messages and progress that commands share."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from incparse.errors import InputError
from incparse.jobs.resuming import Job, journal_beside
from incparse.jobs.workers import Workers, limit_threads
from incparse.search.widths import WIDEST

if TYPE_CHECKING:
    from incparse.parser import Parser

Model = Annotated[str, typer.Option(help="default, large, paper, pcfg, or a model folder.")]
Beam = Annotated[int, typer.Option(min=1, max=WIDEST, help="The most trees kept at each word.")]
Jobs = Annotated[int, typer.Option(min=1, max=256, help="How many cores to use.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead of on --jobs cores."),
]
Device = Annotated[str, typer.Option(help="cpu, or a GPU: cuda, cuda:1 and so on.")]
Rerank = Annotated[
    bool, typer.Option("--rerank", help="Let the model's reranker choose among its 50 best parses.")
]

_REDRAW_SECONDS = 0.1


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def load_parser(
    model: str, device: str = "cpu", scheduler: str | None = None, rerank: bool = False
) -> Parser:
    """On one thread: --jobs adds processes, which scale better."""
    limit_threads()
    from incparse.parser import load

    parser = load(model, "cpu" if scheduler else device, rerank=rerank)
    parser.device = device  # on a cluster only the workers need it
    return parser


@contextmanager
def job_for(jobs: int, scheduler: str | None, output: Path | None = None) -> Iterator[Job]:
    """A job with an output file can be resumed. Write that file before leaving this context."""
    check_writable(output)
    with ExitStack() as stack:
        workers: Workers = jobs
        if scheduler:
            from incparse.jobs.cluster import DaskCluster

            workers = cluster = stack.enter_context(closing(DaskCluster(scheduler)))
            if not cluster.size():
                say(f"Waiting for a worker. Start one with: dask worker {scheduler}")
        if output is None or (output.exists() and not output.is_file()):
            yield Job(workers)
            return
        journal = stack.enter_context(journal_beside(output))
        if any(journal.iterdir()):
            say(f"Going on from {journal}, where the input, model and options are the same.")
        try:
            yield Job(workers, journal)
        except BaseException:
            if any(journal.iterdir()):
                say(f"Stopped. The same command will go on from {journal}.")
            raise


def source_name(file: Path) -> str:
    return "standard input" if str(file) == "-" else str(file)


def text_lines(file: Path) -> Iterator[str]:
    """Of a file, or of standard input for -."""
    source = sys.stdin.fileno() if str(file) == "-" else file
    try:
        with open(source, encoding="utf-8-sig", closefd=source is file) as lines:
            yield from lines
    except UnicodeDecodeError as error:
        raise InputError(f"{source_name(file)} is not UTF-8 text; save it as UTF-8") from error


def check_writable(output: Path | None) -> None:
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"Cannot write {output}: name a file, in a folder that exists.")


def check_apart(source: Path, output: Path | None) -> None:
    if output and str(source) != "-" and output.is_file() and output.samefile(source):
        raise InputError(f"Writing to {output} would replace the input; name another file.")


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
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        auto_refresh=False,  # its thread would keep workers from being forked
    ) as bar:
        task, drawn = bar.add_task(description, total=total), 0.0

        def show(done: float) -> None:
            nonlocal drawn
            bar.update(task, completed=done)
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                bar.refresh()
                drawn = time.monotonic()

        yield show
