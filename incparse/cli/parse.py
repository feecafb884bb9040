"""`incparse parse`: text in, trees out."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TextIO

import typer

from incparse.cli.figures import Picture
from incparse.cli.options import (
    Beam,
    Device,
    Jobs,
    Model,
    Rerank,
    Scheduler,
    check_apart,
    check_writable,
    job_for,
    load_parser,
    progress,
    say,
    source_name,
    text_lines,
)
from incparse.errors import InputError
from incparse.jobs.batching import in_alike_shares
from incparse.jobs.files import whole_file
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


class Request(NamedTuple):
    beam: int
    tokenized: bool
    kbest: int | None
    format: Format
    picture: Picture | None


class Answer(NamedTuple):
    line: int
    output: str | bytes  # bytes for a figure
    refusal: str = ""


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
            help="A file to write, which lets an interrupted job go on. "
            "Figures go to tree.svg, tree-2.svg and so on.",
        ),
    ] = None,
) -> None:
    """Parse running text into one bracketed tree a line."""
    if kbest and format is not Format.BRACKETS:
        raise InputError("--kbest prints bracketed trees; leave out --format.")
    if str(output_file) == "-":
        output_file = None
    check_writable(output_file)
    picture = None
    if format not in (Format.BRACKETS, Format.JSON):
        picture = Picture(format.value, word, strip, colour, output_file)
        picture.check()
    elif word or strip or not colour:
        raise InputError("--word, --strip and --no-colour are for figures: add --format svg, say.")
    check_apart(file, output_file)
    request = Request(max(beam, kbest or 1), tokenized, kbest, format, picture)
    trees_file = None if picture else output_file
    name = source_name(file)
    if str(file) == "-" and sys.stdin.isatty():
        say("Type sentences, then Ctrl-D on a line of its own (Ctrl-Z on Windows).")
    with job_for(jobs, scheduler, trees_file) as job, _opened(trees_file) as output:
        parser = load_parser(model, device, scheduler, rerank)
        answer = partial(job.map, partial(_answer, parser, request), from_json=_answers_from_json)
        sentences = _sentences(file, tokenized)
        answers = in_alike_shares(answer, sentences, _tokens_in, _tokens_at_once(request))
        refused = _write(answers, request, name, output)
    if refused:
        raise typer.Exit(1)


def _tokens_in(item: tuple[int, str]) -> int:
    return len(item[1]) // 5 + 1


def _tokens_at_once(request: Request) -> float:
    """A second or two of work, so that it is shared out evenly and little is lost."""
    from incparse.parser import CHUNK_TOKENS

    if request.format is not Format.BRACKETS:
        return CHUNK_TOKENS / request.beam
    return CHUNK_TOKENS * min(1, 2 * NARROW / request.beam) / 4


@contextmanager
def _opened(file: Path | None) -> Iterator[TextIO | None]:
    """None is standard output, which a progress bar may yet take over."""
    if file is None:
        yield None
        return
    with whole_file(file) as unfinished, unfinished.open("w", encoding="utf-8") as opened:
        yield opened


def _write(
    batches: Iterator[list[Answer]], request: Request, name: str, file: TextIO | None
) -> int:
    """Gives the number of sentences that were refused."""
    picture, done, refused, drawn = request.picture, 0, 0, 0
    with progress("Parsing sentences") as show:
        for answers in batches:
            for line, output, refusal in answers:
                if refusal:
                    say(f"incparse: {name}, line {line}: {refusal}")
                    refused += 1
                if picture and (output or refusal):
                    drawn += 1
                if picture and isinstance(output, bytes):
                    picture.write(output, drawn)
                elif not picture and (output or request.tokenized):
                    print(output, file=file)
            sys.stdout.flush()
            done += len(answers)
            show(done)
    if not done and not request.tokenized:
        raise InputError(f"{name} holds no text. Try: echo 'The dog barked.' | incparse parse")
    return refused


def _answers_from_json(answers: list[list[Any]]) -> list[Answer]:
    return [Answer(*answer) for answer in answers]


def _sentences(file: Path, tokenized: bool) -> Iterator[tuple[int, str]]:
    from incparse.text.sentences import sentences_from_lines

    lines = text_lines(file)
    return enumerate(lines, 1) if tokenized else sentences_from_lines(lines)


def _answer(parser: Parser, request: Request, work: list[tuple[int, str]]) -> list[Answer]:
    from incparse.text.tokenized import sentence_from_text

    answers, sentences = [Answer(line, "") for line, _ in work], {}
    for index, (line, text) in enumerate(work):
        try:
            if text.strip():
                sentences[index] = sentence_from_text(text, request.tokenized)
        except InputError as error:
            answers[index] = Answer(line, "", str(error))
    batch = list(sentences.values())
    if request.picture:
        sources = request.picture.sources(parser, batch, request.beam)
        for index, source in zip(sentences, sources, strict=True):
            try:
                figure = request.picture.draw(source, parser.card["kind"])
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
