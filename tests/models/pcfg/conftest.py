import pytest

import incparse
from incparse.models.pcfg.counting import counts_of, pooled, symbols_of
from incparse.models.pcfg.parser import Pcfg
from incparse.trees.brackets import tree_from_string

# Few labels, so that every tree can be listed; but ambiguous tags, attachments and a unary cycle.
TOY = [
    "(S (NP (NN dogs)) (VP (VB fish)))",
    "(S (NP (NN fish)) (VP (VB like) (NP (NN dogs))))",
    "(S (NP (NN dogs) (NN fish)) (VP (VB fish) (PP (IN like) (NP (NN cats)))))",
    "(S (VP (VB fish) (NP (NP (NN cats)) (PP (IN with) (NP (NN dogs))))))",
    "(S (NP (NN cats)) (VP (VB like) (NP (NN fish)) (PP (IN with) (NP (NN fish)))))",
    "(S (PP (IN like) (NP (NN dogs))) (NP (NN cats)) (VP (VB fish) (S (VP (VB like)))))",
    "(NP (NP (NN fish)))",
]


@pytest.fixture(scope="session")
def toy_trees():
    return [tree_from_string(text) for text in TOY]


@pytest.fixture(scope="session")
def toy(toy_trees):
    symbols = symbols_of(toy_trees, head_words=3)
    return Pcfg(symbols, *pooled([counts_of(toy_trees, symbols)]))


@pytest.fixture(scope="session")
def pcfg():
    return incparse.load("pcfg")
