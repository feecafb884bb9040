"""A class on one server: 30 clients each submit a different 15-word sentence within 10 seconds.

    python benchmarks/class_load.py [--clients 30] [--within 10] [--model M]

The server is held to two cores (Linux only). Clients speak Streamlit's protocol over its
websocket, as browsers do, so that thirty browsers do not take the server's processor. Each has
the Read page open, and submits at a seeded random moment.
"""

import argparse
import asyncio
import os
import random
import statistics
import sys
import time
from itertools import islice, product

from tests.ui.client import played, process_status, visiting
from tests.ui.serving import served

SLOWEST_TARGET, MEMORY_TARGET = 5, 2000  # seconds; MB
SUBJECTS = ["The tall student from Leeds", "A doctor who knew us", "My oldest and dearest friend"]
MIDDLES = [
    "said that the council would buy {} books for the new school",
    "quietly moved {} boxes into the room behind the shop on Friday",
    "saw the man with {} dogs near the river before the storm",
]


def sentences(count):
    """Each has a number of its own, by which it can be found in another client's messages."""
    pairs = islice(list(product(SUBJECTS, MIDDLES)) * count, count)
    numbers = [str(70_701 + index) for index in range(count)]
    for number, (subject, middle) in zip(numbers, pairs, strict=True):
        yield number, " ".join(f"{subject} {middle.format(number)}".split()[:15]) + "."


async def client(address, query, text, everyone_ready, delay):
    async with visiting(address) as visitor:
        box = await visitor.open(query)
        await everyone_ready.wait()
        await asyncio.sleep(delay)
        began = time.perf_counter()
        elements = await visitor.run(query, (box, text))
        seconds = time.perf_counter() - began
    return seconds, played(elements), b"".join(each.SerializeToString() for each in elements)


async def lecture(address, query, texts, within):
    await client(address, query, "The lecturer goes first.", asyncio.Barrier(1), 0)
    ready, moments = asyncio.Barrier(len(texts)), random.Random(1)
    return await asyncio.gather(
        *(client(address, query, text, ready, moments.uniform(0, within)) for text in texts)
    )


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--clients", type=int, default=30)
    options.add_argument("--within", type=float, default=10)
    options.add_argument("--model", default="default")
    arguments = options.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    numbers, texts = zip(*sentences(arguments.clients), strict=True)
    with served("--host", "127.0.0.1") as (address, server):
        results = asyncio.run(lecture(address, f"model={arguments.model}", texts, arguments.within))
        memory = process_status(server, "VmHWM") / 1024
    waits = [seconds for seconds, _, _ in results]
    answered = sum(number in shown for number, (_, shown, _) in zip(numbers, results, strict=True))
    leaks = sum(
        f"{other} ".encode() in sent or f'"{other}\\'.encode() in sent
        for number, (_, _, sent) in zip(numbers, results, strict=True)
        for other in numbers
        if other != number
    )
    print(f"served {answered} of {len(texts)}; {leaks} saw another's input")
    print(f"wait: median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s")
    print(f"the server's peak memory: {memory:.0f} MB")
    met = max(waits) <= SLOWEST_TARGET and memory < MEMORY_TARGET
    sys.exit(not met or answered < len(texts) or leaks > 0)


if __name__ == "__main__":
    main()
