"""The fast scoring and training code against the paper's formula, applied node by node."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings

from incparse.grammar.steps import END_TAG, Grammar, extend, steps_from_tree, tree_from_steps
from incparse.models.paper import objective as training
from incparse.models.paper import recursive
from incparse.models.paper.objective import PaperObjective
from incparse.search.following import follow
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.brackets import tree_from_string
from tests import brute_force
from tests.strategies import treebanks

SMALL = {"components": 4, "child_blocks": 2, "tagger_embedding": 4, "tagger_hidden": 4}


def new_objective(trees, dev=()):
    torch.manual_seed(0)
    return PaperObjective(trees, dev, SMALL)


def state(network, tree):
    weights = network.recursive
    total = weights.label_weights[network.universe.label_id(tree.label)]
    for slot, child in enumerate(tree.children):
        total = total + state(network, child) @ weights.child_weights[min(slot, weights.last_block)]
    return total.tanh()


def scored_forests(network, tree):
    """For each step after the first: it, and the log probability of each of its forest's steps."""
    steps, words = steps_from_tree(tree, Grammar.EAGER), tree.words()
    for read, step in enumerate(steps[1:], 1):
        before = tree_from_steps(steps[:read], words)
        forest = brute_force.forest(network.universe, steps[:read], before, step.path.foot)
        roots = torch.stack([state(network, extend(before, each)) for each in forest])
        scores = (roots @ network.recursive.read_out).log_softmax(dim=0)
        yield step, dict(zip(forest, scores, strict=True))


def gradient(network, loss):
    parameters = list(network.recursive.parameters())
    parts = torch.autograd.grad(loss, parameters, allow_unused=True, materialize_grads=True)
    return torch.cat([part.flatten() for part in parts])


def whole_forest_gradient(network, trees):
    forests = [pair for tree in trees for pair in scored_forests(network, tree)]
    return gradient(network, -sum(scores[step] for step, scores in forests)) / training._BATCH_WORDS


@settings(max_examples=30)
@given(treebanks())
@torch.no_grad()
def test_search_scores_each_candidate_as_the_formula_does(treebank):
    network = new_objective(treebank).network.eval()
    sentences = [sentence_from_tokens(tree.words()) for tree in treebank]
    derivations = [steps_from_tree(tree, Grammar.EAGER) for tree in treebank]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recursive, "_CANDIDATES_AT_ONCE", 3)
        followed = follow(network, sentences, derivations)
    for tree, taken in zip(treebank, followed, strict=True):
        for found, (_, scores) in zip(taken[1:], scored_forests(network, tree), strict=True):
            expected = {step: score.exp().item() for step, score in scores.items()}
            assert dict(found.forest.candidates()) == pytest.approx(expected, abs=1e-4)


@torch.no_grad()
def test_the_view_of_a_tree_gives_each_nodes_state_even_past_15_children(paper):
    tree = tree_from_string(f"(S (NP {'(NN a) (, ,) ' * 10}) (VP (VBD left) (UNSEEN (RB so))))")
    view = paper.network.view(tree)
    expected = torch.stack([state(paper.network, node) for node in tree.nodes()])
    assert view.states.shape == (len(expected), 20)
    np.testing.assert_allclose(view.states, expected, atol=1e-5)
    score = expected[0] @ paper.network.recursive.read_out
    assert view.score == pytest.approx(score.item(), abs=1e-3)


@settings(max_examples=20)
@given(treebanks())
def test_training_follows_the_gradient_of_the_cross_entropy_over_forests(treebank):
    objective = new_objective(treebank)
    (batch,) = objective.batches(np.random.default_rng(0))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "_ALWAYS_SAMPLED", 1e-20)
        found = gradient(objective.network, objective.loss(batch))
    np.testing.assert_allclose(found, whole_forest_gradient(objective.network, treebank), atol=1e-5)


def test_sampling_the_improbable_candidates_leaves_the_mean_gradient_alone(textbook, monkeypatch):
    monkeypatch.setattr(training, "_ALWAYS_SAMPLED", 0.9)
    trees = textbook[::12]
    objective = new_objective(trees)
    (batch,) = objective.batches(np.random.default_rng(0))
    draws = torch.stack([gradient(objective.network, objective.loss(batch)) for _ in range(60)])
    exact = whole_forest_gradient(objective.network, trees)
    assert (draws.mean(dim=0) - exact).norm() < 0.3 * (draws - exact).norm(dim=1).mean()


@torch.no_grad()
def test_dev_scores_rank_the_words_that_have_a_rival(textbook):
    objective = new_objective(textbook[::4], textbook[::12])
    ranks = [
        sum(score >= scores[step] for score in scores.values())
        for tree in textbook[::12]
        for step, scores in scored_forests(objective.network, tree)
        if len(scores) > 1 and step.path.foot != END_TAG
    ]
    scores = objective.validate()
    assert scores["mean_rank"] == pytest.approx(np.mean(ranks))
    assert scores["first_position"] == pytest.approx(100 * np.mean(np.equal(ranks, 1)))


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("i think she has left", "PRP VBP PRP VBZ VBN"),
        ("The blorfs were snurgling quaffily", "DT NNS VBD VBG RB"),
    ],
)
def test_the_tagger_copes_with_lower_case_and_unknown_words(paper, text, tags):
    assert paper.read(text, beam=5).best.root.tags() == tags.split()


def test_an_ambiguous_word_keeps_several_tags_in_the_beam(paper):
    beam = paper.read("The soldiers attacked", beam=50).steps[2].beam
    assert {"VBD", "VBN"} <= {each.step.path.foot for each in beam}
