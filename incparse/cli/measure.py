"""`incparse measure`: stimuli in, one row a word out."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from incparse.cli.console import progress, say
from incparse.cli.inputs import model_files, open_input, source_name
from incparse.cli.jobs import job_for
from incparse.cli.options import Beam, Device, Encoding, Jobs, Model, Scheduler, load_parser
from incparse.jobs.files import whole_file
from incparse.jobs.outputs import STANDARD_STREAM, reserved_file
from incparse.measures.request import MAX_SPILLOVER, SPILLOVER_COLUMNS, Request, Unit
from incparse.search.widths import WIDE
from incparse.tables.layout import FileFormat, Layout

if TYPE_CHECKING:
    from incparse.measures.table import MeasureTable, SentenceRows

_FILE = (
    "Text with a sentence a line, CSV, TSV, xlsx, the items of Linger, Ibex or A-maze, or a "
    "SyntaxGym suite; - for standard input."
)
_MOST_MESSAGES = 20  # about doubtful sentences; the column status has them all

Names = list[str] | None


def measure(
    file: Annotated[Path, Argument(help=_FILE)] = STANDARD_STREAM,
    output: Annotated[
        Path, Option("--output", "-o", help="A .csv, .tsv or .xlsx file to write.")
    ] = STANDARD_STREAM,
    model: Model = "default",
    beam: Beam = WIDE,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    running_text: Annotated[
        bool, Option("--running-text", help="Split the text, or each cell, into sentences.")
    ] = False,
    by: Annotated[Unit, Option(case_sensitive=False, help="What a row is.")] = Unit.WORD,
    spillover: Annotated[
        int, Option(min=0, max=MAX_SPILLOVER, help="Add the values of N earlier words.")
    ] = 0,
    spillover_column: Annotated[
        Names,
        Option(help=f"A column to spill over, instead of {', '.join(SPILLOVER_COLUMNS)}."),
    ] = None,
    next_word_entropy: Annotated[
        bool, Option("--next-word-entropy", help="Add this measure, which is slow.")
    ] = False,
    check_beam: Annotated[
        int | None, Option(help="Measure again at this wider beam; flag words that move.")
    ] = None,
    column: Annotated[Names, Option(help="A column of sentences; repeat it for several.")] = None,
    region_column: Annotated[
        Names,
        Option(help="The column of a table with a region a row; repeat it for a region a column."),
    ] = None,
    word_column: Annotated[str, Option(help="The column of a table with a word a row.")] = "",
    group_by: Annotated[
        Names,
        Option(help="With a word or region a row, a column that tells the sentence; repeatable."),
    ] = None,
    position_column: Annotated[
        str, Option(help="With a word or region a row, the column that orders them; or none.")
    ] = "",
    text_column: Annotated[
        str, Option(help="With a word a row, the whole text, for words that have no row; or none.")
    ] = "",
    region_mark: Annotated[
        str, Option(help="What divides regions: | * / _ or another mark; space; or none.")
    ] = "",
    fill_down: Annotated[
        Names, Option(help="A column whose blank cells repeat the cell above; repeatable; or none.")
    ] = None,
    sheet: Annotated[Names, Option(help="A sheet of a workbook; repeat it for several.")] = None,
    header: Annotated[str, Option(help="The header's line, such as 3; or 1-2; or none.")] = "",
    separator: Annotated[str, Option(help="comma, semicolon, tab, bar, or any character.")] = "",
    encoding: Encoding = "",
    file_format: Annotated[
        FileFormat | None, Option(case_sensitive=False, help="The kind of file.")
    ] = None,
) -> None:
    """Write surprisal and other measures for each word, as CSV.

    A message says how the file was read. The options from --column on overrule each guess.
    """
    from incparse.tables.stimuli import read_stimuli

    layout = Layout(
        columns=column or (),
        region_columns=region_column or (),
        word_column=word_column,
        group_by=group_by or (),
        position_column=position_column,
        text_column=text_column,
        region_mark=region_mark,
        fill_down=fill_down or (),
        running_text=running_text,
        sheet=sheet or (),
        header=header,
        separator=separator,
        encoding=encoding,
        file_format=file_format or "",
    )
    spillover = spillover or int(bool(spillover_column))
    spilled = spillover_column or SPILLOVER_COLUMNS
    request = Request(beam, by, spillover, spilled, next_word_entropy, check_beam)
    with (
        reserved_file(output, [file, *model_files(model)]),
        open_input(file) as source,
        job_for(jobs, scheduler, output) as job,
    ):
        stimuli = read_stimuli(source, source_name(file), layout)
        parser = load_parser(model, device, scheduler)
        from incparse.measures.table import MeasureTable

        report = _Report(MeasureTable(parser, stimuli, request, job))
        _write(output, report)
    if report.doubtful:
        say(f"incparse: check {report.doubtful:,} of the sentences; see the column status")
    if report.bad:
        say(f"incparse: {report.bad:,} of the sentences could not be measured; see status")
        raise Exit(1)


class _Report:
    """Passes a table's sentences on, and tells the user of progress and of faulty rows."""

    def __init__(self, table: MeasureTable) -> None:
        self.table, self.bad, self.doubtful = table, 0, 0

    def sentences(self) -> Iterator[SentenceRows]:
        name, done = self.table.stimuli.name, 0
        say(f"{name}: {'; '.join(self.table.notes)}")
        with progress("Measuring words") as show:
            for sentence in self.table:
                stimulus = sentence.stimulus
                self.bad += bool(stimulus.problem)
                self.doubtful += bool(sentence.doubt)
                if stimulus.problem or (sentence.doubt and self.doubtful <= _MOST_MESSAGES):
                    say(f"incparse: {name}, {stimulus.place}: {stimulus.problem or sentence.doubt}")
                yield sentence
                done += len(stimulus.words)
                show(done)


def _write(output: Path, report: _Report) -> None:
    from incparse.measures.export import write_delimited, write_workbook

    header, suffix = report.table.header, output.suffix.lower()
    rows = report.table.in_file_order(report.sentences())
    if output == STANDARD_STREAM:
        write_delimited(sys.stdout, header, rows)
        return
    with whole_file(output) as partial:
        if suffix == ".xlsx":
            with partial.open("wb") as workbook:
                write_workbook(workbook, header, rows)
        else:
            with partial.open("w", encoding="utf-8", newline="") as file:
                write_delimited(file, header, rows, "\t" if suffix == ".tsv" else ",")
