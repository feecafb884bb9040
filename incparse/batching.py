"""Cut work into batches."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_PER_WINDOW = 4


def chunks(
    items: Iterable[Item], size: Callable[[Item], int], limit: float
) -> Iterator[list[Item]]:
    """Lists of consecutive items. A list ends as soon as its items' sizes reach the limit."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def map_sorted_by_size(
    map_batches: Callable[[Iterator[list[Item]]], Iterator[list[Result]]],
    items: Iterable[Item],
    size: Callable[[Item], int],
    limit: float,
) -> Iterator[list[Result]]:
    """Compute in batches of items of similar size, and give the results in the items' order.

    The stream is read a window at a time. Each window is sorted, largest first, and cut into a
    few batches of about `limit` in total size. One list of results is yielded for each window.
    """
    sent: deque[tuple[list[int], int]] = deque()  # a batch's indices, and its window's length

    def batches() -> Iterator[list[Item]]:
        for window in chunks(items, size, _BATCHES_PER_WINDOW * limit):
            sizes = list(map(size, window))
            order = sorted(range(len(window)), key=sizes.__getitem__, reverse=True)
            for indices in chunks(order, sizes.__getitem__, limit):
                sent.append((indices, len(window)))
                yield [window[index] for index in indices]

    found: dict[int, Result] = {}
    for results in map_batches(batches()):
        indices, length = sent.popleft()
        found.update(zip(indices, results, strict=True))
        if len(found) == length:
            yield [found.pop(index) for index in range(length)]


def batches_by_length(
    lengths: Sequence[int], cells: int, most: float = math.inf
) -> list[list[int]]:
    """Group the indices of `lengths` into batches of similar length, shortest first.

    A batch has at most `most` items, and at most `cells` cells once its items are padded to
    the same length.
    """
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        full = not batches or len(batches[-1]) + 1 > min(most, cells / lengths[index])
        if full or lengths[index] > 1.5 * lengths[batches[-1][0]] + 10:  # too much padding
            batches.append([])
        batches[-1].append(index)
    return batches
