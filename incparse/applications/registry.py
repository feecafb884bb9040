"""The tasks by name. A task's code is loaded when it first runs."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from incparse.applications.channels.sources import Inputs, Model
    from incparse.models.protocols import BaseParser


class Task(NamedTuple):
    name: str  # also the name of its module, and of the function there
    summary: str
    example: str
    takes_lists: bool = False  # whether an input is several candidates, one a line
    lists_rows: bool = False  # whether a result is any number of rows, rather than one text
    options: tuple[str, ...] = ()  # keywords that only this task takes
    has_weights: bool = True  # whether a calibration has weights for it

    def run(self, inputs: Inputs, model: Model, **options: Any) -> list[Any]:
        """Return one result for each input, each with `text` and `as_json()`."""
        function = getattr(import_module(f"incparse.applications.{self.name}"), self.name)
        results: list[Any] = function(inputs, model, **options)
        return results

    def run_baseline(self, inputs: Inputs, parser: BaseParser, **options: Any) -> list[Any]:
        """Run with the shipped trigram as the language model. `parser` gives any trees needed."""
        from incparse.language.trigram_files import shipped_trigram

        trees = {"parser": parser} if "parser" in self.options else {}
        return self.run(inputs, shipped_trigram(), **options, **trees)


TASKS = {
    task.name: task
    for task in (
        Task(
            "speech",
            "Picks among a speech recogniser's hypotheses",
            "-2.1 the children of the village was playing by the river\n"
            "-2.6 the children of the village were playing by the river\n"
            "-3.4 the children of the village where playing by the river",
            takes_lists=True,
        ),
        Task(
            "translation",
            "Picks among candidate translations",
            "The books that she bought yesterday is on the table.\n"
            "The books that she bought yesterday are on the table.\n"
            "The books that she yesterday bought on the table.",
            takes_lists=True,
        ),
        Task(
            "disfluency",
            "Removes fillers, repeats and repairs",
            "I want a flight to Boston, uh, I mean Denver.",
        ),
        Task(
            "compress",
            "Shortens a sentence by dropping constituents",
            "The old man who lived by the sea sold his small boat on Monday.",
            options=("length", "parser"),
            has_weights=False,
        ),
        Task(
            "commas",
            "Restores commas",
            "When the rain stopped the players who had waited for hours came back and we cheered.",
        ),
        Task(
            "boundaries",
            "Splits an unpunctuated transcript into sentences",
            "we missed the last train the station was empty what could we do",
        ),
        Task(
            "extract",
            "Lists predicates with their arguments",
            "The report, which was written by students, persuaded the council to close the road.",
            lists_rows=True,
            options=("predicate",),
            has_weights=False,
        ),
    )
}
