"""A *case* is one test sentence with a parser's result. A *run* is all the cases of a treebank."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import TypeVar

from incparse.evaluation.causes import FirstError
from incparse.evaluation.mistakes import Mistake, mistakes
from incparse.evaluation.parseval import Tally, tally
from incparse.evaluation.ranks import WordRank
from incparse.locations import home
from incparse.trees.brackets import tree_from_string
from incparse.trees.manifest import genres_by_hash
from incparse.trees.tree import Tree
from incparse.trees.treebank import Treebank, treebank_from_contents

Item = TypeVar("Item")

FAILED = "failed"


@dataclass(frozen=True)
class Case:
    """Trees are stored as text, because a deep Tree object cannot be sent to a worker."""

    file: str
    line: int
    genre: str
    gold: str
    parse: str = ""  # empty if it failed
    failure: str = ""
    ranks: tuple[WordRank, ...] = ()  # one for each word, from an incremental model
    first_error: FirstError | None = None

    def unparsed(self) -> "Case":
        return Case(self.file, self.line, self.genre, self.gold)

    @cached_property
    def gold_tree(self) -> Tree:
        return tree_from_string(self.gold)

    @cached_property
    def parse_tree(self) -> Tree | None:
        return tree_from_string(self.parse) if self.parse else None

    @cached_property
    def tally(self) -> Tally:
        return tally(self.gold_tree, self.parse_tree)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return [] if self.tally.exact else mistakes(self.gold_tree, self.parse_tree)

    @property
    def cause(self) -> str:
        """Empty if the parse is right, or its parser gives only whole trees."""
        if self.failure:
            return FAILED
        return self.first_error.cause if self.first_error and not self.tally.exact else ""

    @cached_property
    def words(self) -> list[str]:
        return self.gold_tree.words()


@dataclass(frozen=True, eq=False)
class Run:
    parser: str  # a model's name or folder, or the name of a file of parses
    cases: list[Case]
    model_hash: str = ""  # empty for a file of parses
    beam: int = 0
    gold_tags: bool = False
    malformed: list[str] = field(default_factory=list)  # gold trees that could not be read
    sampled_from: int = 0  # for a sample, the number of sentences in the whole treebank
    # As in Treebank. They tell how to read a file of parses for these sentences.
    dialects: list[str] = field(default_factory=list)
    malformed_places: list[int] = field(default_factory=list)
    wordless_places: list[int] = field(default_factory=list)

    @property
    def title(self) -> str:
        beam = f", beam {self.beam}" if self.beam else ""
        return f"{self.parser}{beam}{', gold tags' if self.gold_tags else ''}"


def unparsed_run(treebank: Treebank) -> Run:
    """A run with gold trees only. A file's genre is in the manifest, or is its folder's name."""
    known = genres_by_hash()
    genres = {
        file: known.get(digest) or PurePath(file).parent.name or "all"
        for file, digest in treebank.hashes.items()
    }
    cases = [Case(file, line, genres[file], str(tree)) for tree, file, line in treebank.entries]
    return Run(
        parser="",
        cases=cases,
        malformed=[str(each) for each in treebank.malformed],
        dialects=sorted(treebank.dialects),
        malformed_places=treebank.malformed_places,
        wordless_places=treebank.wordless_places,
    )


def sample_run() -> Run:
    """The project's own sentences, with model-labelled trees. Each file is one genre."""
    files = sorted((home() / "assets" / "sentences").glob("sample_*.mrg"))
    genres = {file.name: file.stem.removeprefix("sample_") for file in files}
    run = unparsed_run(treebank_from_contents((file.name, file.read_bytes()) for file in files))
    return replace(run, cases=[replace(case, genre=genres[case.file]) for case in run.cases])


def evenly_spaced(items: Sequence[Item], count: int) -> list[Item]:
    count = min(count, len(items))
    return [items[place * len(items) // count] for place in range(count)]


def sampled(run: Run, count: int | None) -> Run:
    """The run with only `count` evenly spaced sentences."""
    if count is None or count >= len(run.cases):
        return run
    return replace(
        run,
        cases=evenly_spaced(run.cases, count),
        sampled_from=run.sampled_from or len(run.cases),
        malformed_places=[],
        wordless_places=[],
    )
