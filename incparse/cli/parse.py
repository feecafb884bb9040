"""`incparse parse`: text in, trees out."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from incparse.cli.figures import Picture
from incparse.cli.options import Beam, Jobs, Model, load_parser, progress, say
from incparse.errors import InputError
from incparse.jobs.workers import chunks, ordered_map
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
    jobs: Jobs = 1,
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
        typer.Option("--output", "-o", help="Write figures to tree.svg, tree-2.svg and so on."),
    ] = None,
) -> None:
    """Parse running text into one bracketed tree a line."""
    if kbest and format is not Format.BRACKETS:
        raise InputError("--kbest prints bracketed trees; leave out --format.")
    picture = None
    if format not in (Format.BRACKETS, Format.JSON):
        picture = Picture(format.value, word, strip, colour, output_file)
        picture.check()
    elif word or strip or output_file or not colour:
        raise InputError(
            "--word, --strip, --no-colour and -o are for figures: add --format svg, say. "
            "To save trees, end the command with > FILE."
        )
    if str(file) == "-" and sys.stdin.isatty():
        say("Type sentences, then Ctrl-D on a line of its own (Ctrl-Z on Windows).")
    parser = load_parser(model)
    from incparse.parser import CHUNK_TOKENS

    name = "standard input" if str(file) == "-" else str(file)
    request = Request(max(beam, kbest or 1), tokenized, kbest, format, picture)
    tokens = CHUNK_TOKENS / (1 if format is Format.BRACKETS else request.beam)
    work = chunks(_sentences(file, name, tokenized), lambda item: len(item[1]) // 5 + 1, tokens)
    done = refused = drawn = 0
    with progress("Parsing sentences") as show:
        for answers in ordered_map(partial(_answer, parser, request), work, jobs):
            for line, output, refusal in answers:
                if refusal:
                    say(f"incparse: {name}, line {line}: {refusal}")
                    refused += 1
                if picture and (output or refusal):
                    drawn += 1
                if picture and isinstance(output, bytes):
                    picture.write(output, drawn)
                elif not picture and (output or tokenized):
                    print(output)
            sys.stdout.flush()
            done += len(answers)
            show(done)
    if not done and not tokenized:
        raise InputError(f"{name} holds no text. Try: echo 'The dog barked.' | incparse parse")
    if refused:
        raise typer.Exit(1)


def _sentences(file: Path, name: str, tokenized: bool) -> Iterator[tuple[int, str]]:
    from incparse.text.sentences import sentences_from_lines

    source = sys.stdin.fileno() if str(file) == "-" else file
    try:
        with open(source, encoding="utf-8-sig") as lines:  # noqa: PTH123
            yield from enumerate(lines, 1) if tokenized else sentences_from_lines(lines)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text; save it as UTF-8") from error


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
        for index, timeline in zip(sentences, parser.timelines(batch, request.beam), strict=True):
            try:
                figure = request.picture.draw(timeline, parser.card["kind"])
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
