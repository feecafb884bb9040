"""The beam search, with a model that scores trees at random."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.grammar.steps import Grammar, steps_from_tree
from incparse.grammar.universe import universe_from_trees
from incparse.models.constraints import Constraint, given_tags
from incparse.search.beam import best_parses
from incparse.search.expectation import FALLBACK_COST
from incparse.search.following import follow, options
from incparse.search.recording import record
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.brackets import tree_from_string
from tests.brute_force import RandomScorer, all_parses
from tests.strategies import grammars, treebanks

TREES = [
    "(S (NP (NN a)) (VP (VB b)))",
    "(S (NP (NN a) (NN a)) (VP (VB b) (NP (NP (NN a)) (VP (VB b) (NP (NN a) (NN a))))))",
    "(S (NP (NP (NN a)) (VP (VB b))) (VP (VP (VB b)) (NP (NN a)) (NP (NN a))))",
    "(S (VP (VB b) (S (NP (NN a)) (VP (VB b)))))",
]
SENTENCE = sentence_from_tokens(["we", "saw", "her", "duck", "fly"])
EVERY = 10**6


@pytest.fixture(scope="module", params=Grammar)
def scorer(request):
    return RandomScorer(universe_from_trees(map(tree_from_string, TREES), request.param))


@pytest.fixture(scope="module")
def exhaustive(scorer):
    parses = all_parses(scorer, SENTENCE.words)
    assert len(parses) > 30
    return dict(parses)


def unbounded(scorer, sentence, constraint=None):
    constraints = {0: constraint} if constraint else {}
    (parses,) = best_parses(scorer, [sentence], math.inf, EVERY, constraints)
    return parses


@settings(max_examples=40)
@given(treebanks(max_trees=3, max_leaves=4), grammars)
def test_an_unbounded_beam_equals_exhaustive_search(treebank, grammar):
    scorer = RandomScorer(universe_from_trees(treebank, grammar))
    words = max((tree.words() for tree in treebank), key=len)
    expected = sorted(all_parses(scorer, words), key=lambda parse: -parse[1])
    found = unbounded(scorer, sentence_from_tokens(words))
    assert len(found) == len(dict(expected)), "some tree has two derivations"
    assert {parse.tree: parse.log_probability for parse in found} == pytest.approx(dict(expected))
    assert found[0].log_probability == pytest.approx(expected[0][1])


@pytest.mark.parametrize("width", [1, 3, 20])
def test_a_bounded_beam_gives_its_trees_their_true_probabilities(scorer, exhaustive, width):
    (timeline,) = record(scorer, [SENTENCE], width)
    for moment in timeline.moments:
        shares = [each.probability for each in moment.beam]
        assert len(shares) <= width
        assert shares == sorted(shares, reverse=True)
        assert sum(shares) == pytest.approx(1)
    (parses,) = best_parses(scorer, [SENTENCE], width, EVERY)
    assert [parse.tree for parse in parses] == [each.root for each in timeline.end.beam]
    for parse in parses:
        assert parse.fallback or parse.log_probability == pytest.approx(exhaustive[parse.tree])


def test_an_unbounded_beam_prunes_nothing_and_its_surprisals_add_up(scorer, exhaustive):
    (timeline,) = record(scorer, [SENTENCE], math.inf)
    assert max(moment.pruned_mass for moment in timeline.moments) == pytest.approx(0, abs=1e-9)
    probability = sum(map(math.exp, exhaustive.values()))
    surprisal = sum(moment.surprisal for moment in timeline.moments)
    assert surprisal == pytest.approx(-math.log2(probability))


def test_the_oracle_gives_back_the_steps_of_every_tree_that_search_builds(scorer):
    (timeline,) = record(scorer, [SENTENCE], math.inf)
    for place, hypothesis in enumerate(timeline.end.beam):
        steps = [each.step for each in timeline.lineage(place=place)]
        assert steps_from_tree(hypothesis.root, timeline.grammar) == steps


def test_following_a_tree_gives_it_the_probability_that_search_does(scorer, exhaustive):
    derivations = [steps_from_tree(tree, scorer.universe.grammar) for tree in exhaustive]
    followed = follow(scorer, [SENTENCE] * len(derivations), derivations)
    assert [each[-1].log_probability for each in followed] == pytest.approx([*exhaustive.values()])


def test_a_trees_options_are_its_children_in_an_unbounded_beam(scorer):
    (timeline,) = record(scorer, [SENTENCE], math.inf)
    children = [each for each in timeline.steps[3].beam if each.parent == 0]
    total = sum(each.probability for each in children)
    found = {
        candidate.step: option.probability * candidate.probability
        for option in options(scorer, SENTENCE, [each.step for each in timeline.lineage(2)])
        for candidate in option.forest.candidates()
    }
    expected = {each.step: each.probability / total for each in children}
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "phrases", [[(0, 2)], [(0, 3)], [(1, 3)], [(2, 4)], [(2, 5)], [(1, 5), (2, 4)]], ids=str
)
def test_a_phrase_constraint_keeps_just_the_trees_with_that_phrase(scorer, exhaustive, phrases):
    expected = {tree for tree in exhaustive if {span[1:] for span in tree.spans()} >= set(phrases)}
    found = unbounded(scorer, SENTENCE, Constraint(phrases=phrases))
    assert {parse.tree for parse in found if not parse.fallback} == expected


def test_a_tag_constraint_keeps_just_the_trees_with_that_tag(scorer, exhaustive):
    found = unbounded(scorer, SENTENCE, Constraint({3: ["VB"]}))
    assert {parse.tree for parse in found} == {t for t in exhaustive if t.tags()[3] == "VB"}


def test_where_no_path_fits_a_marked_fallback_step_keeps_the_tree_connected():
    scorer = RandomScorer(universe_from_trees([tree_from_string(TREES[0])], Grammar.EAGER))
    sentence = sentence_from_tokens(["dogs", "chase", "cats"])
    (timeline,) = record(scorer, [sentence], 5, {0: given_tags(["NN", "VB", "NN"])})
    assert [moment.fallback for moment in timeline.moments] == [False, False, True, False]
    assert str(timeline.best.root) == "(S (NP (NN dogs)) (VP (VB chase) (NN cats)))"
    before, after = (moment.beam[0].log_probability for moment in timeline.steps[1:])
    assert before - after == pytest.approx(FALLBACK_COST)
    assert timeline.steps[2].surprisal is None


@settings(max_examples=60)
@given(treebanks(), grammars, st.sets(st.integers(1, 6), min_size=1, max_size=3), st.integers(1, 4))
def test_any_sentence_gets_a_tree_and_the_same_in_a_batch(treebank, grammar, lengths, width):
    scorer = RandomScorer(universe_from_trees(treebank, grammar))
    sentences = [sentence_from_tokens("abcdef"[-length:]) for length in lengths]
    together = best_parses(scorer, sentences, width)
    for sentence, (parse,) in zip(sentences, together, strict=True):
        ((alone,),) = best_parses(scorer, [sentence], width)
        assert parse.tree.words() == sentence.words
        assert parse.tree == alone.tree
        assert parse.log_probability == pytest.approx(alone.log_probability)
