from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.evaluation.mistakes import Kind, mistakes
from incparse.evaluation.parseval import tally, total
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Tree


@st.composite
def tree_over(draw, leaves):
    nodes = list(leaves)
    while len(nodes) > 1 or draw(st.integers(0, 3)) == 3:
        start = draw(st.integers(0, len(nodes) - 1))
        end = min(len(nodes), start + draw(st.sampled_from([2, 3, 2, 1])))
        start = max(0, min(start, len(nodes) - 2)) if end == len(nodes) else start
        label = draw(st.sampled_from(["NP", "VP", "PRT", "ADVP"]))
        nodes[start:end] = [Tree(label, tuple(nodes[start:end]))]
    return nodes[0]


@st.composite
def tree_pairs(draw):
    """Two trees over the same tagged words."""
    tags = draw(st.lists(st.sampled_from(["NN", "VB", "CC", ","]), min_size=1, max_size=8))
    leaves = [Tree(tag, (), f"w{place}") for place, tag in enumerate(tags)]
    return draw(tree_over(leaves)), draw(tree_over(leaves))


def word_sets(tree):
    """Brackets from their definition: a label and the set of words, not punctuation, under it."""
    return Counter(
        (node.label.replace("PRT", "ADVP"), words)
        for node in tree.nodes()
        if node.children
        and (words := frozenset(tag.word for tag in node.leaves() if tag.label != ","))
    )


@settings(max_examples=200, derandomize=True, deadline=None)
@given(tree_pairs())
def test_the_counts_are_those_of_the_definition(pair):
    gold, parse = map(word_sets, pair)
    crossing = sum(
        any(words & right and words - right and right - words for _, right in gold)
        for _, words in parse.elements()
    )
    counts = tally(*pair)
    assert (counts.gold, counts.proposed) == (gold.total(), parse.total())
    assert (counts.matched, counts.crossing) == ((gold & parse).total(), crossing)
    assert counts.exact == (gold == parse)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(tree_pairs())
def test_every_wrong_bracket_belongs_to_exactly_one_mistake(pair):
    counts, found = tally(*pair), mistakes(*pair)
    missing = [place for mistake in found for place in mistake.missing]
    extra = [place for mistake in found for place in mistake.extra]
    assert len(set(missing)) == len(missing) == counts.gold - counts.matched
    assert len(set(extra)) == len(extra) == counts.proposed - counts.matched


def test_punctuation_is_removed_by_its_gold_tag():
    gold = tree_from_string("(S (NP (NN rain)) (VP (VBD fell)) (. !))")
    parse = tree_from_string("(S (NP (NN rain)) (VP (VBN fell) (NP (NN !))))")
    scores = tally(gold, parse).scores()
    assert (scores["f1"], scores["exact_match"], scores["tagging"]) == (100, 100, 50)


def test_a_failed_sentence_costs_recall():
    gold = tree_from_string("(S (NP (NN rain)) (VP (VBD fell)))")
    scores = total([tally(gold, gold), tally(gold, None)]).scores()
    assert (scores["precision"], scores["recall"], scores["parsed"]) == (100, 50, 50)


@pytest.mark.parametrize(
    ("kind", "brackets", "one", "other"),
    [
        (
            Kind.PP,
            1,
            "(VP (VB see) (NP (NN men)) (PP (IN with) (NP (NN hats))))",
            "(VP (VB see) (NP (NP (NN men)) (PP (IN with) (NP (NN hats)))))",
        ),
        (
            Kind.PP,
            4,
            "(VP (VB try) (S (VP (TO to) (VB go))) (PP (IN at) (NP (NN noon))))",
            "(VP (VB try) (S (VP (TO to) (VB go) (PP (IN at) (NP (NN noon))))))",
        ),
        (
            Kind.CLAUSE,
            1,
            "(VP (VB tell) (NP (NN men)) (SBAR (IN that) (S (VB sing))))",
            "(VP (VB tell) (NP (NP (NN men)) (SBAR (IN that) (S (VB sing)))))",
        ),
        (
            Kind.MODIFIER,
            2,
            "(S (NP (PRP we)) (ADVP (RB often)) (VP (VB eat) (NP (NN fish))))",
            "(S (NP (PRP we)) (VP (ADVP (RB often)) (VB eat) (NP (NN fish))))",
        ),
        (
            Kind.NP,
            2,
            "(VP (VB go) (PP (IN to) (NP (NN work))) (NP (NN today)))",
            "(VP (VB go) (PP (IN to) (NP (NN work)) (NP (NN today))))",
        ),
        (
            Kind.COORDINATION,
            2,
            "(NP (NP (NN cup)) (PP (IN of) (NP (NN tea))) (CC and) (NP (NN cake)))",
            "(NP (NP (NN cup)) (PP (IN of) (NP (NN tea)) (CC and) (NP (NN cake))))",
        ),
        (
            Kind.NP_INTERNAL,
            1,
            "(NP (NML (JJ high) (NN school)) (NN band))",
            "(NP (JJ high) (NN school) (NN band))",
        ),
        (Kind.LABEL, 2, "(ADJP (RB so) (JJ fast))", "(ADVP (RB so) (JJ fast))"),
        (Kind.UNARY, 1, "(S (VP (VB go) (RB on)))", "(VP (VB go) (RB on))"),
        (Kind.SINGLE_WORD, 1, "(VP (VB go) (ADVP (RB on)))", "(VP (VB go) (RB on))"),
    ],
)
def test_one_slip_is_one_mistake_whichever_tree_is_gold(kind, brackets, one, other):
    one, other = tree_from_string(one), tree_from_string(other)
    for found in (mistakes(one, other), mistakes(other, one)):
        assert [(mistake.kind, mistake.brackets) for mistake in found] == [(kind, brackets)]


def test_trees_too_deep_for_recursion_are_scored():
    right = tree_from_string("(VP (VB go) " * 999 + "(VB go)" + ")" * 999)
    left = tree_from_string("(VP " * 999 + "(VB go)" + " (VB go))" * 999)
    assert tally(right, left).matched == 1
    assert sum(mistake.brackets for mistake in mistakes(right, left)) == 2 * 998
