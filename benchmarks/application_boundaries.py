"""F1 of the sentence boundaries inside passages of MASC, in lower case and without marks.

The end of a passage is given, so it does not count. See applications.py.
"""

from itertools import groupby
from pathlib import Path

import numpy as np
from application_commas import places
from application_trials import Trial, f1, score, systems, tune

from incparse.applications.channels.marks import is_spoken
from incparse.applications.lattice import Weights
from incparse.jobs.batching import chunks
from incparse.parser import Parser
from incparse.text.spacing import sentence_from_words
from incparse.trees.tree import Tree
from incparse.trees.treebank import read_treebank

GRID = np.linspace(0.1, 3, 30), np.linspace(0, 10, 41), np.zeros(1)
FIRST = {"default": Weights(0.6, 2.0), "large": Weights(1.6, 2.6)}  # near the best on dev


def transcript(tree: Tree) -> str:
    """Even the stops of abbreviations and numbers go."""
    words = [word.lower().replace(".", "").replace("?", "") for word in tree.words()]
    return sentence_from_words([word for word in words if is_spoken(word)])[0]


def tally(_: str, sentences: list[str], output: str) -> tuple[int, int]:
    wanted = places(".".join(sentences), ".")
    found = places(output.rstrip(".?").replace("?", "."), ".")
    return len(wanted & found), len(wanted) + len(found)


def trial(data: Path, split: str, length: int) -> Trial:
    entries = read_treebank([data / "treebanks" / "masc" / split]).entries
    passages = [
        passage
        for _, document in groupby(entries, lambda entry: entry.file)
        for passage in chunks(filter(None, (transcript(it.tree) for it in document)), bool, length)
    ]
    inputs = [" ".join(passage) for passage in passages]
    name = f"MASC {split}, passages of {length} sentences"
    return Trial(name, inputs, passages, tally, [f1("boundary F1")])


def dev(data: Path) -> Trial:
    """Shorter passages, so that a few dozen candidates cover the choices."""
    return trial(data, "dev", 5)


def run(parser: Parser, data: Path) -> None:
    for name, model in systems(parser, cased=False).items():
        tune("boundaries", name, model, dev(data), GRID, FIRST[parser.card["kind"]])
        score("boundaries", name, model, trial(data, "test", 10))
