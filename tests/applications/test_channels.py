"""The five noisy-channel tasks, through their Python functions."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import incparse
from incparse.applications.boundaries import MOST_WORDS, boundaries
from incparse.applications.calibration.scores import baseline_files, read_scores, scores_of
from incparse.applications.calibration.weights import weights_for
from incparse.applications.channels.lists import ScoredText, candidates_from_text, lists_from_text
from incparse.applications.commas import commas
from incparse.applications.disfluency import disfluency
from incparse.applications.lattice import Weights
from incparse.applications.registry import TASKS
from incparse.applications.speech import speech
from incparse.applications.translation import translation
from incparse.language.trigram_files import shipped_trigram
from incparse.models.calibration import APPLICATION_SCORES

CHANNEL_TASKS = ("speech", "translation", "disfluency", "commas", "boundaries")
PIECES = ["the", "The", "dog", "I", "mean", "uh", "no", "don't", "U.S.", "1,000", "naïve", "犬"]
PIECES += [",", ".", "?", '"', "(", ")", "--", "-", "…", "\t", "  ", *" " * 12]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=24).map("".join) | st.text(max_size=12)


@pytest.fixture(scope="module")
def parser():
    return incparse.load()


def is_subsequence(short, long):
    rest = iter(long)
    return all(item in rest for item in short)


@settings(max_examples=60)
@given(TEXTS)
def test_commas_adds_only_commas_and_doubles_none(text):
    for candidate in commas(text, shipped_trigram())[0].candidates:
        assert candidate.text.replace(",", "") == text.replace(",", "")
        assert is_subsequence(text, candidate.text)
        assert candidate.text.count(",,") == text.count(",,")


@settings(max_examples=60)
@given(TEXTS)
def test_boundaries_adds_only_stops_and_none_inside_a_word(text):
    for candidate in boundaries(text, shipped_trigram())[0].candidates:
        assert re.sub("[.?]", "", candidate.text) == re.sub("[.?]", "", text)
        assert is_subsequence(text, candidate.text)
        assert re.findall(r"\w+", candidate.text) == re.findall(r"\w+", text)


@settings(max_examples=100)
@given(TEXTS)
def test_disfluency_only_deletes_whole_words_and_never_all(text):
    said = re.findall(r"\w+", text)
    for candidate in disfluency(text, shipped_trigram())[0].candidates:
        kept = re.findall(r"\w+", candidate.text)
        assert is_subsequence(kept, said)
        assert bool(kept) == bool(said)
        assert kept != said or candidate.text == text


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("We took the the train home.", "We took the train home."),
        ("She bought, um, a new car.", "She bought a new car."),
        ("Uh, we  don't know.", "we  don't know."),
        ("I left on Monday, no, on Tuesday.", "I left on Tuesday."),
        ('He said "it was -- it was late" and left.', 'He said "it was late" and left.'),
        ("There is no milk or sugar in it.", "There is no milk or sugar in it."),
    ],
)
def test_disfluency_mends_the_seam(parser, said, meant):
    assert disfluency(said, parser)[0].text == meant


def test_commas_restores_a_list_and_keeps_odd_spacing(parser):
    (result,) = commas("  However  we bought apples pears and plums. They were ripe. ", parser)
    assert result.text.startswith("  However,  we bought apples, pears")
    assert len(result.winner.sentences) == 2


def test_boundaries_finds_sentences_and_respects_a_typed_stop(parser):
    texts = ["the door was open he walked into the room", "Stop! he walked into the room"]
    assert [result.text for result in boundaries(texts, parser)] == [
        "the door was open. he walked into the room.",
        "Stop! he walked into the room.",
    ]


@pytest.mark.parametrize("name", ["speech", "translation", "commas", "boundaries"])
def test_a_language_score_is_the_parsers_probability_of_the_source(parser, name):
    for candidate in TASKS[name].run(TASKS[name].example, parser)[0].candidates[:2]:
        sentences = [" ".join(words) for words in candidate.sentences]
        expected = sum(parser.log_probability(sentences, 5, tokenized=True))
        assert candidate.language == pytest.approx(expected, abs=0.01)


def test_speech_overturns_a_close_first_best_but_not_a_sure_one(parser):
    wrong, right = "HE PUT THE BOOK ON THEY TABLE", "HE PUT THE BOOK ON THE TABLE"
    lists = [f"-1 {wrong}\n-1.5 {right}", f"-1 {wrong}\n-90 {right}"]
    assert [result.text for result in speech(lists, parser)] == [right, wrong]


def test_translation_by_the_channel_alone_picks_what_the_others_agree_with():
    texts = "A cat sat.\nThe cat sat down.\nThe cat sat.\nThe dog sat."
    assert translation(texts, None, weights=Weights())[0].text == "The cat sat."


@pytest.mark.parametrize(
    "typed",
    [
        "-1.5 a b\n-2 3 c",
        "\r\n-1,5\ta b\r\n\r\n−2\t3 c\r\n",
        "a b\t-1.5\n3 c\t-2",
        "text;score\na b;-1,5\n;\n3 c;-2",
        "Score,Text\n-1.5,a b\n-2,3 c",
        'Monday\n"hypothesis"\t"log prob"\na b\t-1.5\n3 c\t-2',
        '"-1.5","a b"\n-2\t"3 c"',
        "-1.5,a b\n-2e0; 3 c",
        json.dumps({"Hypotheses": [{"text": "a b", "score": -1.5}, {"text": "3 c", "score": -2}]}),
    ],
)
def test_scores_are_read_however_they_are_typed(typed):
    assert candidates_from_text(typed) == [ScoredText("a b", -1.5), ScoredText("3 c", -2)]


def test_a_number_that_starts_a_sentence_is_no_score():
    assert candidates_from_text("3 dogs ran\n3 dogs run") == [
        ScoredText("3 dogs ran"),
        ScoredText("3 dogs run"),
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" \n", "no candidates"),
        ("-1 a\nb", "has none"),
        ('{"id": 1}', "no list"),
        ('{"candidates": [{"score": 1}]}', "no text"),
        ('{"candidates": [{"text": "a", "score": NaN}]}', "finite"),
        ('{"candidates": ["a"', "JSON"),
        ('[{"candidates": ["a"]}]', "one object a line"),
        ("{\n  \n", "one object a line"),
        ("(2.1)\ta", "has a tab"),
        ("a\n" * 201, "limit of 200"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(typed, cause):
    with pytest.raises(incparse.InputError, match=cause):
        candidates_from_text(typed)


def test_lists_know_their_first_line():
    lines = ["\n", "a\n", "b\n", " \n", "\n", "c\n", '{"candidates": []}\n', "d"]
    found = list(lists_from_text("".join(lines)))
    assert found == [
        (2, "a\nb\n"),
        (6, "c\n"),
        (7, lines[6]),
        (8, "d"),
    ]


@pytest.mark.parametrize("name", CHANNEL_TASKS)
def test_input_past_the_limit_is_refused(name):
    with pytest.raises(incparse.InputError, match="limit"):
        TASKS[name].run("word " * (MOST_WORDS + 1), None)


@pytest.mark.parametrize("name", CHANNEL_TASKS)
def test_the_parser_and_its_baseline_have_tuned_weights_and_results(name):
    models = incparse.load(), shipped_trigram()
    assert Weights() not in {weights_for(name, model) for model in models}
    scores = read_scores([models[0].folder / APPLICATION_SCORES, *baseline_files()])
    assert all("trigram" in each for each in scores_of("default", name, scores).values())
    assert scores_of("default", name, scores)


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("My lists\n\n-1 a\n-2 b\n\n-1 c\n", [3, 6]),
        ('My lists\n{"candidates": ["a"]}\n', [2]),
        ("a lone candidate\n\na\nb\n", [1, 3]),
        ("a\nb\n\n-1 a\n-2 b\n", [1, 4]),
    ],
)
def test_a_title_above_scored_lists_is_no_list(text, starts):
    assert [start for start, _ in lists_from_text(text)] == starts
