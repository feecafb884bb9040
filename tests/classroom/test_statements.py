import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.classroom import findings
from incparse.classroom.lessons import read_lessons
from incparse.figures.captions import contrast_of_trees
from incparse.measures.trail import trail_of
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Tree
from tests.classroom.statements import View, check_example, reading_of

EXAMPLES = [each for lesson in read_lessons()[0].values() for each in lesson.examples.values()]
SEEDED = random.Random(1)
SAMPLE = [(example, SEEDED.randint(1, 20)) for example in SEEDED.sample(EXAMPLES, 4)]


@pytest.mark.parametrize(("example", "beam"), SAMPLE)
def test_what_a_lesson_says_is_true_of_the_trees(shipped, example, beam):
    timeline, wide = (shipped.read(example.sentence.text, beam=each) for each in (beam, 50))
    widest = trail_of(example.intended, wide, shipped.scorer)
    assert check_example(shipped, example, timeline, wide, widest) > len(timeline.words)


@st.composite
def trees_over(draw, words):
    if len(words) == 1:
        node = Tree(draw(st.sampled_from(["NN", "DT", "IN", "CC", "VBD", "VBN"])), (), words[0])
        if draw(st.booleans()):
            return node
        children = (node,)
    else:
        cuts = sorted(draw(st.sets(st.integers(1, len(words) - 1), min_size=1)))
        spans = pairwise([0, *cuts, len(words)])
        children = tuple(draw(trees_over(words[start:end])) for start, end in spans)
    phrases = st.sampled_from(["S", "NP", "VP", "PP", "SBAR", "NML", "WHNP"])
    for label in draw(st.lists(phrases, min_size=1, max_size=2)):
        children = (Tree(label, children),)
    return children[0]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.data(), st.lists(st.sampled_from(["the", "man", "saw", ","]), min_size=1, max_size=5))
def test_any_two_readings_get_two_different_true_statements(data, words):
    first, second = data.draw(trees_over(words)), data.draw(trees_over(words))
    contrast = contrast_of_trees(first, second)
    assert (contrast is None) == (reading_of(first) == reading_of(second))
    if contrast:
        assert contrast.first != contrast.second
        assert View(first).is_true(contrast.first), contrast.first
        assert View(second).is_true(contrast.second), contrast.second


def test_the_check_refuses_false_and_ambiguous_statements():
    view = View(tree_from_string("(S (NP (DT the) (NN man)) (VP (VBD hunted) (NP (DT the))))"))
    assert view.is_true("the second “the” starts the object of “hunted”")
    assert not view.is_true("the second “the” starts the subject of the main clause")
    assert not view.is_true("“hunted” is a past participle")
    with pytest.raises(AssertionError, match="can be misread"):
        view.is_true("“the” starts the subject of the main clause")


def test_the_principles_are_the_same_under_both_grammars(paper, shipped):
    def picks(parser, example):
        timeline = parser.read(example.sentence.text, beam=1)
        trail = trail_of(example.intended, timeline, parser.scorer)
        lines = findings.compare_principles(parser.scorer, example, trail)
        return [line for line in lines if line.startswith(("Minimal", "Late"))]

    for example in read_lessons()[0]["2-pp-attachment"].examples.values():
        assert picks(paper, example) == picks(shipped, example) != []
