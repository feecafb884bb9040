"""Results kept on disk, one file a batch, so that a job that is interrupted can go on."""

import gzip
import json
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from incparse import __version__
from incparse.errors import InputError
from incparse.jobs.files import remove_partials, whole_file
from incparse.jobs.parcels import fingerprint
from incparse.jobs.workers import Workers, ordered_map

Item = TypeVar("Item")
Result = TypeVar("Result")

_SUFFIX = ".batch.gz"


class Job(NamedTuple):
    """Who does the work, and where finished batches are kept, if anywhere."""

    workers: Workers = 1
    journal: Path | None = None

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        from_json: Callable[[Any], Result],
    ) -> Iterator[Result]:
        """Like ordered_map. A batch is named after its item and everything that `function`
        holds, so no other input, model or option can ever find it."""
        if (journal := self.journal) is None:
            return ordered_map(function, items, self.workers)
        identity = fingerprint((__version__, function))
        files = kept_files(
            partial(_as_gzipped_json, function),
            items,
            lambda item: journal / f"{fingerprint((identity, item))}{_SUFFIX}",
            self.workers,
        )
        return (from_json(_read(file)) for file in files)


IN_THIS_PROCESS = Job()


def kept_files(
    content: Callable[[Item], bytes],
    items: Iterable[Item],
    file_of: Callable[[Item], Path],
    workers: Workers,
) -> Iterator[Path]:
    """Each item's file, in order. Workers make the missing contents; this process writes them."""
    due: deque[tuple[Path, bool]] = deque()  # each file, and whether it was there already

    def missing() -> Iterator[Item]:
        for item in items:
            file = file_of(item)
            due.append((file, kept := file.exists()))
            if not kept:
                yield item

    for made in ordered_map(content, missing(), workers):
        while due[0][1]:
            yield due.popleft()[0]
        file, _ = due.popleft()
        with whole_file(file) as unfinished:
            unfinished.write_bytes(made)
        yield file
    yield from (file for file, _ in due)


@contextmanager
def journal_beside(output: Path) -> Iterator[Path]:
    """The folder for a job that writes `output`. It stays only if the job stops half-way."""
    journal = output.with_name(f"{output.name}.resume")
    journal.mkdir(exist_ok=True)
    try:
        yield journal
        for batch in journal.glob(f"*{_SUFFIX}*"):
            batch.unlink(missing_ok=True)
        remove_partials(output)
    finally:
        with suppress(OSError):  # it is not empty
            journal.rmdir()


def _as_gzipped_json(function: Callable[[Item], object], item: Item) -> bytes:
    return gzip.compress(json.dumps(function(item), default=asdict).encode(), compresslevel=1)


def _read(batch: Path) -> Any:
    try:
        return json.loads(gzip.decompress(batch.read_bytes()))
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
        batch.unlink()
        raise InputError(f"{batch} was damaged, and is gone. Run the command again.") from error
