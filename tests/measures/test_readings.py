from types import SimpleNamespace

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from incparse.measures.readings import ReadingGrouper, sources
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Tree

TREES = st.recursive(
    st.sampled_from(["NN", "JJ", "VBD", "VBZ", "VBN"]).map(lambda tag: Tree(tag, (), "w")),
    lambda children: st.builds(
        Tree,
        st.sampled_from(["S", "NP", "NML"]),
        st.lists(children, min_size=1, max_size=2).map(tuple),
    ),
    max_leaves=3,
)


def by_definition(tree):
    if tree.is_tag:
        return [{"VBN": "participle", "VBD": "verb", "VBZ": "verb"}.get(tree.label, "word")]
    parts = [part for child in tree.children for part in by_definition(child)]
    if tree.label == "NML" or (len(parts) == 1 and tree.label != "S"):
        return parts
    return [(tree.label, parts)]


@seed(1)
@settings(max_examples=60, deadline=None)
@given(st.lists(TREES, min_size=2, max_size=8))
def test_keys_are_equal_exactly_when_the_definition_says_so(trees):
    readings = ReadingGrouper()
    for first in trees:
        for second in trees:
            same = readings.key(first) == readings.key(second)
            assert same == (by_definition(first) == by_definition(second))


def beam(*rows):
    return [
        SimpleNamespace(root=tree_from_string(text), probability=probability, parent=parent)
        for text, probability, parent in rows
    ]


def test_a_reading_sums_its_trees_and_knows_where_it_came_from():
    before = beam(("(NP (DT the) (NN horse))", 0.9, 0), ("(NP (DT the) (VB horse))", 0.1, 0))
    after = beam(
        ("(NP (NP (DT the) (NN horse)) (VP (VBN raced)))", 0.4, 0),
        ("(S (NP (DT the) (NN horse)) (VP (VBD raced)))", 0.3, 0),
        ("(S (NP (DT the) (NNP horse)) (VP (VP (VBD raced))))", 0.2, 0),
        ("(S (NP (DT the) (VB horse)) (VP (VBD raced)))", 0.1, 1),
    )
    readings = ReadingGrouper()
    found = readings.group(after)
    assert [reading.places for reading in found] == [(1, 2), (0,), (3,)]
    assert found[0].probability == pytest.approx(0.5)
    assert sources(found, after, readings.group(before)) == [0, 0, 1]


def test_depth_is_no_limit():
    tree = Tree("NN", (), "w")
    for _ in range(5000):
        tree = Tree("S", (Tree("NN", (), "w"), tree))
    readings = ReadingGrouper()
    assert readings.key(tree) != readings.key(tree.children[1])
