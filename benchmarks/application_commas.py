"""F1 of the commas restored to treebank sentences, as typed text. See applications.py."""

from itertools import accumulate
from pathlib import Path

import numpy as np
from application_trials import Trial, f1, score, systems, tune

from incparse.applications.lattice import Weights
from incparse.parser import Parser
from incparse.text.spacing import sentence_from_words
from incparse.trees.treebank import read_treebank

GRID = np.linspace(0.1, 4, 40), np.linspace(-1, 5, 41), np.zeros(1)
FIRST = {"default": Weights(1.2, 1.2), "large": Weights(2.0, 1.7)}  # near the best on dev
CORPORA = {"MASC": "masc", "WSJ sample": "wsj_sample"}


def places(text: str, mark: str) -> set[int]:
    """Of each mark, counted in the other characters but spaces."""
    return set(accumulate(map(len, "".join(text.split()).split(mark)[:-1])))


def tally(given: str, original: str, output: str) -> tuple[int, int]:
    kept = places(given, ",")  # inside numbers
    wanted, found = places(original, ",") - kept, places(output, ",") - kept
    return len(wanted & found), len(wanted) + len(found)


def trial(data: Path, name: str, split: str, every: int = 1) -> Trial:
    trees = read_treebank([data / "treebanks" / CORPORA[name] / split]).trees[::every]
    originals = [sentence_from_words(tree.words())[0] for tree in trees]
    stripped = ([word for word in tree.words() if word != ","] for tree in trees)
    inputs = [sentence_from_words(words)[0] for words in stripped]
    return Trial(f"{name} {split}", inputs, originals, tally, [f1("comma F1")])


def tests(data: Path) -> list[Trial]:
    """The published figure is for the Wall Street Journal, so every fourth sentence of that too."""
    return [trial(data, "MASC", "test"), trial(data, "WSJ sample", "test", 4)]


def run(parser: Parser, data: Path) -> None:
    for name, model in systems(parser).items():
        tune("commas", name, model, trial(data, "MASC", "dev"), GRID, FIRST[parser.card["kind"]])
        for test in tests(data):
            score("commas", name, model, test)
