"""How long a student waits for a sentence while others ask the server for all that it allows.

    python benchmarks/fair_share.py [--greedy 4] [--sentences 8] [--habits NAME ...]

All clients come from one address, as a class behind one router does. Linux only.
"""

import argparse
import asyncio
import statistics
import sys
import time
from itertools import count

from tests.ui.client import alerts, played, process_status, visiting
from tests.ui.serving import served

LONGEST_WAIT = 1  # second, for the median
CLAUSE = "the dog saw the man with the cat that "
TREE = b"(S (NP (DT The) (NN dog)) (VP (VBD saw) (NP (DT the) (JJ old) (NN man))) (. .))\n"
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


async def uploaded_trees(client):
    """A treebank of nearly 10 MB, on the Errors page, which reads it all and then refuses it."""
    elements = await client.choose("errors", "Gold trees", "Your treebank")
    while True:
        await client.upload(elements, "trees.mrg", TREE * (9_900_000 // len(TREE)))
        answer = await client.click(await client.run(page="errors"), "Evaluate", "errors")
        assert "This server takes" in alerts(answer), alerts(answer)


async def uploaded_stimuli(client):
    """A table of nearly 2 MB, on the Measures page."""
    elements = await client.run(page="measures")
    while True:
        rows = (f"{number // 9},{number % 9},dogs\n" for number in range(140_000))
        await client.upload(elements, "words.csv", "item,position,word\n" + "".join(rows))
        assert alerts(await client.run(page="measures"))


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


HABITS = {
    habit.__name__: habit
    for habit in (long_sentences, large_files, many_reruns, uploaded_stimuli, uploaded_trees)
}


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
    seconds = []
    for _ in range(sentences):
        seconds.append(await student(address))
        await asyncio.sleep(0.5)
    for task in tasks:
        assert task.cancel(), f"a greedy client failed: {task.exception()!r}"
    return seconds


async def lecture(address, server, others, sentences, habits):
    await student(address)
    async with visiting(address) as client:
        for page in ("measures", "errors"):  # their libraries are loaded once
            await client.run(page=page)
    medians = []
    for habit in (None, *map(HABITS.get, habits)):
        seconds = await waits(address, habit, others if habit else 0, sentences)
        medians.append(statistics.median(seconds))
        print(
            f"{habit.__name__ if habit else 'alone':17} median {medians[-1]:.2f} s, slowest "
            f"{max(seconds):.2f} s, {sum(wait > LONGEST_WAIT for wait in seconds)} of "
            f"{len(seconds)} over {LONGEST_WAIT} s; {process_status(server, 'Threads')} threads, "
            f"{process_status(server, 'VmHWM') / 1024:.0f} MB at most",
            flush=True,
        )
    return medians


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--greedy", type=int, default=4)
    options.add_argument("--sentences", type=int, default=8)
    options.add_argument("--habits", nargs="+", choices=HABITS, default=list(HABITS))
    arguments = options.parse_args()
    with served("--host", "127.0.0.1") as (address, server):
        medians = asyncio.run(
            lecture(address, server, arguments.greedy, arguments.sentences, arguments.habits)
        )
    sys.exit(max(medians) > LONGEST_WAIT)


if __name__ == "__main__":
    main()
