"""`incparse apply`: one of the applications, over a file."""

from __future__ import annotations

import json
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from incparse.applications.registry import TASKS, Task
from incparse.batching import chunks
from incparse.cli.answers import Answer, Reporter
from incparse.cli.console import say
from incparse.cli.inputs import input_bytes, model_files, source_name
from incparse.cli.jobs import job_for
from incparse.cli.options import Beam, Device, Encoding, Jobs, Model, Scheduler, load_parser
from incparse.errors import InputError
from incparse.jobs.outputs import STANDARD_STREAM, refuse_replacing
from incparse.jobs.workers import ordered_map
from incparse.search.widths import NARROW

if TYPE_CHECKING:
    from incparse.parser import Parser

_CHARACTERS_AT_ONCE = 10_000
_TASK_HELP = " ".join(f"{task.name}: {task.summary.lower()}." for task in TASKS.values())


class ApplyRequest(NamedTuple):
    task: Task
    parser: Parser
    trigram: bool
    as_json: bool
    options: dict[str, Any]

    def results(self, texts: list[str]) -> list[Any]:
        run = self.task.run_baseline if self.trigram else self.task.run
        return run(texts, self.parser, **self.options)


def apply(
    task: Annotated[str, typer.Argument(help=_TASK_HELP)],
    file: Annotated[
        Path,
        typer.Argument(
            help="Text, one input a line; - for standard input. For speech and translation, "
            "one candidate a line and a blank line between lists, or one list a line as JSON."
        ),
    ] = Path("-"),
    model: Model = "default",
    beam: Beam = NARROW,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    trigram: Annotated[
        bool, typer.Option("--trigram", help="Let the trigram choose, as a baseline.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="One object a line, with the candidates and scores.")
    ] = False,
    length: Annotated[
        float | None, typer.Option(help="For compress: words to keep, or a share such as 0.5.")
    ] = None,
    predicate: Annotated[
        str | None, typer.Option(help="For extract: only tuples with this predicate.")
    ] = None,
    encoding: Encoding = "",
) -> None:
    """Use the parser to rescore, repair, punctuate or shorten text, or to list its tuples."""
    from incparse.applications.channels.lists import lists_from_text
    from incparse.tables.delimited import lines_of
    from incparse.tables.layout import TableFormat
    from incparse.tables.reader import read_text

    chosen = TASKS.get(task.lower())
    if chosen is None:
        raise InputError(f"There is no task {task}. Choose among {', '.join(TASKS)}.")
    given = {"length": length, "predicate": predicate}
    options = {name: value for name, value in given.items() if value is not None}
    if stray := sorted(options.keys() - chosen.options):
        raise InputError(f"The task {chosen.name} takes no --{stray[0]}.")
    refuse_replacing([STANDARD_STREAM], [file, *model_files(model)])
    parser = load_parser(model, device, scheduler)
    request = ApplyRequest(chosen, parser, trigram, as_json, {"beam": beam, **options})
    request.results([])  # a wrong model or option is refused once, not at every line
    if chosen.has_weights and not trigram and chosen.name not in parser.calibration.weights:
        say(
            f"The model {parser.name} has no tuned weights for {chosen.name}, so plain ones are "
            "used, which do worse. To tune them, see `calibrate` in docs/recipes.md."
        )
    text = read_text(input_bytes(file), source_name(file), TableFormat(encoding=encoding)).text
    lines = (line.removesuffix("\n") for line in lines_of(text))
    inputs = lists_from_text(text) if chosen.takes_lists else enumerate(lines, 1)
    report = Reporter(source_name(file), "Inputs done")
    with job_for(jobs, scheduler) as job:
        work = chunks(inputs, lambda item: len(item[1]) + 1, _CHARACTERS_AT_ONCE)
        batches = ordered_map(partial(_answer, request), work, job.workers)
        with closing(report.answers(batches)) as answers:
            for answer in answers:
                print(answer.output, end="")
    if not report.done:
        raise InputError(f"{source_name(file)} holds no text.")
    if report.refused:
        raise typer.Exit(1)


def _answer(request: ApplyRequest, work: list[tuple[int, str]]) -> list[Answer]:
    """If an input is refused, the batch is halved until that input is found."""
    try:
        results = iter(request.results([text for _, text in work if text.strip()]))
    except InputError as error:
        if middle := len(work) // 2:
            return _answer(request, work[:middle]) + _answer(request, work[middle:])
        ((line, text),) = work
        return [Answer(line, _output(request, line, text, None), str(error))]
    return [
        Answer(line, _output(request, line, text, next(results) if text.strip() else None))
        for line, text in work
    ]


def _output(request: ApplyRequest, line: int, text: str, result: Any) -> str:
    """A blank or refused input has no result, and a task that rewrites text gives it back."""
    if request.as_json:
        content = {"observed": text} if result is None else result.as_json()
        return json.dumps({"line": line, **content}) + "\n"
    if request.task.lists_rows:
        return "".join(f"{line}\t{row}\n" for row in (result.text if result else "").splitlines())
    if result is None:
        return "\n" if request.task.takes_lists else f"{text}\n"
    return f"{result.text}\n"
