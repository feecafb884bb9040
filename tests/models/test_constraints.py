"""A constraint is obeyed or refused, never ignored."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import incparse
from incparse import Constraint, InputError
from incparse.models.constraints import given_tags
from incparse.text.tokenized import sentence_from_text

TEXT = "The old man the boats."
SENTENCE = sentence_from_text(TEXT)
MODELS = ["default", "paper", "pcfg", "pcfg+rerank"]
load = cache(incparse.load)


def best_tree(model, constraint, beam=5):
    return load(model).k_best([SENTENCE], beam, constraints={0: constraint})[0][0].tree


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "tags", [{2: "VBZ"}, {2: ["VBZ"]}, {np.int64(2): {"VBZ"}}, [None, None, "VBZ"]]
)
def test_each_natural_way_to_give_a_tag_works(model, tags):
    assert best_tree(model, Constraint()).tags()[2] != "VBZ"
    assert best_tree(model, Constraint(tags=tags)).tags()[2] == "VBZ"


@pytest.mark.parametrize("phrases", [(2, 4), [(2, 4)], [[2, 4]], iter([(2, 4)])])
def test_each_natural_way_to_give_a_phrase_works(phrases):
    tree = load("default").read(TEXT, 10, constraint=Constraint(phrases=phrases)).tree
    assert ["man", "the"] in [subtree.leaves() for subtree in tree.subtrees()]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"tags": "VBP"}, "by position"),
        ({"tags": {"man": "VBP"}}, "whole number"),
        ({"tags": {-1: "VBP"}}, "whole number"),
        ({"tags": {2: []}}, "needs a tag"),
        ({"tags": {2: None}}, "needs a tag"),
        ({"phrases": [(2, 2)]}, "start < end"),
        ({"phrases": [(-3, -1)]}, "start < end"),
        ({"phrases": [("NP", 0, 2)]}, "a pair"),
        ({"phrases": "the boats"}, "a pair"),
        ({"phrases": [(0, 3), (2, 5)]}, "cross"),
    ],
)
def test_a_malformed_constraint_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Constraint(**arguments)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("constraint", "cause"),
    [
        (Constraint(tags={6: "NN"}), "has 6 tokens"),
        (Constraint(tags={2: ["VBP", "vbd"]}), "no tag 'vbd'"),
        (Constraint(tags={2: "VP"}), "no tag 'VP'"),
        (Constraint(phrases=[(3, 7)]), "past the end|cannot be given phrases"),
        ({2: "VBP"}, "incparse.Constraint"),
    ],
)
def test_a_constraint_that_cannot_take_effect_is_refused(model, constraint, cause):
    with pytest.raises(InputError, match=cause):
        best_tree(model, constraint)
    if load(model).incremental:
        with pytest.raises(InputError, match=cause):
            load(model).read(TEXT, constraint=constraint)


@pytest.mark.parametrize("model", MODELS)
def test_a_gold_tag_that_the_model_lacks_does_not_stop_an_evaluation(model):
    tags = best_tree(model, given_tags(["DT", "JJ", "VERB", "DT", "NN", "."])).tags()
    assert tags[4] == "NN"


@settings(max_examples=30)
@given(
    st.dictionaries(st.integers(0, 6), st.sampled_from(["NN", "VBP", "POS", "."]), max_size=3),
    st.lists(st.tuples(st.integers(0, 5), st.integers(2, 4)), max_size=2),
)
def test_a_parse_that_is_returned_obeys_its_constraint(tags, starts_and_lengths):
    try:
        constraint = Constraint(tags, [(start, start + n) for start, n in starts_and_lengths])
        tree = load("paper").read("a b c d e f", 1, constraint=constraint).tree
    except InputError:
        return
    assert all(tree.pos()[position][1] == tag for position, tag in tags.items())
    constituents = ["".join(subtree.leaves()) for subtree in tree.subtrees()]
    assert all("abcdef"[start : start + n] in constituents for start, n in starts_and_lengths)
