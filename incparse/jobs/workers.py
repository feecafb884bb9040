"""Spread a stream of work over processes or a cluster, in order and in bounded memory."""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SHARES = 4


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


def chunks(
    items: Iterable[Item], size: Callable[[Item], int], limit: float
) -> Iterator[list[Item]]:
    """Consecutive items, until their sizes add up to the limit."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def in_alike_shares(
    map_shares: Callable[[Iterator[list[Item]]], Iterator[list[Result]]],
    items: Iterable[Item],
    size: Callable[[Item], int],
    limit: float,
) -> Iterator[list[Result]]:
    """One result an item, in order, a stretch at a time. Each stretch is dealt into a few shares
    of about `limit`, largest items first, so that a share holds items of like size."""
    dealt: deque[tuple[list[int], int]] = deque()  # a share's places, and its stretch's length

    def shares() -> Iterator[list[Item]]:
        for stretch in chunks(items, size, _SHARES * limit):
            sizes = list(map(size, stretch))
            order = sorted(range(len(stretch)), key=sizes.__getitem__, reverse=True)
            for places in chunks(order, sizes.__getitem__, limit):
                dealt.append((places, len(stretch)))
                yield [stretch[place] for place in places]

    found: dict[int, Result] = {}
    for results in map_shares(shares()):
        places, length = dealt.popleft()
        found.update(zip(places, results, strict=True))
        if len(found) == length:
            yield [found.pop(place) for place in range(length)]


def alike_batches(lengths: Sequence[int], cells: int, most: float = math.inf) -> list[list[int]]:
    """Indices, shortest first, in batches of up to `most` that fit `cells` once padded."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        full = not batches or len(batches[-1]) + 1 > min(most, cells / lengths[index])
        if full or lengths[index] > 1.5 * lengths[batches[-1][0]] + 10:  # too much padding
            batches.append([])
        batches[-1].append(index)
    return batches
