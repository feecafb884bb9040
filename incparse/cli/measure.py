"""`incparse measure`: stimuli in, one row a word out."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from incparse.cli.options import (
    Beam,
    Device,
    Jobs,
    Model,
    Scheduler,
    check_apart,
    job_for,
    load_parser,
    progress,
    say,
    source_name,
)
from incparse.jobs.files import whole_file
from incparse.measures.request import MAX_SPILLOVER, SPILLOVER_COLUMNS, Request, Unit
from incparse.search.widths import WIDE

if TYPE_CHECKING:
    from incparse.measures.columns import Value
    from incparse.measures.table import MeasureTable

_FILE = "Text with a sentence a line, CSV, TSV, xlsx or SyntaxGym JSON; - for standard input."


def measure(
    file: Annotated[Path, typer.Argument(help=_FILE)] = Path("-"),
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv, .tsv or .xlsx file to write.")
    ] = Path("-"),
    model: Model = "default",
    beam: Beam = WIDE,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    column: Annotated[
        list[str] | None, typer.Option(help="A column of sentences; repeat it for several.")
    ] = None,
    word_column: Annotated[str, typer.Option(help="The column of a table with a word a row.")] = "",
    group_by: Annotated[
        list[str] | None,
        typer.Option(help="With a word a row, a column that identifies the sentence; repeatable."),
    ] = None,
    sheet: Annotated[str, typer.Option(help="The sheet of a workbook.")] = "",
    running_text: Annotated[
        bool, typer.Option("--running-text", help="Split the text, or each cell, into sentences.")
    ] = False,
    by: Annotated[Unit, typer.Option(case_sensitive=False, help="What a row is.")] = Unit.WORD,
    spillover: Annotated[
        int, typer.Option(min=0, max=MAX_SPILLOVER, help="Add the values of N earlier words.")
    ] = 0,
    spillover_column: Annotated[
        list[str] | None,
        typer.Option(help=f"A column to spill over, instead of {', '.join(SPILLOVER_COLUMNS)}."),
    ] = None,
    next_word_entropy: Annotated[
        bool, typer.Option("--next-word-entropy", help="Add this measure, which is slow.")
    ] = False,
    check_beam: Annotated[
        int | None, typer.Option(help="Measure again at this wider beam; flag words that move.")
    ] = None,
) -> None:
    """Write surprisal and other measures for each word, as CSV."""
    from incparse.tables.stimuli import read_stimuli
    from incparse.tables.stimulus import Layout

    layout = Layout(column or (), word_column, group_by or (), running_text, sheet)
    spillover = spillover or int(bool(spillover_column))
    spilled = spillover_column or SPILLOVER_COLUMNS
    request = Request(beam, by, spillover, spilled, next_word_entropy, check_beam)
    piped = str(file) == "-"
    check_apart(file, output)
    with (
        nullcontext(sys.stdin.buffer) if piped else file.open("rb") as source,
        job_for(jobs, scheduler, None if str(output) == "-" else output) as job,
    ):
        stimuli = read_stimuli(source, source_name(file), layout)
        parser = load_parser(model, device, scheduler)
        from incparse.measures.table import MeasureTable

        report = _Report(MeasureTable(parser, stimuli, request, job))
        _write(output, report)
    if report.bad:
        say(f"incparse: {report.bad:,} of the sentences were not measured; see the column status")
        raise typer.Exit(1)


class _Report:
    """Passes a table's rows on, telling the user of progress and of bad rows."""

    def __init__(self, table: MeasureTable) -> None:
        self.table, self.bad = table, 0

    def rows(self) -> Iterator[list[Value]]:
        name, done = self.table.stimuli.name, 0
        for note in self.table.notes:
            say(f"{name}: {note}")
        with progress("Measuring words") as show:
            for stimulus, rows, _ in self.table:
                if stimulus.problem:
                    say(f"incparse: {name}, line {stimulus.line}: {stimulus.problem}")
                    self.bad += 1
                yield from rows
                done += len(stimulus.words)
                show(done)


def _write(output: Path, report: _Report) -> None:
    from incparse.measures.export import write_delimited, write_workbook

    header, suffix = report.table.header, output.suffix.lower()
    if str(output) == "-":
        write_delimited(sys.stdout, header, report.rows())
        return
    with whole_file(output) as partial:
        if suffix == ".xlsx":
            with partial.open("wb") as workbook:
                write_workbook(workbook, header, report.rows())
        else:
            with partial.open("w", encoding="utf-8", newline="") as file:
                write_delimited(file, header, report.rows(), "\t" if suffix == ".tsv" else ",")
