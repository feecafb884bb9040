"""Results saved on disk, one file a batch, so that an interrupted job can be resumed."""

import gzip
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from incparse import __version__
from incparse.jobs.files import make_private_folder, remove_if_empty, whole_file
from incparse.jobs.packing import fingerprint
from incparse.jobs.workers import Workers, ordered_map

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_SUFFIX = ".batch.gz"


class Job(NamedTuple):
    """The workers of a job, and the folder where its finished batches are saved, if any."""

    workers: Workers = 1
    resume_folder: Path | None = None

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        from_json: Callable[[Any], Result],
    ) -> Iterator[Result]:
        """Like `ordered_map`, but a result that an earlier run saved is read, not computed.

        A result is found by the hash of its item and of all that `function` holds. So it is
        never used for another input, model or option.
        """
        if self.resume_folder is None:
            return ordered_map(function, items, self.workers)
        job_key = fingerprint((__version__, function))
        files = ResultFolder(self.resume_folder, _BATCH_SUFFIX).map(
            partial(_as_gzipped_json, function),
            items,
            lambda item: fingerprint((job_key, item)),
            self.workers,
        )
        return (from_json(json.loads(gzip.decompress(file.read_bytes()))) for file in files)


IN_THIS_PROCESS = Job()


class ResultFolder(NamedTuple):
    """Each result is a file named KEY-CHECKSUM plus the suffix. The checksum reveals damage."""

    path: Path
    suffix: str

    def map(
        self,
        function: Callable[[Item], bytes],
        items: Iterable[Item],
        key_of: Callable[[Item], str],
        workers: Workers,
    ) -> Iterator[Path]:
        """Each item's file, in order. The workers compute those that are missing or damaged."""
        make_private_folder(self.path)
        saved = {file.name.partition("-")[0]: file for file in self.path.glob(f"*{self.suffix}")}
        waiting: deque[str] = deque()  # the keys of the items read and not yet yielded

        def unsaved_items() -> Iterator[Item]:
            for item in items:
                waiting.append(key := key_of(item))
                if key in saved and saved[key] != self._file(key, saved[key].read_bytes()):
                    saved.pop(key).unlink()
                if key not in saved:
                    yield item

        for content in ordered_map(function, unsaved_items(), workers):
            while (key := waiting.popleft()) in saved:
                yield saved[key]
            with whole_file(file := self._file(key, content)) as unfinished:
                unfinished.write_bytes(content)
            yield file
        yield from (saved[key] for key in waiting)

    def _file(self, key: str, content: bytes) -> Path:
        return self.path / f"{key}-{sha256(content).hexdigest()[:16]}{self.suffix}"


@contextmanager
def resume_folder_for(output: Path) -> Iterator[Path]:
    """The folder OUTPUT.resume, which is left behind only if the job stops part of the way."""
    if output.is_symlink():
        output = output.resolve()
    folder = output.with_name(f"{output.name}.resume")
    try:
        yield folder
        for batch in folder.glob(f"*{_BATCH_SUFFIX}*"):
            batch.unlink()
    finally:
        remove_if_empty(folder)


def _as_gzipped_json(function: Callable[[Item], object], item: Item) -> bytes:
    content = json.dumps(function(item), default=asdict).encode()
    return gzip.compress(content, compresslevel=1, mtime=0)
