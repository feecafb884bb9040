"""F1 of the deleted words, compared as bags, on Disfl-QA and on MASC's speech."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from incparse.applications.disfluency import lattices
from incparse.applications.lattice import Weights
from recipes.applications.systems import System
from recipes.applications.trials import Measurement, Trial, f1, ratio, run_trial
from recipes.applications.tuning import Grid, tune_weights
from recipes.data import Data
from recipes.disfluent_data import Pair, edited_pair, masc, questions

GRID = Grid(np.linspace(0.05, 1, 20), np.linspace(-4, 6, 21), np.linspace(0, 1.2, 7))
SPEECH_WEIGHT = 20  # there is little real speech, so each sentence of it counts this many times


def tune(system: System, data: Data) -> Weights:
    """Fluent writing is included, so that deleting its words has a cost."""
    speech = [pair._replace(weight=SPEECH_WEIGHT) for pair in _from_masc(data, "dev", spoken=True)]
    pairs = questions(data, "dev") + speech + _from_masc(data, "dev", spoken=False)[::2]
    return tune_weights(system, _trial("dev", pairs, stride=2), lattices, GRID)


def measure(system: System, data: Data) -> Iterator[Measurement]:
    speech = _from_masc(data, "test", spoken=True)
    writing = [Pair(it.disfluent, it.disfluent) for it in _from_masc(data, "test", spoken=False)]
    left_whole = ratio("sentences left whole, %", "higher", column=2)
    for test in (
        _trial("Disfl-QA test", questions(data, "test"), stride=4),
        _trial("MASC test, EDITED words in speech", speech, stride=1),
        _trial("MASC test, writing", writing, stride=4)._replace(metrics=[left_whole]),
    ):
        yield from run_trial(system, test)


def _trial(name: str, pairs: list[Pair], stride: int) -> Trial:
    inputs = [pair.disfluent for pair in pairs]
    return Trial("disfluency", name, inputs, pairs, _tally, [f1("word F1")], stride)


def _from_masc(data: Data, split: str, spoken: bool) -> list[Pair]:
    return [edited_pair(tree) for tree in masc(data, split, spoken)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", text.lower())


def _tally(_: str, pair: Pair, output: str) -> tuple[int, int, bool, int]:
    """The two counts for F1, then whether the output has exactly the fluent words, then 1."""
    said = Counter(_words(pair.disfluent))
    wanted, found = said - Counter(_words(pair.fluent)), said - Counter(_words(output))
    unscored = (found - wanted) & Counter(_words(pair.unscored))
    right = (wanted & found).total()
    counted = wanted.total() + found.total() - unscored.total()
    return pair.weight * right, pair.weight * counted, _words(output) == _words(pair.fluent), 1
