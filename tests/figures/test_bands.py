import json
import math

import pytest

import incparse
from incparse.figures.bands import OTHER, columns
from incparse.figures.captions import contrast_of_trees, describe_phrase, describe_word
from incparse.figures.script import Detail, script_of
from incparse.grammar.steps import extend
from incparse.models.calibration import Thresholds
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.brackets import tree_from_string

SENTENCE = "The committee said that the old man saw the boats with the binoculars on Monday."


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (
            "(VP (VBD saw) (NP (DT the) (NN man)) (PP (IN with) (NP (NN care))))",
            "(VP (VBD saw) (NP (NP (DT the) (NN man)) (PP (IN with) (NP (NN care)))))",
            (3, "“with” attaches to “saw”", "“with” attaches to “man”"),
        ),
        (
            "(S (NP (DT the) (NN horse)) (VP (VBD raced)))",
            "(NP (NP (DT the) (NN horse)) (VP (VBN raced)))",
            (2, "“raced” is a past-tense verb", "“raced” is a past participle"),
        ),
        (
            "(S (SBAR (IN as) (S (NP (PRP I)) (VP (VBD ate) (NP (NN rain))))))",
            "(S (SBAR (IN as) (S (NP (PRP I)) (VP (VBD ate)))) (NP (NN rain)))",
            (
                3,
                "“rain” starts the object of “ate”",
                "“rain” starts the subject of the main clause",
            ),
        ),
        (
            "(VP (VBD knew) (NP (PRP it)))",
            "(VP (VBD knew) (SBAR (S (NP (PRP it)))))",
            (
                1,
                "“it” starts the object of “knew”",
                "“it” starts the subject of a clause attached to “knew”",
            ),
        ),
    ],
)
def test_textbook_ambiguities_are_put_into_words(first, second, said):
    assert contrast_of_trees(tree_from_string(first), tree_from_string(second)) == said


def test_variants_of_one_reading_have_no_contrast():
    first, second = "(NP (NN Bill) (NN Gates))", "(NP (NP (NNP Bill) (NNP Gates)))"
    assert contrast_of_trees(tree_from_string(first), tree_from_string(second)) is None


def test_bands_share_out_the_whole_beam(shipped):
    timeline = shipped.read(SENTENCE, beam=40)
    earlier = set()
    for moment, column in zip(timeline.moments, columns(timeline), strict=True):
        bands = column.bands
        assert sorted(place for band in bands for place in band.places) == [
            *range(len(moment.beam))
        ]
        assert sum(band.probability for band in bands) == pytest.approx(1)
        assert len({band.letter for band in bands}) == len(bands)
        assert len([band for band in bands if band.letter != OTHER]) <= 5
        for band in bands if earlier else ():
            assert set(band.inflows) <= earlier
            assert sum(band.inflows.values()) == pytest.approx(band.probability)
        earlier = {band.letter for band in bands}


def test_repeated_words_are_told_apart():
    words = ["The", "cat", "saw", "the", "dog", "and", "the", "cat"]
    names = [describe_word(words, position) for position in (0, 2, 3, 6)]
    assert names == ["the first “The”", "“saw”", "the second “the”", "the third “the”"]
    assert describe_phrase(words, 3, 5) == "“the dog”"
    assert describe_phrase(words, 6, 8) == "the string from the third “the” to the second “cat”"


def test_the_garden_path_of_the_manual_is_named_at_the_words_that_matter():
    found = list(columns(incparse.load().read("While the man hunted the deer ran", beam=50)))
    assert "the second “the” starts the object of “hunted”" in [
        band.caption for band in found[4].bands
    ]
    assert found[6].change == (
        "now “the deer” is the subject of the main clause; "
        "before, “the deer” is the object of “hunted”"
    )


@pytest.mark.parametrize("text", ["Jane saw the man", "Jane saw the man."])
def test_a_plain_sentence_has_no_change_of_mind(shipped, text):
    assert not any(column.change for column in columns(shipped.read(text, beam=50)))


def test_the_script_does_not_round_what_the_player_will_round():
    timeline = incparse.load().read("Jane saw the man.", beam=5)
    script = script_of(timeline, Thresholds(), None, Detail())
    for sent, moment in zip(script["moments"], timeline.moments, strict=True):
        assert sent["surprisal"] == moment.surprisal
        assert [tree[3] for tree in sent["trees"]] == [each.probability for each in moment.beam]


def test_the_papers_probabilities_are_a_softmax_of_the_scores_shown(paper):
    timeline = paper.read("Jane saw the man with", beam=1)
    before, candidates = (
        timeline.steps[3].beam[0].root,
        timeline.steps[4].beam[0].forest.candidates(2),
    )
    first, second = (
        paper.network.view(extend(before, step, "with")).score for step, _ in candidates
    )
    odds = candidates[0].probability / candidates[1].probability
    assert math.exp(first - second) == pytest.approx(odds, rel=1e-3)


def test_the_script_of_any_textbook_sentence_is_plain_json(shipped, textbook):
    sentences = [sentence_from_tokens(tree.words()) for tree in textbook[::5]]
    scripts = [
        script_of(timeline, Thresholds(), None, Detail(principles=True))
        for timeline in shipped.timelines(sentences, 15)
    ]
    assert json.loads(json.dumps(scripts, allow_nan=False))[0]["words"] == sentences[0].words
