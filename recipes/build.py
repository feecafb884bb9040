"""What every recipe is given: where to read, where to write, and a way to run `incparse`."""

import lzma
import shlex
import subprocess
import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from incparse.errors import InputError
from incparse.jobs.files import whole_file
from recipes.data import Data

QUICK_ITEMS = 24  # of each data set, in a quick build


@dataclass(frozen=True)
class Build:
    data: Data
    output: Path
    jobs: int = 2
    device: str = "cpu"
    overwrite: bool = False

    @property
    def quick(self) -> bool:
        """Whether it only checks that the recipe runs, on a very small part of the data."""
        return self.data.most_items is not None

    @property
    def work(self) -> Path:
        """For checkpoints and the teacher's trees. Recipes with the same output share them."""
        return self.output / "work"

    def target(self, name: str) -> Path:
        """The path of a file or folder to write. Ask for it before any long work."""
        path = self.output / name
        if path.exists() and not self.overwrite:
            raise InputError(f"{path} exists. Name another output folder, or add --overwrite.")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def treebanks(self, *splits: str) -> list[Path]:
        """The folders of splits such as "masc/train"; in a quick build, one file of each."""
        folders = [self.data.path(f"treebanks/{split}") for split in splits]
        return [min(folder.iterdir()) for folder in folders] if self.quick else folders

    def prose(self, *names: str) -> list[Path]:
        """The files of prose; in a quick build, a copy of the first lines of each."""
        files = [self.data.path(f"prose/{name}.txt.xz") for name in names]
        return [self._first_lines(file) for file in files] if self.quick else files

    def incparse(self, *arguments: object) -> None:
        """Print an `incparse` command, and run it. If it fails, the recipe stops."""
        words = list(map(str, arguments))
        print("incparse", shlex.join(words), file=sys.stderr, flush=True)
        if status := subprocess.run([sys.executable, "-m", "incparse", *words]).returncode:
            raise SystemExit(status)

    def _first_lines(self, file: Path) -> Path:
        copy = self.work / "quick" / file.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        with lzma.open(file) as lines:
            copy.write_bytes(lzma.compress(b"".join(islice(lines, 2))))
        return copy


def write_file(file: Path, content: str | bytes) -> None:
    with whole_file(file) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
    print(f"Wrote {file}.", file=sys.stderr)
