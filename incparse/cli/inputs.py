"""The files that a command reads."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from os.path import expanduser
from pathlib import Path
from typing import BinaryIO

from incparse.errors import InputError
from incparse.jobs.outputs import STANDARD_STREAM
from incparse.locations import RERANKED, shipped_folders


def source_name(file: Path) -> str:
    return "standard input" if file == STANDARD_STREAM else str(file)


def open_input(file: Path) -> AbstractContextManager[BinaryIO]:
    """The file, or standard input if the file is "-"."""
    return nullcontext(sys.stdin.buffer) if file == STANDARD_STREAM else file.open("rb")


def input_bytes(file: Path) -> bytes:
    with open_input(file) as source:
        return source.read()


def text_lines(file: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, or of standard input if the file is "-"."""
    source = sys.stdin.fileno() if file == STANDARD_STREAM else file
    try:
        with open(source, encoding="utf-8-sig", closefd=source is file) as lines:
            yield from lines
    except UnicodeDecodeError as error:
        raise InputError(f"{source_name(file)} is not UTF-8 text; save it as UTF-8") from error


def model_files(*models: str | None) -> list[Path]:
    """The files of these models, and of the shipped ones, which any model may consult."""
    from incparse.locations import CARD
    from incparse.models.folder import model_file_names

    names = [name for model in models if model for name in (model, model.removesuffix(RERANKED))]
    folders = [*shipped_folders().values(), *map(Path, map(expanduser, names))]
    return [
        folder / name
        for folder in folders
        if (folder / CARD).is_file()
        for name in model_file_names(folder)
    ]
