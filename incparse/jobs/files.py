"""Files that are either whole or absent, even if the run that writes them is stopped."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from secrets import token_hex

_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_stream(file: Path) -> bool:
    """A pipe or a device, such as /dev/null. It is written directly, and never replaced."""
    return file.exists() and not file.is_file() and not file.is_dir()


@contextmanager
def whole_file(file: Path, permissions_of: Path | None = None) -> Iterator[Path]:
    """A temporary path to write to. It is renamed to `file` only if nothing goes wrong.

    A file that is replaced keeps its permissions. A new one takes those of `permissions_of`,
    if that exists. In both cases only the owner can read the temporary file.
    """
    if is_stream(file):
        yield file
        return
    target = file.resolve()
    original = next((each for each in (target, permissions_of) if each and each.exists()), None)
    partial = target.with_name(f"{target.name}.{token_hex(4)}.partial")
    try:
        partial.touch(0o600 if original else 0o666, exist_ok=False)
        yield partial
        with partial.open("ab") as written:
            os.fsync(written.fileno())  # or a power cut could leave the name without the content
        if original and original.exists():
            _copy_permissions(original, partial)
        partial.replace(target)
    except OSError as error:
        if error.filename == str(partial) or (error.errno in _NO_SPACE and not error.filename):
            error.filename = str(file)  # the name that the user knows
        raise
    finally:
        partial.unlink(missing_ok=True)


def remove_partials(file: Path) -> None:
    """Remove the temporary files of runs that were killed. The caller must hold `file`'s lock."""
    for partial in file.parent.glob(f"{escape(file.name)}.{'[0-9a-f]' * 8}.partial"):
        partial.unlink(missing_ok=True)


def make_private_folder(folder: Path) -> None:
    """For unfinished work, which holds the user's text. Only the owner can open it."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with suppress(PermissionError):  # some file systems have no permissions
        folder.chmod(0o700)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _copy_permissions(original: Path, copy: Path) -> None:
    status = original.stat()
    if copy.stat().st_gid != status.st_gid:
        try:
            os.chown(copy, -1, status.st_gid)
        except OSError:  # the rights of the original's group must not go to another group
            copy.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)
            return
    shutil.copystat(original, copy)  # unlike copymode, it also copies access control lists
    copy.touch()  # copystat copied the time too
