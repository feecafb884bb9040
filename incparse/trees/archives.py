"""Treebank files inside a zip. Nothing is unpacked to disk."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from incparse.errors import InputError

MAX_UNPACKED_MB = 200


def files_in_zip(
    file: str, content: bytes, suffixes: tuple[str, ...]
) -> Iterator[tuple[str, bytes]]:
    """In order of name, without the hidden copies that macOS adds."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            members = [
                member
                for member in sorted(archive.infolist(), key=lambda member: member.filename)
                if member.filename.lower().endswith(suffixes)
                and not PurePosixPath(member.filename).name.startswith(".")
            ]
            if not members:
                raise InputError(f"{file} holds no treebank file ({', '.join(suffixes)})")
            if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 1_000_000:
                raise InputError(
                    f"{file} unpacks to over {MAX_UNPACKED_MB} MB; unpack it and name the folder"
                )
            for member in members:
                with archive.open(member) as packed:
                    yield f"{file}/{member.filename}", packed.read(member.file_size)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise InputError(f"{file} cannot be read as a zip: {error}") from error
