"""Cleaned trees from files, folders and zips."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from incparse.errors import InputError
from incparse.inputs.archives import files_in_zip
from incparse.inputs.decoding import printable, text_from_bytes
from incparse.inputs.folders import files_under
from incparse.trees.brackets import Malformed, trees_from_text
from incparse.trees.cleaning import clean
from incparse.trees.dialects import dialects_of
from incparse.trees.manifest import genres_by_hash
from incparse.trees.tree import Tree

SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".penn", ".parse", ".psd")


class Entry(NamedTuple):
    """A cleaned tree and where it came from."""

    tree: Tree
    file: str
    line: int


@dataclass
class Treebank:
    entries: list[Entry] = field(default_factory=list)
    malformed: list[Malformed] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)  # SHA-256 by file
    dialects: set[str] = field(default_factory=set)  # of any of its files
    # For each tree that was left out, the number of entries before it.
    malformed_places: list[int] = field(default_factory=list)
    wordless_places: list[int] = field(default_factory=list)

    @property
    def trees(self) -> list[Tree]:
        return [entry.tree for entry in self.entries]

    def add(self, file: str, content: bytes) -> None:
        """Read the trees of one file or zip. Those that hold only mark-up are passed over."""
        if file.lower().endswith(".zip"):
            for name, member in files_in_zip(file, content, SUFFIXES):
                self.add(name, member)
            return
        self.hashes[file] = sha256(content).hexdigest()
        text = text_from_bytes(content, file)
        dialects = dialects_of(text)
        self.dialects.update(dialects)
        # The open treebanks must give exactly the trees that the shipped models were trained on.
        for item in trees_from_text(text, file, strict=self.hashes[file] in genres_by_hash()):
            if isinstance(item, Malformed):
                self.malformed.append(item)
                self.malformed_places.append(len(self.entries))
            elif tree := clean(item[1], dialects):
                self.entries.append(Entry(tree, file, item[0]))
            else:
                self.wordless_places.append(len(self.entries))


def treebank_files(paths: Iterable[Path]) -> list[Path]:
    """The named files, and the files with a treebank's suffix at any depth in named folders."""
    files = []
    for path in paths:
        if path.is_dir():
            found = files_under(path, SUFFIXES)
            if not found:
                raise InputError(f"{path} holds no treebank file ({', '.join(SUFFIXES)})")
            files += found
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file or folder")
    return files


def read_treebank(paths: Iterable[Path]) -> Treebank:
    """Read files, folders and zips. A name that is not UTF-8 is respelled, so it can be saved."""
    files = treebank_files(paths)
    return treebank_from_contents((printable(str(file)), file.read_bytes()) for file in files)


def treebank_from_contents(contents: Iterable[tuple[str, bytes]]) -> Treebank:
    """Read files that are given as (name, bytes)."""
    treebank = Treebank()
    for file, content in contents:
        treebank.add(file, content)
    if not treebank.entries:
        cause = f" ({treebank.malformed[0]})" if treebank.malformed else ""
        raise InputError(f"no bracketed tree found in {', '.join([*treebank.hashes][:3])}{cause}")
    return treebank
