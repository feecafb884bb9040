"""The files that a command reads."""

import sys
from collections.abc import Iterator
from pathlib import Path

from incparse.errors import InputError
from incparse.inputs.folders import files_under
from incparse.locations import RERANKED, shipped_folders

_MODEL_SUFFIXES = (".json", ".safetensors", ".xz", ".gz", ".npz")


def source_name(file: Path) -> str:
    return "standard input" if str(file) == "-" else str(file)


def text_lines(file: Path) -> Iterator[str]:
    """Of a file, or of standard input for -."""
    source = sys.stdin.fileno() if str(file) == "-" else file
    try:
        with open(source, encoding="utf-8-sig", closefd=source is file) as lines:
            yield from lines
    except UnicodeDecodeError as error:
        raise InputError(f"{source_name(file)} is not UTF-8 text; save it as UTF-8") from error


def model_files(*models: str | None) -> list[Path]:
    """The files of these models, and of the shipped ones, which any model may consult."""
    names = [name for model in models if model for name in (model, model.removesuffix(RERANKED))]
    folders = [*shipped_folders().values(), *(Path(name).expanduser() for name in names)]
    folders = [folder for folder in folders if (folder / "model.json").is_file()]
    return [file for folder in folders for file in files_under(folder, _MODEL_SUFFIXES)]
