"""How long a student waits for a sentence while others ask the server for all that it allows.

    python benchmarks/fair_share.py [--greedy 4] [--sentences 8]

All clients come from one address, as a class behind one router does. Linux only.
"""

import argparse
import asyncio
import statistics
import sys
import time
from itertools import count

from tests.ui.client import played, process_status, visiting
from tests.ui.serving import served

SLOWDOWN_TARGET = 3  # of the median wait
CLAUSE = "the dog saw the man with the cat that "
_NUMBERS = count(70_000)  # so that no text is answered from memory


async def long_sentences(client):
    box = await client.open("beam=500")
    while True:
        await client.run("", (box, f"{CLAUSE * 55}{next(_NUMBERS)} ran"))


async def large_files(client):
    box = await client.open(page="measures")
    while True:
        text = "\n".join(f"{CLAUSE * 3}{next(_NUMBERS)} ran." for _ in range(100))
        await client.run("", (box, text), "measures")


async def many_reruns(client):
    async def listen():
        async for _ in client.socket:
            pass

    box = await client.open("beam=500")
    async with asyncio.TaskGroup() as group:
        group.create_task(listen())
        while True:
            await client.ask("", (box, f"{CLAUSE * 55}{next(_NUMBERS)} ran"))
            await asyncio.sleep(0.1)


async def greedy(address, habit):
    async with visiting(address) as client:
        await habit(client)


async def student(address):
    number = str(next(_NUMBERS))
    async with visiting(address) as client:
        box = await client.open()
        began = time.perf_counter()
        text = f"The tall student from Leeds said that the council would buy {number} books today."
        assert number in played(await client.run("", (box, text)))
        return time.perf_counter() - began


async def waits(address, habit, others, sentences):
    tasks = [asyncio.create_task(greedy(address, habit)) for _ in range(others)]
    await asyncio.sleep(2.5 * others)  # until each is at work
    seconds = [await student(address) for _ in range(sentences)]
    for task in tasks:
        assert task.cancel(), f"a greedy client failed: {task.exception()!r}"
    return seconds


async def lecture(address, server, others, sentences):
    await student(address)
    async with visiting(address) as client:
        await client.open(page="measures")  # its libraries are loaded once
    medians = []
    for habit in (None, long_sentences, large_files, many_reruns):
        seconds = await waits(address, habit, others if habit else 0, sentences)
        medians.append(statistics.median(seconds))
        print(
            f"{habit.__name__ if habit else 'alone':15} median {medians[-1]:.2f} s, slowest "
            f"{max(seconds):.2f} s; {process_status(server, 'Threads')} threads, "
            f"{process_status(server, 'VmHWM') / 1024:.0f} MB at most",
            flush=True,
        )
    return medians


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--greedy", type=int, default=4)
    options.add_argument("--sentences", type=int, default=8)
    arguments = options.parse_args()
    with served("--host", "127.0.0.1") as (address, server):
        alone, *shared = asyncio.run(
            lecture(address, server, arguments.greedy, arguments.sentences)
        )
    sys.exit(max(shared) > max(1, SLOWDOWN_TARGET * alone))


if __name__ == "__main__":
    main()
