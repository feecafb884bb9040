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

from incparse.cli.options import Beam, Jobs, Model, load_parser, progress, say
from incparse.errors import InputError
from incparse.jobs.workers import chunks, ordered_map
from incparse.search.widths import NARROW

if TYPE_CHECKING:
    from incparse.parser import Parser


class Format(StrEnum):
    BRACKETS = "brackets"
    JSON = "json"


class Request(NamedTuple):
    beam: int
    tokenized: bool
    kbest: int | None
    format: Format


class Answer(NamedTuple):
    line: int
    output: str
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
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format.BRACKETS,
) -> None:
    """Parse running text into one bracketed tree a line."""
    if kbest and format is not Format.BRACKETS:
        raise InputError("--kbest prints bracketed trees; leave out --format.")
    if str(file) == "-" and sys.stdin.isatty():
        say("Type sentences, then Ctrl-D on a line of its own (Ctrl-Z on Windows).")
    parser = load_parser(model)
    from incparse.parser import CHUNK_TOKENS

    name = "standard input" if str(file) == "-" else str(file)
    request = Request(max(beam, kbest or 1), tokenized, kbest, format)
    tokens = CHUNK_TOKENS / (request.beam if format is Format.JSON else 1)
    work = chunks(_sentences(file, name, tokenized), lambda item: len(item[1]) // 5 + 1, tokens)
    done = refused = 0
    with progress("Parsing sentences") as show:
        for answers in ordered_map(partial(_answer, parser, request), work, jobs):
            for line, output, refusal in answers:
                if refusal:
                    say(f"incparse: {name}, line {line}: {refusal}")
                    refused += 1
                if output or tokenized:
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
