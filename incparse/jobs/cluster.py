"""Use a Dask cluster as a pool. Its workers need incparse, but none of the client's files."""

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
from incparse.jobs.packing import pack, unpack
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
    """A connection to a scheduler. If a worker dies, Dask gives its work to another."""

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
        """How many items the cluster can work on at once. It changes as workers join or leave."""
        return sum(self.client.nthreads().values())

    def close(self) -> None:
        # If the scheduler has gone, Dask would log a traceback when it stops trying to reconnect.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self.client.close()

    @contextmanager
    def pool(self, function: Callable[[Any], Any]) -> Iterator[Pool]:
        plugin = _FunctionPlugin(pack(function))

        def submit(item: object) -> Any:
            # As bytes, which the scheduler passes on without looking inside.
            return self.client.submit(_work, plugin.name, __version__, pack(item), pure=False)

        try:
            self.client.register_plugin(plugin)
            yield Pool(submit, lambda future: pickle.loads(future.result()), self.size)
        except distributed.KilledWorker as error:
            raise ChildProcessError(
                "Several workers died on the same batch, perhaps from lack of memory. "
                "Give each worker more memory."
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise ConnectionError(f"The scheduler at {self.address} no longer answers.") from error
        finally:
            if self.client.status == "running":
                with suppress(OSError):
                    self.client.unregister_worker_plugin(plugin.name)


class _FunctionPlugin(distributed.WorkerPlugin):
    """Carries the job's function. Dask sends it once to each worker, even one that joins later."""

    def __init__(self, packed: bytes) -> None:
        self.name, self.packed = f"incparse-{uuid4().hex}", packed
        self.unpacked: Callable[[Any], Any] | None = None

    def function(self, worker: Any) -> Callable[[Any], Any]:
        with _UNPACKING:
            if self.unpacked is None:
                limit_threads()
                self._scratch(worker).mkdir(exist_ok=True)
                self.unpacked = unpack(self.packed, self._scratch(worker))
            return self.unpacked

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self._scratch(worker), ignore_errors=True)

    def _scratch(self, worker: Any) -> Path:
        return Path(worker.local_directory, self.name)


def _work(plugin: str, version: str, item: bytes) -> bytes:
    worker: Any = distributed.get_worker()
    if version != __version__:
        raise InputError(
            f"The worker {worker.address} has incparse {__version__}; install {version} there."
        )
    return pickle.dumps(worker.plugins[plugin].function(worker)(pickle.loads(item)))
