"""The folder of data sets that recipes read. docs/recipes.md describes its layout."""

import gzip
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from incparse.errors import InputError
from incparse.evaluation.cases import evenly_spaced
from incparse.trees.treebank import Entry, read_treebank

Item = TypeVar("Item")

TRAINING_SPLITS = ("masc/train", "gum/train")


@dataclass(frozen=True)
class Data:
    folder: Path
    most_items: int | None = None  # of each data set, for a quick check
    own_dev_trees: Path | None = None  # a treebank to tune on in place of masc/dev

    def path(self, name: str) -> Path:
        if not (path := self.folder / name).exists():
            raise InputError(f"{path} is missing. docs/recipes.md says where to get it.")
        return path

    def sample(self, items: Sequence[Item]) -> list[Item]:
        return evenly_spaced(items, self.most_items or len(items))

    def json_lines(self, name: str) -> list[dict[str, Any]]:
        with gzip.open(self.path(f"{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
            return self.sample([json.loads(line) for line in lines])

    def treebank(self, *splits: str) -> list[Entry]:
        """The trees of splits such as "masc/train"."""
        return self.entries(self.path(f"treebanks/{split}") for split in splits)

    def dev_treebank(self) -> list[Entry]:
        return self.entries([self.own_dev_trees or self.path("treebanks/masc/dev")])

    def entries(self, paths: Iterable[Path]) -> list[Entry]:
        return self.sample(read_treebank(paths).entries)
