import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from incparse.grammar.frontiers import Frontiers, Moves
from incparse.grammar.steps import (
    EMPTY,
    ConnectionPath,
    Grammar,
    Step,
    extend,
    steps_from_tree,
    tree_from_steps,
)
from incparse.grammar.universe import universe_from_json, universe_from_trees
from incparse.trees.brackets import tree_from_string
from tests import brute_force
from tests.strategies import grammars, treebanks, trees


def test_the_connection_paths_of_the_papers_example():
    tree = tree_from_string(
        "(S (NP (PRP He)) (VP (VBZ thinks) (SBAR (S (NP (JJR steeper) (NNS prices))))))"
    )
    assert steps_from_tree(tree, Grammar.EAGER)[1:4] == [
        Step(0, ConnectionPath("PRP", True, ("NP", "S"), ("VP",), "VBZ")),
        Step(1, ConnectionPath("VP", False, (), ("SBAR", "S", "NP"), "JJR")),
        Step(4, ConnectionPath("NP", False, (), (), "NNS")),
    ]


def test_only_the_eager_grammar_guesses_a_modifier_in_advance():
    tree = tree_from_string("(VP (VB see) (NP (NP (NNS men)) (PP (IN with) (NP (NNS hats)))))")
    eager, adjunction = (
        str(tree_from_steps(steps_from_tree(tree, grammar)[:2], ["see", "men"]))
        for grammar in (Grammar.EAGER, Grammar.ADJUNCTION)
    )
    assert eager == "(VP (VB see) (NP (NP (NNS men))))"
    assert adjunction == "(VP (VB see) (NP (NNS men)))"


@given(trees(max_leaves=12), grammars)
def test_every_tree_is_rebuilt_from_its_steps(tree, grammar):
    steps = steps_from_tree(tree, grammar)
    assert len(steps) == len(tree.words()) + 1
    assert tree_from_steps(steps, tree.words()) == tree


@given(trees(max_leaves=12))
def test_an_eager_incremental_tree_is_the_whole_tree_cut_off_after_the_word(tree):
    steps, words = steps_from_tree(tree, Grammar.EAGER), tree.words()
    for read in range(1, len(words) + 1):
        kept = iter([True] * read)
        cut = tree.edit_leaves(lambda leaf, kept=kept: leaf if next(kept, False) else None)
        while len(cut.children) == 1:
            cut = cut.children[0]
        assert tree_from_steps(steps[:read], words) == cut


def test_a_tree_deeper_than_python_recurses_has_steps():
    tree = tree_from_string("(S (NN a) " * 1200 + "(NN z)" + ")" * 1200)
    steps = steps_from_tree(tree, Grammar.ADJUNCTION)
    assert str(tree_from_steps(steps, tree.words())) == str(tree)


@given(treebanks(), grammars, st.randoms(use_true_random=False))
def test_forests_hold_exactly_the_steps_that_the_oracle_would_take(treebank, grammar, random):
    """So every tree that search can build has one derivation. The walk is at random."""
    universe = universe_from_trees(treebank, grammar)
    frontiers, steps, tree = Frontiers.empty(universe, 1), [], EMPTY
    tags = np.arange(len(universe.tags))
    for _ in range(7):
        forests = frontiers.forests(np.zeros_like(tags), tags)
        anchor, paths = forests.candidates(np.arange(len(forests.depth)))
        pairs = zip(forests.depth[anchor].tolist(), paths, strict=True)
        found = [Step(depth, universe.paths[path]) for depth, path in pairs]
        expected = [brute_force.forest(universe, steps, tree, tag) for tag in universe.tags]
        assert found == [step for forest in expected for step in forest]
        assert frontiers.legal_tags()[0].tolist() == list(map(bool, expected))

        onward = [step for forest in expected[:-1] for step in forest]
        if not onward:
            break
        step = random.choice(onward)
        moves = Moves(np.array([0]), np.array([step.depth]), universe.shapes_of([step.path]))
        frontiers, steps, tree = frontiers.extend(moves), [*steps, step], extend(tree, step, "a")
        starts = [len(steps) - len(node.leaves()) for node in tree.frontier()[:-1]] or [0]
        assert frontiers.starts[0].tolist() == starts


@given(treebanks(), grammars)
def test_a_universe_counts_each_step_and_survives_json(treebank, grammar):
    universe = universe_from_trees(treebank, grammar)
    assert universe.counts.sum() == sum(len(tree.words()) + 1 for tree in treebank)
    again = universe_from_json(json.loads(json.dumps(universe.as_json())))
    assert (again.grammar, again.labels, again.paths) == (grammar, universe.labels, universe.paths)
    assert again.counts.tolist() == universe.counts.tolist()
