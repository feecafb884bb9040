"""Output that is whole or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from pathlib import Path
from secrets import token_hex


def is_stream(file: Path) -> bool:
    """A pipe or a device, such as /dev/null. It is written directly, and never replaced."""
    return file.exists() and not file.is_file() and not file.is_dir()


@contextmanager
def whole_file(file: Path) -> Iterator[Path]:
    """A path to write to, which takes the name `file` only if nothing goes wrong."""
    if is_stream(file):
        yield file
        return
    file = file.resolve()
    partial = file.with_name(f"{file.name}.{token_hex(4)}.partial")  # two runs never share one
    try:
        yield partial
        with partial.open("ab") as written:
            os.fsync(written.fileno())  # or a power cut could leave the name without the content
        if file.exists():
            shutil.copymode(file, partial)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def remove_partials(file: Path) -> None:
    """Those left by runs that were killed while writing `file`."""
    file = file.resolve()
    for partial in file.parent.glob(f"{escape(file.name)}.{'[0-9a-f]' * 8}.partial"):
        partial.unlink(missing_ok=True)
