"""The figures of `incparse parse`: what to draw, and where each sentence's figure goes."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from incparse.errors import InputError
from incparse.jobs.files import whole_file
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.parser import Parser
    from incparse.search.timeline import Timeline
    from incparse.text.tokenized import Sentence

_ONE_TO_A_FILE = ("png", "pdf", "html")


class Picture(NamedTuple):
    format: str
    word: int | None
    strip: bool
    colour: bool
    file: Path | None

    def check(self) -> None:
        """Before any parsing is done."""
        if self.word and self.strip:
            raise InputError("--strip draws every word; leave out --word.")
        if self.format == "html" and (self.word or self.strip or not self.colour):
            raise InputError("The HTML player takes none of --word, --strip and --no-colour.")
        if self.format in _ONE_TO_A_FILE and not self.file and sys.stdout.isatty():
            raise InputError(f"Name a file for the figure, as in: -o tree.{self.format}")

    def sources(
        self, parser: Parser, sentences: Sequence[Sentence], beam: int
    ) -> Sequence[Timeline | Tree]:
        """A parser that has no steps can still have its full parse drawn."""
        if parser.incremental or self.word or self.strip or self.format == "html":
            return parser.timelines(sentences, beam)
        return [parses[0].tree for parses in parser.k_best(sentences, beam)]

    def draw(self, timeline: Timeline | Tree, kind: str) -> bytes:
        from incparse.figures.figure import tree_figure
        from incparse.figures.player import illustrated, player_html

        if isinstance(timeline, Tree):
            return tree_figure(timeline).render(self.format, self.colour)
        if self.format == "html":
            return player_html(timeline, kind).encode()
        source = illustrated(timeline, kind)
        figure = source.strip() if self.strip else source.figure(self.word)
        return figure.render(self.format, self.colour)

    def write(self, figure: bytes, number: int) -> None:
        """The figure of sentence `number`, from 1: tree.svg, tree-2.svg and so on."""
        if self.file:
            stem = self.file.stem + (f"-{number}" if number > 1 else "")
            with whole_file(self.file.with_stem(stem)) as partial:
                partial.write_bytes(figure)
        elif self.format not in _ONE_TO_A_FILE:
            print(figure.decode())
        elif number == 1:
            sys.stdout.buffer.write(figure)
        else:
            raise InputError(
                f"Only the first sentence was drawn. For a file each, add: -o tree.{self.format}"
            )
