"""The workers of a Dask cluster, as a pool. They need incparse, and none of the client's files."""

import logging
import pickle
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from incparse import __version__
from incparse.errors import InputError
from incparse.jobs.parcels import pack, unpack
from incparse.jobs.workers import Pool, limit_threads

try:
    import distributed
    from distributed.comm.core import CommClosedError
except ImportError as error:
    raise InputError(
        '--scheduler needs Dask, the extra "cluster". Run: pip install "dask[distributed]>=2025.1"'
    ) from error

CONNECT_SECONDS = 15
_UNPACKING = threading.Lock()


class DaskCluster:
    """Dask gives the work of a worker that dies to another."""

    def __init__(self, address: str) -> None:
        self.address = address
        try:
            self.client: Any = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
                f"prints, such as tcp://127.0.0.1:8786. ({error})"
            ) from error

    def size(self) -> int:
        """How many items it can work on at once, just now."""
        return sum(self.client.nthreads().values())

    def close(self) -> None:
        # If the scheduler has gone, Dask would log a traceback for giving up on it.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self.client.close()

    @contextmanager
    def pool(self, function: Callable[[Any], Any]) -> Iterator[Pool]:
        job = _Job(pack(function))

        def submit(item: object) -> Any:
            # As bytes, which the scheduler passes on without looking inside.
            return self.client.submit(_work, job.name, __version__, pack(item), pure=False)

        try:
            self.client.register_plugin(job)
            yield Pool(submit, lambda future: pickle.loads(future.result()), self.size)
        except distributed.KilledWorker as error:
            raise ChildProcessError(
                "Several workers died on the same batch, perhaps out of memory. Give each more."
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise ConnectionError(f"The scheduler at {self.address} has gone.") from error
        finally:
            if self.client.status == "running":
                with suppress(OSError):
                    self.client.unregister_worker_plugin(job.name)


class _Job(distributed.WorkerPlugin):
    """The scheduler hands a plugin to each worker once, also to one that joins or restarts."""

    def __init__(self, parcel: bytes) -> None:
        self.name, self.parcel = f"incparse-{uuid4().hex}", parcel
        self.unpacked: Callable[[Any], Any] | None = None

    def function(self, worker: Any) -> Callable[[Any], Any]:
        with _UNPACKING:
            if self.unpacked is None:
                limit_threads()
                self._scratch(worker).mkdir(exist_ok=True)
                self.unpacked = unpack(self.parcel, self._scratch(worker))
            return self.unpacked

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self._scratch(worker), ignore_errors=True)

    def _scratch(self, worker: Any) -> Path:
        return Path(worker.local_directory, self.name)


def _work(job: str, version: str, item: bytes) -> bytes:
    worker: Any = distributed.get_worker()
    if version != __version__:
        raise InputError(
            f"The worker {worker.address} has incparse {__version__}; install {version} there."
        )
    return pickle.dumps(worker.plugins[job].function(worker)(pickle.loads(item)))
