"""The files inside a zip, such as a treebank or a workbook. Nothing is unpacked to disk."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from incparse.errors import InputError
from incparse.inputs.folders import is_hidden

MAX_UNPACKED_MB = 200
ZIPPED = (".zip", ".xlsx", ".xlsm")

_MOST_READINGS = 6  # of each byte, on average; the table reader passes over a sheet four times
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def files_in_zip(
    file: str, content: bytes, suffixes: tuple[str, ...]
) -> Iterator[tuple[str, bytes]]:
    """The files with these suffixes, in order of name, except hidden ones."""
    with _opened(file, content) as archive:
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if member.filename.lower().endswith(suffixes)
            and not is_hidden(PureWindowsPath(member.filename))  # splits at both kinds of slash
        ]
        if not members:
            raise InputError(f"{file} holds no treebank file ({', '.join(suffixes)})")
        for name, member in _unpacked(file, archive, members, "unpack it and name the folder"):
            yield f"{file}/{name}", member


def uncompressed(file: str, content: bytes) -> BytesIO:
    """The same zip, safe to hand to a library that would unpack it without bound."""
    with _opened(file, content) as archive, ZipFile(copy := BytesIO(), "w") as plain:
        members = list({member.filename: member for member in archive.infolist()}.values())
        for name, member in _unpacked(file, archive, members, "save the table as CSV"):
            plain.writestr(ZipInfo(name), member)
    return _LimitedReads(copy.getvalue())


class _LimitedReads(BytesIO):
    """Limits the total read, because a workbook can refer to one part thousands of times."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._room = _MOST_READINGS * len(content) + 1_000_000

    def read(self, size: int | None = -1, /) -> bytes:
        piece = super().read(size)
        self._room -= len(piece)
        if self._room < 0:
            raise BadZipFile("its parts are used over and over")
        return piece


def unpacked_size(file: str, content: bytes) -> int:
    """The size in bytes after unpacking, or the plain size of a file that is not a zip."""
    if not file.lower().endswith(ZIPPED):
        return len(content)
    with _opened(file, content) as archive:
        return max(len(content), sum(member.file_size for member in archive.infolist()))


@contextmanager
def _opened(file: str, content: bytes) -> Iterator[ZipFile]:
    try:
        with ZipFile(BytesIO(content)) as archive:
            yield archive
    except InputError:
        raise
    except _DAMAGE as error:
        kind = "a zip" if file.lower().endswith(".zip") else "an xlsx workbook"
        raise InputError(f"{file} is not {kind}, or is damaged ({error})") from error


def _unpacked(
    file: str, archive: ZipFile, members: list[ZipInfo], advice: str
) -> Iterator[tuple[str, bytes]]:
    """A zip may understate its sizes. Only stored and deflated files can be cut at that size."""
    if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 1_000_000:
        raise InputError(f"{file} unpacks to over {MAX_UNPACKED_MB} MB; {advice}")
    for member in members:
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{file} is not compressed in the usual way (deflate); {advice}")
        with archive.open(member) as packed:
            yield member.filename, packed.read(member.file_size)
