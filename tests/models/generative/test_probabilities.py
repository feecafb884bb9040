"""The generative network is a probability distribution, and training scores what search does."""

import math
import string
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given, settings

from incparse.grammar.steps import END_TAG, Grammar, Step, steps_from_tree
from incparse.models.generative.derivations import derivation_from_steps, score_derivations
from incparse.models.generative.spelling import Speller
from incparse.search.following import follow, options
from incparse.search.recording import record
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.tree import Tree
from tests.models.generative.toy_trees import TREES
from tests.strategies import treebanks

FORMS = ["".join(letters) for letters in product("abcdefghijklmnopqrstuvwx", repeat=2)]


def derivation_of(tree):
    return steps_from_tree(tree, Grammar.ADJUNCTION)


def casings(form):
    return {"".join(each) for each in product(*({mark, mark.upper()} for mark in form))}


@settings(max_examples=40)
@given(treebanks(max_leaves=10))
def test_training_gives_each_step_the_probability_that_search_does(random_network, treebank):
    network = random_network(treebank)
    steps = [derivation_of(tree) for tree in treebank]
    batch = [
        derivation_from_steps(each, tree.words(), network.universe)
        for each, tree in zip(steps, treebank, strict=True)
    ]
    with torch.no_grad():
        trained = torch.stack(score_derivations(network, batch)).sum(dim=0)
    followed = follow(network, [sentence_from_tokens(tree.words()) for tree in treebank], steps)
    searched = [np.diff([0, *(step.log_probability for step in each)]) for each in followed]
    assert trained.numpy() == pytest.approx(np.concatenate(searched), abs=1e-3)


def test_tags_and_each_forest_sum_to_one(random_network):
    network, sentence = random_network(TREES), sentence_from_tokens(["we", "saw", "her", "duck"])
    (timeline,) = record(network, [sentence], 20)
    for moment in timeline.moments:
        assert np.exp(moment.tag_log_probabilities).sum(axis=1) == pytest.approx(1)
    for option in options(network, sentence, [each.step for each in timeline.lineage(2)]):
        assert np.exp(option.forest.log_probabilities).sum() == pytest.approx(1, abs=1e-5)


def test_all_next_words_sum_to_one(random_network):
    """Every known form in every casing, and the unknown forms, which one stands in for."""
    tags = ["NN", "VB"]
    extra = [
        Tree("S", (Tree("NP", (Tree("NN", (), form),)), Tree(tags[number % 2], (), form)))
        for number, form in enumerate([*FORMS, "7", "q"])
    ]
    network = random_network(TREES + extra)
    assert network.words.singles < len(network.words.forms), "no shared class is tested"
    known = [word for form in network.words.forms[2:] for word in sorted(casings(form))]
    unknown = sorted(casings("zy"))
    timelines = record(network, [sentence_from_tokens(["we", word]) for word in known + unknown], 1)
    words = np.exp([timeline.steps[1].word_log_probabilities[0, :2] for timeline in timelines])

    with torch.no_grad():
        spelled = network.words.speller(
            ["zy", *network.words.forms[1:]], np.tile([0, 1], (len(network.words.forms), 1))
        )
    share_of_unknown = (spelled[0].exp() / (1 - spelled[1:].exp().sum(dim=0))).numpy()
    total = words[: len(known)].sum(axis=0) + words[len(known) :].sum(axis=0) / share_of_unknown
    assert total == pytest.approx([1, 1], abs=1e-4)

    (timeline,) = record(network, [sentence_from_tokens(["we", "saw"])], 1, next_word_entropy=True)
    belief = np.exp(timeline.steps[1].tag_log_probabilities[0])
    by_form = dict.fromkeys(network.words.forms[2:], 0.0)
    for word, probability in zip(known, words @ belief[:2], strict=False):
        by_form[word.lower()] += probability
    shares = np.array([*by_form.values(), belief[2], 1 - sum(by_form.values()) - belief[2]])
    entropy = -(shares[shares > 0] * np.log2(shares[shares > 0])).sum()
    assert timeline.steps[1].next_word_entropy == pytest.approx(entropy, abs=1e-3)


def test_the_speller_sums_to_one_over_all_strings():
    """With all but three symbols made improbable, short strings hold nearly all the mass."""
    torch.manual_seed(0)
    speller = Speller(tags=2)
    with torch.no_grad():
        speller.symbol.bias.fill_(-40)
        speller.symbol.bias[[*b"abA ", 256]] = torch.tensor([0.0, 0, 0, 0, 2.5])
        forms = ["".join(each) for size in range(1, 10) for each in product("ab", repeat=size)]
        total = speller(forms, np.tile([0, 1], (len(forms), 1))).exp().sum(dim=0)
    assert total.numpy() == pytest.approx(1, abs=1e-4)


def test_the_probability_of_a_prefix_equals_the_sum_over_all_its_trees(random_network):
    network, words = random_network(TREES), ["we", "saw", "Zork", "duck"]
    sentence, universe = sentence_from_tokens(words), network.universe
    (timeline,) = record(network, [sentence], math.inf)
    derivations = [[]]
    for position in range(len(words)):
        derivations = [
            [*steps, Step(int(depth), universe.paths[path])]
            for steps in derivations
            for option in options(network, sentence, steps)
            for depth, path in zip(option.forest.depths, option.forest.paths, strict=True)
            if option.probability and option.tag != END_TAG
        ]
        followed = follow(network, [sentence] * len(derivations), derivations)
        total = sum(math.exp(each[-1].log_probability) for each in followed)
        surprisal = sum(step.surprisal for step in timeline.steps[: position + 1])
        assert surprisal == pytest.approx(-math.log2(total), abs=1e-3)
    assert len(derivations) > 10


def test_an_unknown_word_costs_more_the_longer_it_is(random_network):
    network = random_network(TREES)
    words = [string.ascii_lowercase[:size] for size in (3, 9, 26)]
    timelines = record(network, [sentence_from_tokens(["we", word]) for word in words], 5)
    costs = [timeline.steps[1].surprisal for timeline in timelines]
    assert costs == sorted(costs)
    assert all(timeline.steps[1].unknown for timeline in timelines)
