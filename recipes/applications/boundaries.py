"""F1 of the sentence boundaries inside passages, in lower case and without punctuation.

The end of a passage is given, so it does not count.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from incparse.applications.boundaries import MARGIN, lattices, transcript_model
from incparse.applications.channels.marks import is_spoken
from incparse.applications.lattice import Weights
from incparse.batching import chunks
from incparse.text.tokenized import respaced
from incparse.trees.tree import Tree
from incparse.trees.treebank import Entry
from recipes.applications.commas import offsets
from recipes.applications.systems import System
from recipes.applications.trials import Measurement, Trial, f1, run_trial
from recipes.applications.tuning import Grid, tune_weights
from recipes.data import Data

GRID = Grid(np.linspace(0.1, 3, 30), np.linspace(0, 10, 41), np.zeros(1))
START, SLOW_START = Weights(0.6, 2.0), Weights(1.6, 2.6)  # one round must start near the best


def tune(system: System, data: Data) -> Weights:
    """The passages are shorter than in the test, so that a few dozen candidates are enough."""
    dev, start = _trial("dev", data.dev_treebank(), 5), SLOW_START if system.slow else START
    system = system._replace(model=transcript_model(system.model))
    return tune_weights(system, dev, lattices, GRID, start, MARGIN)


def measure(system: System, data: Data) -> Iterator[Measurement]:
    return run_trial(system, _trial("MASC test", data.treebank("masc/test"), 10))


def _trial(name: str, entries: Sequence[Entry], length: int) -> Trial:
    passages = [
        passage
        for _, document in groupby(entries, lambda entry: entry.file)
        for passage in chunks(filter(None, (_transcript(it.tree) for it in document)), bool, length)
    ]
    inputs = [" ".join(passage) for passage in passages]
    name = f"{name}, passages of {length} sentences"
    return Trial("boundaries", name, inputs, passages, _tally, [f1("boundary F1")])


def _transcript(tree: Tree) -> str:
    """The stops inside abbreviations and numbers are removed too."""
    words = [word.lower().replace(".", "").replace("?", "") for word in tree.words()]
    return respaced([word for word in words if is_spoken(word)]).text


def _tally(_: str, sentences: list[str], output: str) -> tuple[int, int]:
    wanted = offsets(".".join(sentences), ".")
    found = offsets(output.rstrip(".?").replace("?", "."), ".")
    return len(wanted & found), len(wanted) + len(found)
