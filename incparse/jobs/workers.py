"""Spread a stream of work over processes or a cluster, in order and in bounded memory."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool(NamedTuple):
    """Workers that all hold one function."""

    submit: Callable[[Any], Any]  # from an item to its future
    result: Callable[[Any], Any]  # waits for a future
    size: Callable[[], int]


class Cluster(Protocol):
    def pool(self, function: Callable[[Any], Any]) -> AbstractContextManager[Pool]: ...


Workers = int | Cluster  # a number stands for that many processes on this machine


def limit_threads(count: int = 1) -> None:
    """For this process and those that it starts."""
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[name] = str(count)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(count)


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: Workers
) -> Iterator[Result]:
    """Like map. With several workers, the function, items and results must be picklable."""
    if workers == 1:
        yield from map(function, items)
        return
    opened = _processes(function, workers) if isinstance(workers, int) else workers.pool(function)
    with opened as pool:
        running: deque[Any] = deque()
        for item in items:
            running.append(pool.submit(item))
            while len(running) > 2 * pool.size() + 1:
                yield pool.result(running.popleft())
        while running:
            yield pool.result(running.popleft())


@contextmanager
def _processes(function: Callable[[Any], Any], count: int) -> Iterator[Pool]:
    context = multiprocessing.get_context("fork" if _can_fork() else "spawn")
    executor = ProcessPoolExecutor(count, context, _become_worker, (function,))
    try:
        yield Pool(lambda item: executor.submit(_work, item), Future.result, lambda: count)
    except BrokenExecutor as error:
        raise ChildProcessError(
            "A worker died, perhaps out of memory. Try fewer --jobs."
        ) from error
    finally:
        executor.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """A fork starts at once and shares the model's memory, but inherits no thread or GPU."""
    torch = sys.modules.get("torch")
    on_gpu = torch and torch.cuda.is_initialized()
    return sys.platform == "linux" and threading.active_count() == 1 and not on_gpu


_function: Callable[[Any], Any]  # in a worker process


def _become_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    limit_threads()
    gc.freeze()  # the collector would walk, and so copy, all that was inherited
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # at Ctrl-C, only the parent has anything to say
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(item: object) -> object:
    return _function(item)
