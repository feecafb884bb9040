"""The figures of `incparse parse`: what to draw, and where each sentence's figure goes."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from incparse.cli.console import say
from incparse.errors import InputError
from incparse.jobs.files import is_stream, whole_file
from incparse.jobs.numbered import NumberedFiles
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.models.calibration import Thresholds
    from incparse.parser import Parser
    from incparse.search.timeline import Timeline
    from incparse.text.tokenized import Sentence

_ONE_PER_FILE = ("png", "pdf", "html")  # formats in which figures cannot follow one another


class FigureOptions(NamedTuple):
    format: str
    word: int | None
    strip: bool
    colour: bool

    def check(self, output: Path | None) -> None:
        """Refuse options that conflict, before any parsing is done."""
        if self.word and self.strip:
            raise InputError("--strip draws every word; leave out --word.")
        if self.format == "html" and (self.word or self.strip or not self.colour):
            raise InputError("The HTML player takes none of --word, --strip and --no-colour.")
        if self.format in _ONE_PER_FILE and not output and sys.stdout.isatty():
            raise InputError(f"Name a file for the figure, as in: -o tree.{self.format}")

    def sources(
        self, parser: Parser, sentences: Sequence[Sentence], beam: int
    ) -> Sequence[Timeline | Tree]:
        """What to draw: each sentence's timeline, or its tree if the parser is not incremental."""
        if parser.incremental or self.word or self.strip or self.format == "html":
            return parser.timelines(sentences, beam)
        return [parses[0].tree for parses in parser.k_best(sentences, beam)]

    def draw(self, source: Timeline | Tree, thresholds: Thresholds) -> bytes:
        from incparse.figures.figure import tree_figure
        from incparse.figures.player import illustrated, player_html

        if isinstance(source, Tree):
            return tree_figure(source).render(self.format, self.colour)
        if self.format == "html":
            return player_html(source, thresholds).encode()
        timeline = illustrated(source, thresholds)
        figure = timeline.strip() if self.strip else timeline.figure(self.word)
        return figure.render(self.format, self.colour)


def write_figures(
    figures: Iterator[bytes], format: str, output: Path | None, inputs: Sequence[Path]
) -> None:
    """One figure a sentence. That of a refused sentence is empty, and its number is skipped."""
    if output is None:
        _stream_figures(figures, format, sys.stdout.buffer)
    elif is_stream(output):
        with whole_file(output) as path, path.open("wb") as stream:
            _stream_figures(figures, format, stream)
    else:
        files, count = NumberedFiles(output, inputs), 0
        with files.writing() as write:
            for count, figure in enumerate(figures, 1):
                if figure:
                    write(count, figure)
        for file in files.strangers(count):
            say(f"incparse: {file} is not from this run. It was left unchanged.")


def _stream_figures(figures: Iterator[bytes], format: str, stream: BinaryIO) -> None:
    for number, figure in enumerate(figures, 1):
        if figure and number > 1 and format in _ONE_PER_FILE:
            raise InputError(
                f"Only the first sentence was drawn. For a file each, add: -o tree.{format}"
            )
        if figure:
            stream.write(figure if format in _ONE_PER_FILE else figure + b"\n")
            stream.flush()
