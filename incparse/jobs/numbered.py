"""A series of files that replaces an earlier series: tree.svg, tree-2.svg and so on.

The user names only the first file, so a file such as tree-2.svg may be something else of theirs.
A hidden manifest lists the checksums of the series that we wrote last. A numbered file is replaced
or removed only if it still matches the manifest.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from incparse.errors import InputError
from incparse.jobs.files import make_private_folder, whole_file
from incparse.jobs.outputs import refuse_replacing


class NumberedFiles:
    """The caller must have reserved `first`."""

    def __init__(self, first: Path, inputs: Iterable[Path]) -> None:
        self.first = first
        self._manifest = first.with_name(f".{first.name}.sha256")
        self._staging = first.with_name(f".{first.name}.incparse-partial")
        self._written: set[Path] = set()
        listed = self._manifest.read_bytes() if self._manifest.is_file() else b""
        self._earlier = set(listed.splitlines())
        refuse_replacing(self._earlier_files(), inputs)

    def file(self, number: int) -> Path:
        return self.first.with_stem(f"{self.first.stem}-{number}") if number > 1 else self.first

    @contextmanager
    def writing(self) -> Iterator[Callable[[int, bytes], None]]:
        """Call what this yields with each number and content. No file changes until the end."""
        shutil.rmtree(self._staging, ignore_errors=True)  # left by a run that was killed
        make_private_folder(self._staging)
        try:
            yield self._stage
            if self._written:
                self._replace_earlier_series()
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def strangers(self, count: int) -> list[Path]:
        """Files that this run did not write, but that look like part of a series of `count`."""
        while self.file(count + 1).exists():
            count += 1
        files = map(self.file, range(1, count + 1))
        return [file for file in files if file not in self._written and file.exists()]

    def _stage(self, number: int, content: bytes) -> None:
        file = self.file(number)
        self._check_replaceable(file, content)
        (self._staging / file.name).write_bytes(content)
        self._written.add(file)

    def _replace_earlier_series(self) -> None:
        for file in self._written:  # again, as a file may have appeared during a long run
            self._check_replaceable(file, (self._staging / file.name).read_bytes())
        for file in set(self._earlier_files()) - self._written:
            file.unlink()
        lines = []
        for file in sorted(self._written):
            content = (self._staging / file.name).read_bytes()
            self._write(file, content)
            lines.append(_manifest_line(file, content) + b"\n")
        if self._written == {self.first}:
            self._manifest.unlink(missing_ok=True)
        else:
            self._write(self._manifest, b"".join(lines))

    def _write(self, file: Path, content: bytes) -> None:
        with whole_file(file, permissions_of=self.first) as partial:
            partial.write_bytes(content)

    def _check_replaceable(self, file: Path, content: bytes) -> None:
        if file == self.first or not file.exists() or self._is_earlier(file):
            return
        if not file.is_file() or file.read_bytes() != content:
            raise InputError(
                f"{file} would be replaced, but it was edited or was not written together with "
                f"{self.first}. No file was changed. Move it, or name another output."
            )

    def _earlier_files(self) -> Iterator[Path]:
        if self._earlier:
            yield from filter(self._is_earlier, self.first.parent.iterdir())

    def _is_earlier(self, file: Path) -> bool:
        in_series = file.name.startswith(self.first.stem) and file.suffix == self.first.suffix
        if not in_series or not file.is_file() or file.is_symlink():
            return False
        return _manifest_line(file, file.read_bytes()) in self._earlier


def _manifest_line(file: Path, content: bytes) -> bytes:
    """In the format of `sha256sum`."""
    return sha256(content).hexdigest().encode() + b"  " + bytes(Path(file.name))
