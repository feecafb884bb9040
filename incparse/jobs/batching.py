"""Cut work into batches."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SHARES = 4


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
