"""`incparse parse`: text in, trees out."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from enum import StrEnum
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from incparse.batching import map_sorted_by_size
from incparse.cli.answers import Answer, Reporter
from incparse.cli.console import say
from incparse.cli.figures import FigureOptions, write_figures
from incparse.cli.inputs import model_files, source_name, text_lines
from incparse.cli.jobs import job_for
from incparse.cli.options import Beam, Device, Jobs, Model, Rerank, Scheduler, load_parser
from incparse.errors import InputError
from incparse.jobs.files import whole_file
from incparse.jobs.outputs import STANDARD_STREAM, reserved_file
from incparse.search.widths import NARROW

if TYPE_CHECKING:
    from incparse.parser import Parser


class Format(StrEnum):
    BRACKETS = "brackets"
    JSON = "json"
    SVG = "svg"
    PNG = "png"
    PDF = "pdf"
    DOT = "dot"
    TIKZ = "tikz"
    HTML = "html"


class ParseRequest(NamedTuple):
    beam: int
    tokenized: bool
    kbest: int | None
    format: Format
    figures: FigureOptions | None


def parse(
    file: Annotated[Path, typer.Argument(help="UTF-8 text; - for standard input.")] = Path("-"),
    model: Model = "default",
    beam: Beam = NARROW,
    rerank: Rerank = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    tokenized: Annotated[
        bool,
        typer.Option(
            "--tokenized", help="One sentence a line, split at spaces; one line out for each line."
        ),
    ] = False,
    kbest: Annotated[
        int | None,
        typer.Option(min=1, help="Up to K trees a sentence, each after its log probability."),
    ] = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="html is the player, as one offline file.")
    ] = Format.BRACKETS,
    word: Annotated[
        int | None, typer.Option(min=1, help="Draw the step at this token, not the full parse.")
    ] = None,
    strip: Annotated[bool, typer.Option("--strip", help="Draw every step of the parse.")] = False,
    colour: Annotated[bool, typer.Option(help="Draw in colour, or in black and white.")] = True,
    output_file: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A file to write, which lets an interrupted job be resumed. "
            "Figures go to tree.svg, tree-2.svg and so on.",
        ),
    ] = None,
) -> None:
    """Parse running text into one bracketed tree a line."""
    if kbest and format is not Format.BRACKETS:
        raise InputError("--kbest prints bracketed trees; leave out --format.")
    if output_file == STANDARD_STREAM:
        output_file = None
    figures = None
    if format not in (Format.BRACKETS, Format.JSON):
        figures = FigureOptions(format.value, word, strip, colour)
        figures.check(output_file)
    elif word or strip or not colour:
        raise InputError("--word, --strip and --no-colour are for figures. Add --format svg.")
    request = ParseRequest(max(beam, kbest or 1), tokenized, kbest, format, figures)
    inputs = [file, *model_files(model)]
    with (
        reserved_file(output_file, inputs),
        job_for(jobs, scheduler, None if figures else output_file) as job,
    ):
        if file == STANDARD_STREAM and sys.stdin.isatty():
            say("Type sentences, then Ctrl-D on a line of its own (Ctrl-Z on Windows).")
        parser = load_parser(model, device, scheduler, rerank)
        answer = partial(job.map, partial(_answer, parser, request), from_json=_answers_from_json)
        sentences = _sentences(file, tokenized)
        batches = map_sorted_by_size(answer, sentences, _estimated_tokens, _batch_tokens(request))
        report = Reporter(source_name(file), "Parsing sentences")
        with closing(report.answers(batches)) as answers:
            if figures:
                drawn = (each.output for each in answers if each.output or each.refusal)
                write_figures(drawn, format, output_file, inputs)
            else:
                lines = (each.output for each in answers if each.output or tokenized)
                _write_lines(lines, output_file)
    if report.refused:
        raise typer.Exit(1)


def _estimated_tokens(item: tuple[int, str]) -> int:
    return len(item[1]) // 5 + 1


def _batch_tokens(request: ParseRequest) -> float:
    """A second or two of work, so that workers get equal shares and a stop loses little."""
    from incparse.parser import CHUNK_TOKENS

    if request.format is not Format.BRACKETS:
        return CHUNK_TOKENS / request.beam
    return CHUNK_TOKENS * min(1, 2 * NARROW / request.beam) / 4


def _write_lines(lines: Iterator[str], output: Path | None) -> None:
    if output is None:
        for line in lines:
            print(line)
        return
    with whole_file(output) as unfinished, unfinished.open("w", encoding="utf-8") as opened:
        opened.writelines(f"{line}\n" for line in lines)


def _answers_from_json(answers: list[list[Any]]) -> list[Answer]:
    return [Answer(*answer) for answer in answers]


def _sentences(file: Path, tokenized: bool) -> Iterator[tuple[int, str]]:
    from incparse.text.sentences import sentences_from_lines

    if tokenized:
        return enumerate(text_lines(file), 1)
    sentences = sentences_from_lines(text_lines(file))
    if first := next(sentences, None):
        return chain([first], sentences)
    example = "echo 'The dog barked.' | incparse parse"
    raise InputError(f"{source_name(file)} holds no text. Try: {example}")


def _answer(parser: Parser, request: ParseRequest, work: list[tuple[int, str]]) -> list[Answer]:
    from incparse.text.tokenized import sentence_from_text

    answers, sentences = [Answer(line, "") for line, _ in work], {}
    for index, (line, text) in enumerate(work):
        try:
            if text.strip():
                sentences[index] = sentence_from_text(text, request.tokenized)
        except InputError as error:
            answers[index] = Answer(line, "", str(error))
    batch = list(sentences.values())
    if request.figures:
        sources = request.figures.sources(parser, batch, request.beam)
        thresholds = parser.calibration.breakdown
        for index, source in zip(sentences, sources, strict=True):
            try:
                figure = request.figures.draw(source, thresholds)
                answers[index] = answers[index]._replace(output=figure)
            except InputError as error:
                answers[index] = answers[index]._replace(refusal=str(error))
        return answers
    if request.format is Format.JSON:
        timelines = parser.timelines(batch, request.beam)
        outputs = [json.dumps(timeline.as_json(), ensure_ascii=False) for timeline in timelines]
    elif request.kbest:
        outputs = [
            "".join(f"{each.log_probability:.4f}\t{each.tree}\n" for each in parses)
            for parses in parser.k_best(batch, request.beam, request.kbest)
        ]
    else:
        outputs = [str(parses[0].tree) for parses in parser.k_best(batch, request.beam)]
    for index, output in zip(sentences, outputs, strict=True):
        answers[index] = answers[index]._replace(output=output)
    return answers
