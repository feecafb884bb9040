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

    submit: Callable[[Any], Any]  # takes an item, and returns a future
    result: Callable[[Any], Any]  # waits for a future, and returns its result
    size: Callable[[], int]  # how many items the workers can work on at once


class Cluster(Protocol):
    def pool(self, function: Callable[[Any], Any]) -> AbstractContextManager[Pool]: ...


Workers = int | Cluster  # a number stands for that many processes on this machine


def limit_threads(count: int = 1) -> None:
    """Limit the threads of the numerical libraries, in this process and in its children."""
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
    executor = ProcessPoolExecutor(count, context, _start_worker, (function,))
    try:
        yield Pool(lambda item: executor.submit(_work, item), Future.result, lambda: count)
    except BrokenExecutor as error:
        raise ChildProcessError(
            "A worker died, perhaps from lack of memory. Try fewer --jobs."
        ) from error
    finally:
        executor.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """Forking is fast and shares the model's memory, but is unsafe with threads or a GPU."""
    torch = sys.modules.get("torch")
    on_gpu = torch and torch.cuda.is_initialized()
    return sys.platform == "linux" and threading.active_count() == 1 and not on_gpu


_function: Callable[[Any], Any]  # set only in a worker process


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    limit_threads()
    gc.freeze()  # or the garbage collector would touch, and so copy, the parent's memory
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # at Ctrl-C, exit without a traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(item: object) -> object:
    return _function(item)
