"""A long day: 2,000 different sentences through one server, whose memory must stay flat.

    python benchmarks/long_day.py [--sentences 2000] [--model M]

Each visitor types 8 sentences on the Read page, and leaves. The sentences are the project's
samples with some words replaced, each by one that the server has never seen. Linux only.
"""

import argparse
import asyncio
import random
import statistics
import string
import sys

from incparse.evaluation.cases import sample_run
from incparse.text.tokenized import respaced
from tests.ui.client import played, process_status, visiting
from tests.ui.serving import served

A_VISIT = 8  # sentences
NEW_WORDS = 2  # in each sentence
GROWTH_TARGET = 0.03  # from the second quarter of the day, when the caches are full, to the last


def sentences(count):
    """Each with one of its new words."""
    chance, cases = random.Random(1), sample_run().cases
    for _ in range(count):
        words = list(chance.choice(cases).words)
        for place in chance.sample(range(len(words) - 1), NEW_WORDS):
            words[place] = new = "".join(chance.choices(string.ascii_lowercase, k=8))
        yield respaced(words).text, new


async def day(address, server, query, texts):
    """The server's memory after each visit, in MB, and how many sentences it answered."""
    memory, answered = [], 0
    for first in range(0, len(texts), A_VISIT):
        async with visiting(address) as client:
            box = await client.open(query)
            for text, new in texts[first : first + A_VISIT]:
                answered += new in played(await client.run(query, (box, text)))
        memory.append(process_status(server, "VmRSS") / 1024)
        if len(memory) % 25 == 0:
            print(f"after {first + A_VISIT:,} sentences: {memory[-1]:.0f} MB", flush=True)
    return memory, answered


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--sentences", type=int, default=2000)
    options.add_argument("--model", default="default")
    arguments = options.parse_args()
    texts = list(sentences(arguments.sentences))
    with served("--host", "127.0.0.1") as (address, server):
        memory, answered = asyncio.run(day(address, server, f"model={arguments.model}", texts))
    quarter = len(memory) // 4
    early, late = map(statistics.fmean, (memory[quarter : 2 * quarter], memory[-quarter:]))
    print(f"answered {answered:,} of {len({text for text, _ in texts}):,} different sentences")
    print(f"memory: {early:.0f} MB in the second quarter, {late:.0f} MB in the last")
    sys.exit(answered < len(texts) or late > early * (1 + GROWTH_TARGET))


if __name__ == "__main__":
    main()
