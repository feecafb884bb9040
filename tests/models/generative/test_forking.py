"""A parser's prefixes can be forked and mixed freely, and give what whole sentences do."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import incparse
from incparse.language.model import END, log_probabilities
from incparse.language.parsing import ParserModel
from incparse.search.beam import best_parses
from incparse.search.recording import record
from incparse.text.tokenized import sentence_from_tokens
from tests.models.generative import toy_trees

TREES = toy_trees.TREES[:3]
SENTENCES = st.lists(st.sampled_from(["we", "saw", "duck", "Fly", "zzz"]), min_size=1, max_size=7)


@pytest.fixture(scope="module")
def network(random_network):
    return random_network(TREES)


def bits_of(timeline):
    moments = [*timeline.steps, timeline.end]
    return [30 if moment.surprisal is None else moment.surprisal for moment in moments]


def test_a_strings_probability_is_the_sum_over_its_parses(network):
    words = ["we", "saw", "her", "duck"]
    (parses,) = best_parses(network, [sentence_from_tokens(words)], math.inf, count=10**6)
    assert len(parses) > 1
    total = np.logaddexp.reduce([parse.log_probability for parse in parses])
    assert log_probabilities(ParserModel(network, math.inf), [words]) == pytest.approx([total])


@settings(max_examples=25)
@given(st.lists(SENTENCES, min_size=1, max_size=5), st.randoms(use_true_random=False))
def test_prefixes_extended_in_any_company_give_the_surprisals_of_search(network, sentences, random):
    model = ParserModel(network, 4)
    left = [[*words, END] for words in sentences]
    prefixes = [model.start()] * len(sentences)
    while waiting := [number for number, tokens in enumerate(left) if tokens]:
        chosen = random.sample(waiting, random.randint(1, len(waiting)))
        longer = model.extend([prefixes[at] for at in chosen], [left[at].pop(0) for at in chosen])
        for at, prefix in zip(chosen, longer, strict=True):
            prefixes[at] = prefix
    timelines = record(network, [sentence_from_tokens(words) for words in sentences], 4)
    expected = [-math.log(2) * sum(bits_of(timeline)) for timeline in timelines]
    assert [prefix.log_probability for prefix in prefixes] == pytest.approx(expected, abs=1e-3)


def test_a_shared_prefix_is_read_once(network, monkeypatch):
    model, read = ParserModel(network, 4), []
    extend = model.extend
    monkeypatch.setattr(model, "extend", lambda *pair: read.extend(pair[1]) or extend(*pair))
    totals = log_probabilities(model, [["we", "saw", "her"], ["we", "saw"], ["we", "saw", "her"]])
    assert sorted(read) == [END, END, "her", "saw", "we"]
    assert totals[0] == totals[2]


def test_programs_get_one_log_probability_a_sentence():
    parser = incparse.load()
    sentences = ["The dogs are barking.", "The dogs is barking."]
    good, bad = parser.log_probability(sentences)
    assert good > bad
    assert good == pytest.approx(-math.log(2) * sum(bits_of(parser.read(sentences[0]))), abs=1e-3)


def test_a_model_that_predicts_no_words_says_so(paper):
    with pytest.raises(incparse.InputError, match="does not predict words"):
        paper.log_probability("It rains.")
