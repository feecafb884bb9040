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
from incparse.trees.tree import Tree

SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".penn", ".parse")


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

    @property
    def trees(self) -> list[Tree]:
        return [entry.tree for entry in self.entries]

    def add(self, file: str, content: bytes) -> None:
        """Read one file's trees, or a zip's. Those that hold only mark-up are passed over."""
        if file.lower().endswith(".zip"):
            for name, member in files_in_zip(file, content, SUFFIXES):
                self.add(name, member)
            return
        self.hashes[file] = sha256(content).hexdigest()
        for item in trees_from_text(text_from_bytes(content, file), file):
            if isinstance(item, Malformed):
                self.malformed.append(item)
            elif tree := clean(item[1]):
                self.entries.append(Entry(tree, file, item[0]))


def treebank_files(paths: Iterable[Path]) -> list[Path]:
    """Named files as they are; from a folder, at any depth, the files with a treebank's suffix."""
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
    """A name that is not UTF-8 is respelled, so that it can be printed and saved."""
    files = treebank_files(paths)
    return treebank_from_contents((printable(str(file)), file.read_bytes()) for file in files)


def treebank_from_contents(contents: Iterable[tuple[str, bytes]]) -> Treebank:
    """Each file as its name and its bytes."""
    treebank = Treebank()
    for file, content in contents:
        treebank.add(file, content)
    if not treebank.entries:
        cause = f" ({treebank.malformed[0]})" if treebank.malformed else ""
        raise InputError(f"no bracketed tree found in {', '.join([*treebank.hashes][:3])}{cause}")
    return treebank
