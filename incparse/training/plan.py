"""What is to be trained, and the record of it that goes into the model's card."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import file_digest
from pathlib import Path

from incparse.errors import InputError
from incparse.locations import CARD, shipped_folders
from incparse.models.folder import Card, read_card
from incparse.models.settings import Settings
from incparse.tables.table import distinct_names
from incparse.trees.tree import Tree
from incparse.trees.treebank import Treebank

Report = Callable[[float, str], None]  # is given the share of the work done, and a message or ""


@dataclass(frozen=True)
class Plan:
    kind: str
    gold: Treebank
    dev: Treebank | None = None
    epochs: int | None = None
    seed: int = 1
    changes: Settings = field(default_factory=dict)  # the settings that the user gave
    start_from: Path | None = None  # the folder of the model to adapt, or to rerank
    silver: Sequence[Tree] = ()  # a teacher's trees
    silver_record: Card = field(default_factory=dict)  # the teacher's hash, and the files of text
    gold_weight: int = 1
    device: str = "cpu"

    def record(self) -> Card:
        """The data that the model learns from, directly or through the model it starts from."""
        record: Card = {
            "trees": len(self.gold.entries),
            "malformed_trees": len(self.gold.malformed),
            "files": _with_short_paths(self.gold.hashes),
            "dev_files": _with_short_paths(self.dev.hashes) if self.dev else {},
            "gold_weight": self.gold_weight,
        }
        if self.silver:
            record["self_training"] = {"trees": len(self.silver), **self.silver_record}
        if self.start_from:
            start = read_card(self.start_from)
            record["started_from"] = start["hash"]
            record["inherited_files"] = sorted(files_trained_on(start))
        return record


def files_trained_on(card: Card) -> set[str]:
    """The SHA-256 of each file that trained this model, or any model that it descends from."""
    training = card.get("training", {})
    try:
        files = {
            *training.get("files", {}).values(),
            *training.get("self_training", {}).get("files", {}).values(),
            *training.get("inherited_files", ()),
        }
    except (AttributeError, TypeError) as error:
        raise InputError(f"The model's {CARD} has a damaged list of training files.") from error
    # A card from version 0.1.0 has only the hash of its parent, which may be a shipped model.
    if "started_from" in training and "inherited_files" not in training:
        for shipped in map(read_card, shipped_folders().values()):
            if shipped["hash"] == training["started_from"]:
                files |= files_trained_on(shipped)
    return files


def hashes_of(files: Sequence[Path]) -> dict[str, str]:
    hashes = {}
    for file in files:
        with file.open("rb") as content:
            hashes[str(file)] = file_digest(content, "sha256").hexdigest()
    return _with_short_paths(hashes)


def _with_short_paths(hashes: Mapping[str, str]) -> dict[str, str]:
    """Keep only corpus/split/file of each path, so that a card does not show a user's folders."""
    paths = (Path(file.removeprefix(f"{Path.home()}{os.sep}")) for file in hashes)
    names = distinct_names("/".join(path.parts[-3:]) for path in paths)
    return dict(zip(names, hashes.values(), strict=True))
