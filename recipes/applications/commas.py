"""F1 of the commas that are restored to treebank sentences, written as typed text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from incparse.applications.commas import lattices
from incparse.applications.lattice import Weights
from incparse.text.tokenized import respaced
from incparse.trees.treebank import Entry
from recipes.applications.systems import System
from recipes.applications.trials import Measurement, Trial, f1, run_trial
from recipes.applications.tuning import Grid, tune_weights
from recipes.data import Data

GRID = Grid(np.linspace(0.1, 4, 40), np.linspace(-1, 5, 41), np.zeros(1))
START, SLOW_START = Weights(1.2, 1.2), Weights(2.0, 1.7)  # one round must start near the best


def tune(system: System, data: Data) -> Weights:
    start = SLOW_START if system.slow else START
    return tune_weights(system, _trial("dev", data.dev_treebank()), lattices, GRID, start)


def measure(system: System, data: Data) -> Iterator[Measurement]:
    """Published figures are for the Wall Street Journal, so a quarter of its sample is added."""
    yield from run_trial(system, _trial("MASC test", data.treebank("masc/test")))
    yield from run_trial(system, _trial("WSJ sample test", data.treebank("wsj_sample/test")[::4]))


def offsets(text: str, mark: str) -> set[int]:
    """Where the mark occurs, counted in the other characters, without spaces."""
    return set(accumulate(map(len, "".join(text.split()).split(mark)[:-1])))


def _trial(name: str, entries: Sequence[Entry]) -> Trial:
    sentences = [entry.tree.words() for entry in entries]
    originals = [respaced(words).text for words in sentences]
    inputs = [respaced([it for it in words if it != ","]).text for words in sentences]
    return Trial("commas", name, inputs, originals, _tally, [f1("comma F1")])


def _tally(given: str, original: str, output: str) -> tuple[int, int]:
    inside_numbers = offsets(given, ",")
    wanted, found = offsets(original, ",") - inside_numbers, offsets(output, ",") - inside_numbers
    return len(wanted & found), len(wanted) + len(found)
