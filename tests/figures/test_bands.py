import json
import math

import pytest

import incparse
from incparse.figures.bands import OTHER, columns
from incparse.figures.captions import contrast_of_trees
from incparse.figures.script import Detail, script_of
from incparse.grammar.steps import extend, tree_from_steps
from incparse.measures.readings import ReadingGrouper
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
            (3, "“rain” attaches to “ate”", "“rain” starts the subject"),
        ),
        (
            "(VP (VBD knew) (NP (PRP it)))",
            "(VP (VBD knew) (SBAR (S (NP (PRP it)))))",
            (1, "“it” attaches to “knew”", "“it” starts a new subject"),
        ),
    ],
)
def test_textbook_ambiguities_are_put_into_words(first, second, said):
    assert contrast_of_trees(tree_from_string(first), tree_from_string(second))[:3] == said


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


def test_a_change_of_mind_is_a_leader_that_does_not_continue_the_last_one(paper):
    timeline, readings = paper.read(SENTENCE, beam=40), ReadingGrouper()
    found = list(columns(timeline))
    for position in range(1, len(found)):
        led = timeline.moments[position - 1].beam[found[position - 1].bands[0].places[0]]
        lineages = [timeline.lineage(position, place) for place in found[position].bands[0].places]
        earlier = [
            tree_from_steps([each.step for each in line[:-1]], timeline.words) for line in lineages
        ]
        continues = [readings.key(tree) == readings.key(led.root) for tree in earlier]
        assert all(continues) <= (not found[position].change) <= any(continues)
    assert not any(column.change for column in columns(paper.read(SENTENCE, beam=1)))


def test_a_reading_that_sweeps_to_the_lead_is_named_by_what_changed():
    timeline = incparse.load().read("While the man hunted the deer ran into the woods.", beam=50)
    column = list(columns(timeline))[6]
    assert column.bands[0].caption.endswith("starts the subject")
    assert column.change.startswith(f"now {column.bands[0].caption};")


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
    changes = [moment["change"] for script in scripts for moment in script["moments"]]
    assert any(change.startswith("now “") for change in changes)
