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
from tempfile import TemporaryDirectory

_NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_MOST_LINKS = 40  # in a chain; a longer one is taken for a loop


def is_stream(file: Path) -> bool:
    """A pipe, a device or an open descriptor, such as /dev/stdout. It is never replaced."""
    if not file.exists() or file.is_dir():
        return False
    return not file.is_file() or _descriptor_named(file) is not None


@contextmanager
def whole_file(file: Path, permissions_of: Path | None = None) -> Iterator[Path]:
    """A temporary path to write to. It is renamed to `file` only if nothing goes wrong.

    A file that is replaced keeps its permissions. A new one takes those of `permissions_of`,
    if that exists. In both cases only the owner can read the temporary file.
    """
    if is_stream(file):
        with _path_to_stream(file) as path:
            yield path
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


def _descriptor_named(file: Path) -> int | None:
    """1 for /dev/stdout, 3 for /dev/fd/3, and likewise for a link to such a name."""
    for _ in range(_MOST_LINKS):
        if file.name.isdecimal() and file.parent.resolve() == Path("/dev/fd").resolve():
            return int(file.name)
        if not file.is_symlink():
            break
        file = file.parent / file.readlink()
    return None


@contextmanager
def _path_to_stream(stream: Path) -> Iterator[Path]:
    """Opening /dev/stdout again would empty the file behind it, as in `-o /dev/stdout >> log`.

    So what is written for a descriptor goes to a temporary file, and is then copied to it.
    """
    descriptor = _descriptor_named(stream)
    if descriptor is None or stream.is_fifo() or os.isatty(descriptor):
        yield stream
        return
    with TemporaryDirectory() as folder, open(descriptor, "wb", closefd=False) as output:
        (copy := Path(folder, "output")).touch()
        try:
            yield copy
        finally:
            with copy.open("rb") as written:
                shutil.copyfileobj(written, output)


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
