"""F1 of the deleted words, taken as a bag, on Disfl-QA and MASC's speech. See applications.py."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
from application_trials import Trial, f1, ratio, score, systems, tune
from disfluent_data import Pair, edited_pair, masc, questions

from incparse.applications.lattice import Weights
from incparse.parser import Parser

GRID = np.linspace(0.05, 1, 20), np.linspace(-4, 6, 21), np.linspace(0, 1.2, 7)


def words(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", text.lower())


def tally(_: str, pair: Pair, output: str) -> tuple[int, int, bool, int]:
    said = Counter(words(pair.disfluent))
    wanted, found = said - Counter(words(pair.fluent)), said - Counter(words(output))
    excused = (found - wanted) & Counter(words(pair.unscored))
    right = (wanted & found).total()
    counted = wanted.total() + found.total() - excused.total()
    return pair.weight * right, pair.weight * counted, words(output) == words(pair.fluent), 1


def trial(name: str, pairs: list[Pair], stride: int) -> Trial:
    inputs = [pair.disfluent for pair in pairs]
    return Trial(name, inputs, pairs, tally, [f1("word F1")], stride)


def from_masc(data: Path, split: str, spoken: bool) -> list[Pair]:
    return [edited_pair(tree) for tree in masc(data, split, spoken)]


def dev(data: Path) -> Trial:
    """Real speech is scarce, so it counts for more. Deleting from fluent writing has a cost."""
    spoken = [pair._replace(weight=20) for pair in from_masc(data, "dev", True)]
    pairs = questions(data, "dev") + spoken + from_masc(data, "dev", False)[::2]
    return trial("Disfl-QA and MASC dev", pairs, 2)


def run(parser: Parser, data: Path) -> None:
    fluent = [Pair(pair.disfluent, pair.disfluent) for pair in from_masc(data, "test", False)]
    tests = [
        trial("Disfl-QA test", questions(data, "test"), 4),
        trial("MASC test, EDITED words in speech", from_masc(data, "test", True), 1),
        trial("MASC test, writing", fluent, 4)._replace(
            metrics=[ratio("sentences left whole, %", "higher", column=2)]
        ),
    ]
    for name, model in systems(parser).items():
        tune("disfluency", name, model, dev(data), GRID, Weights())
        for test in tests:
            score("disfluency", name, model, test)
