import random

import pytest

from incparse.classroom import findings
from incparse.classroom.lessons import read_lessons
from incparse.measures.trail import trail_of
from incparse.trees.brackets import tree_from_string
from tests.classroom.statements import View, check_example

EXAMPLES = [each for lesson in read_lessons()[0].values() for each in lesson.examples.values()]
SEEDED = random.Random(1)
SAMPLE = [(example, SEEDED.randint(1, 20)) for example in SEEDED.sample(EXAMPLES, 4)]


@pytest.mark.parametrize(("example", "beam"), SAMPLE)
def test_what_a_lesson_says_is_true_of_the_trees(shipped, example, beam):
    timeline, wide = (shipped.read(example.sentence.text, beam=each) for each in (beam, 50))
    widest = trail_of(example.intended, wide, shipped.scorer)
    assert check_example(shipped, example, timeline, wide, widest) > len(timeline.words)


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
