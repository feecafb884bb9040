"""Each shipped model stays accurate at the beam of `incparse parse`.

Short, plain sentences come out right even when the search prunes far too much. So these tests use
the lessons' ambiguous sentences, and long ones in which early choices compete for the beam.
"""

import tomllib

import pytest

import incparse
from incparse.evaluation.parseval import tally, total
from incparse.locations import home
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.brackets import tree_from_string
from incparse.trees.treebank import read_treebank

BEAM = 5
# The least F1 of the best parses, and the least oracle F1 (of each list's most correct parse).
# The floors lie 0.4 to 1.3 points under the models' scores. Each model falls below one of them if
# the beam's margin is cut to 0.3 of its size, or the chart's threshold is raised tenfold.
FLOORS = {
    "default": (95.0, 95.5),
    "large": (95.5, 96.0),
    "paper": (68.0, 75.0),
    "pcfg": (96.6, 97.7),
}


def lesson_trees():
    for file in sorted((home() / "assets" / "lessons").glob("*.toml")):
        sentences = tomllib.loads(file.read_text("utf-8"))["sentence"]
        yield from (tree_from_string(each["tree"]) for each in sentences if "tree" in each)


def long_trees():
    """Short sentences, joined in threes by "and" and "but"."""
    samples = read_treebank(sorted((home() / "tests" / "sentences").glob("short_*.mrg"))).trees
    clauses = [
        tree._replace(children=tree.children[:-1])
        for tree in samples
        if tree.label == "S" and tree.children[-1].word == "."
    ]
    for first, second, third in zip(clauses[::3], clauses[1::3], clauses[2::3], strict=False):
        yield tree_from_string(f"(S {first} (, ,) (CC and) {second} (, ,) (CC but) {third} (. .))")


@pytest.mark.parametrize("model", FLOORS)
def test_a_shipped_model_reaches_its_floor(model):
    gold = [*lesson_trees(), *long_trees()]
    sentences = [sentence_from_tokens(tree.words()) for tree in gold]
    lists = incparse.load(model).k_best(sentences, beam=BEAM, count=BEAM)
    tallies = [
        [tally(tree, parse.tree) for parse in parses]
        for tree, parses in zip(gold, lists, strict=True)
    ]
    best = total(each[0] for each in tallies)
    oracle = total(max(each, key=lambda counts: counts.f1) for each in tallies)
    best_floor, oracle_floor = FLOORS[model]
    assert best.f1 >= best_floor
    assert oracle.f1 >= oracle_floor
