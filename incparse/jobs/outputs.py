"""Reserve an output for one run, and check that writing it will not destroy an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from incparse.errors import InputError
from incparse.jobs.files import is_stream, remove_if_empty, remove_partials

STANDARD_STREAM = Path("-")  # standard input or standard output
_STDIN, _STDOUT = 0, 1
_LOCK = ".incparse-lock"


@contextmanager
def reserved_file(output: Path | None, inputs: Iterable[Path | None] = ()) -> Iterator[None]:
    """While this context is open, another run that asks for the same file is refused.

    `inputs` are the files that the run reads; "-" is standard input, and None is skipped.
    An `output` of None or "-" is standard output. Like any stream, it is checked but not locked.
    """
    output = output or STANDARD_STREAM
    if output == STANDARD_STREAM or is_stream(output):
        refuse_replacing([output], inputs)
        yield
    else:
        target = Path(os.path.realpath(output))  # still a link only if the links form a loop
        if target.is_dir() or target.is_symlink() or not target.parent.is_dir():
            raise InputError(f"Cannot write {output}: name a file, in a folder that exists.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {output}: it is read-only.")
        refuse_replacing([output], inputs)
        with _locked(target.with_name(f".{target.name}{_LOCK}"), output):
            remove_partials(target)
            yield


@contextmanager
def reserved_folders(*folders: Path, inputs: Iterable[Path | None] = ()) -> Iterator[None]:
    """Like `reserved_file`, for folders. None of them may be one of the `inputs`.

    A folder that does not exist is made, and is removed again if nothing is written to it.
    """
    refuse_replacing(folders, inputs)
    with ExitStack() as stack:
        for target, folder in {Path(os.path.realpath(each)): each for each in folders}.items():
            if target.is_file():
                raise InputError(f"{folder} is a file; name a folder.")
            for missing in [each for each in (target, *target.parents) if not each.exists()][::-1]:
                missing.mkdir(exist_ok=True)
                stack.callback(remove_if_empty, missing)
            stack.enter_context(_locked(target / _LOCK, folder))
        yield


def refuse_replacing(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Compares the files themselves, so links and other spellings of a path are found."""
    written = {_identity(output, _STDOUT): output for output in outputs}
    for source in filter(None, inputs):
        if (identity := _identity(source, _STDIN)) and (output := written.get(identity)):
            where = "standard output" if output == STANDARD_STREAM else output
            what = "on standard input" if source == STANDARD_STREAM else source
            raise InputError(
                f"Writing to {where} would replace the input {what}. Name another output."
            )


def _identity(path: Path, stream: int) -> tuple[int, int] | None:
    """The device and inode of a file or folder; None for a terminal, a pipe or a missing file."""
    place = stream if path == STANDARD_STREAM else path
    if not (os.path.isfile(place) or os.path.isdir(place)):  # noqa: PTH112, PTH113
        return None
    status = os.stat(place)  # noqa: PTH116
    return status.st_dev, status.st_ino


@contextmanager
def _locked(lock_file: Path, output: Path) -> Iterator[None]:
    """The operating system releases the lock if the process is killed."""
    from filelock import FileLock, Timeout

    # The file is empty. Its mode lets another user take over the lock of a run that was killed.
    lock = FileLock(lock_file, blocking=False, mode=0o666)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run of incparse is writing {output}. Wait for it, or name another output."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
    try:
        yield
    finally:
        # Deleted before it is released, so that we never delete the next run's lock.
        with suppress(OSError):  # Windows cannot delete an open file; there filelock deletes it
            lock_file.unlink()
        lock.release()
