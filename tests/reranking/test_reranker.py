"""Features, their fitting, and their explanation."""

from collections import Counter

import numpy as np
import pytest
from scipy.optimize import approx_fprime

import incparse
from incparse.models.parses import Parse
from incparse.reranking.features import Surface, features_at
from incparse.reranking.local_trees import differing_local_trees
from incparse.reranking.reasons import WORDINGS, points_by_family, reasons_between
from incparse.reranking.reranker import FIRST_STAGE, Reranker
from incparse.text.tokenized import sentence_from_text
from incparse.training.reranker_weights import example_from, fitted_weights, gathered, loss
from incparse.trees.brackets import tree_from_string

SENTENCE = "She said “the old men and women” had seen a dog (a big one) with the telescope."


def attachments(noun, preposition):
    """The phrase under the verb, which the first stage prefers; and under the noun."""
    phrase = f"(PP (IN {preposition}) (NP (NN {noun})))"
    high = f"(S (NP (PRP we)) (VP (VBD ate) (NP (NN soup)) {phrase}))"
    low = f"(S (NP (PRP we)) (VP (VBD ate) (NP (NP (NN soup)) {phrase})))"
    return [Parse(tree_from_string(high), -10, False), Parse(tree_from_string(low), -11, False)]


@pytest.fixture(scope="module")
def examples():
    """Phrases with "of" belong to the noun, and those with "at" to the verb."""
    lists = [
        (attachments(noun, preposition), right)
        for noun in "abcdef"
        for right, preposition in enumerate(["at", "of"])
    ]
    return gathered(example_from(parses, parses[right].tree, None) for parses, right in lists)


def test_a_reranker_learns_what_the_first_stage_gets_wrong(examples):
    reranker = Reranker(fitted_weights(examples, variance=1))
    for right, preposition in enumerate(["at", "of"]):
        parses = attachments("unseen", preposition)
        ranked = reranker.rerank(parses)
        assert ranked[0].tree == parses[right].tree
        assert sum(np.exp(parse.log_probability) for parse in ranked) == pytest.approx(1)


def test_the_loss_is_that_of_the_reranker_and_its_gradient_is_right(examples):
    weights = np.random.default_rng(1).normal(0, 0.1, len(examples.names))
    reranker = Reranker(dict(zip(examples.names, weights, strict=True)))
    likelihood = sum(
        reranker.log_probabilities(attachments(noun, preposition))[right]
        for noun in "abcdef"
        for right, preposition in enumerate(["at", "of"])
    )
    value, gradient = loss(examples, weights, 2)
    assert value == pytest.approx(weights @ weights / 4 - likelihood, abs=1e-3)
    slopes = approx_fprime(weights, lambda at: loss(examples, at, 2)[0], 1e-3)
    assert gradient == pytest.approx(slopes, abs=0.03)


def test_with_nothing_to_learn_from_the_order_is_kept():
    parses = attachments("noon", "at")
    assert example_from(parses[:1], parses[1].tree, None) is None
    assert fitted_weights(gathered([None]), 1) == {FIRST_STAGE: 1}


def all_features(tree):
    """Against a tree that has no local tree in common with it, every local tree differs."""
    local_trees, counts = differing_local_trees([tree, tree_from_string("(XX none)")])
    own = [local for local, count in zip(local_trees, counts[0], strict=True) for _ in range(count)]
    return Counter(name for local in own for name in features_at(local, Surface(tree)))


def test_the_structures_are_counted():
    features = all_features(
        tree_from_string(
            "(S (NP (NP (DT a) (NN cat)) (CC and) (NP (DT a) (NN dog))) (VP (VBD sat) "
            "(PP (IN on) (NP (NNS mats)))) (. .))"
        )
    )
    assert features["rule\tNP\tDT NN"] == 2
    assert features["parallel\tNP\tchildren"] == features["unlike\tNP\thead word"] == 1
    assert features["heads\tS\tNP\tsat\tcat"] == features["meanings\tVP\tPP\tsat\tmats"] == 1
    assert features["heavy inside\tNP\t5 to 8"] == features["heavy at end\tVP\t3 or 4"] == 1
    assert features["right branch"] == 5  # NP, PP, VP, S and the node above it


def test_shared_subtrees_are_scored_like_separate_ones(reranking):
    (parses,) = reranking.first_stage([sentence_from_text(SENTENCE)])
    copies = [parse._replace(tree=tree_from_string(str(parse.tree))) for parse in parses]
    scores = reranking.reranker.log_probabilities
    assert len(parses) == 50 and scores(parses) == pytest.approx(scores(copies))


@pytest.mark.parametrize("model", ["pcfg+rerank", "default+rerank"])
def test_the_reasons_add_up_to_the_lead_and_every_feature_has_words(model):
    parser = incparse.load(model)
    (parses,) = parser.first_stage([sentence_from_text(SENTENCE)])
    scores = parser.reranker.log_probabilities(parses)
    for rival in range(0, len(parses), 7):
        reasons = reasons_between(parser.reranker, parses, 1, rival)
        assert sum(points_by_family(reasons).values()) == pytest.approx(scores[1] - scores[rival])
    places = {kind: text.count("{") for each in WORDINGS.values() for kind, text in each.items()}
    names = [*parser.reranker.weights, *all_features(parses[0].tree)]
    assert all(places[name.split("\t")[0]] == name.count("\t") for name in names)
