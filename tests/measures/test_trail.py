import math

import pytest

from incparse.figures.verdicts import describe_survival
from incparse.measures.breakdown import Strain, breakdown, first_over, strains
from incparse.measures.readings import ReadingGrouper, readings_over_time
from incparse.measures.trail import Fault, fault_of, trail_of
from incparse.models.calibration import Thresholds, model_calibration
from incparse.trees.brackets import tree_from_string

SENTENCE = "Jane saw the man with the binoculars."


def test_a_reading_in_the_beam_has_its_rank_and_probability_there(shipped):
    timeline = shipped.read(SENTENCE, beam=30)
    second = readings_over_time(timeline)[-1][1]
    trail = trail_of(timeline.end.beam[second.places[0]].root, timeline, shipped.scorer)
    assert trail.lost is None
    assert trail.standings[-1].rank == 2
    assert trail.standings[-1].probability == pytest.approx(second.probability)


def test_a_pruned_reading_is_still_scored(shipped):
    wide, greedy = shipped.read(SENTENCE, beam=30), shipped.read(SENTENCE, beam=1)
    key = ReadingGrouper().key
    rival = next(each for each in wide.end.beam if key(each.root) != key(greedy.best.root))
    trail = trail_of(rival.root, greedy, shipped.scorer)
    ancestors = zip(wide.lineage(-1, wide.end.beam.index(rival)), greedy.lineage(), strict=True)
    same = [key(ours.root) == key(theirs.root) for ours, theirs in ancestors]
    assert [standing.alive for standing in trail.standings] == same
    assert same[trail.lost :] == [False] * (len(same) - trail.lost)
    assert trail.lost == 0 or same[trail.lost - 1]
    odds = math.exp(rival.log_probability - greedy.best.log_probability)
    assert trail.standings[-1].probability == pytest.approx(odds / (1 + odds), rel=1e-2)


def test_a_path_outside_the_grammar_is_named(shipped):
    tree = tree_from_string("(S (NP (NNS Dogs)) (PRT (LST (WHPP (Q (VBP bark))))))")
    assert trail_of(tree, shipped.read("Dogs bark", beam=5), shipped.scorer).no_path == 1


def test_a_mistyped_label_is_not_blamed_on_the_beam(paper):
    tree = tree_from_string("(S (NP (NNS Dogs)) (VPP (VBP chase) (NP (NNS cats))))")
    trail = trail_of(tree, paper.read("Dogs chase cats", beam=5), paper.scorer)
    assert fault_of(trail, trail) is Fault.LABEL
    assert "has no label “VPP”" in describe_survival(trail, tree.words(), "intended")


def test_a_tree_that_beats_a_narrow_beam_may_still_be_the_models_fault(paper):
    """The fault is the beam's exactly for the reading that a wide search ends with."""
    text = "I met the man with the hat in the park."
    wide, narrow = paper.read(text, beam=60), paper.read(text, beam=1)
    for rank, reading in enumerate(readings_over_time(wide)[-1][:6]):
        tree = wide.end.beam[reading.places[0]].root
        trail, widest = (trail_of(tree, each, paper.scorer) for each in (narrow, wide))
        key = ReadingGrouper().key
        expected = Fault.MODEL if rank else Fault.BEAM
        assert fault_of(trail, widest) is (None if key(tree) == key(narrow.best.root) else expected)


def test_later_words_never_change_earlier_strain(shipped):
    short, long = (
        [strain.bits for strain in strains(shipped.read(text, beam=5))[:4]]
        for text in ("The horse raced past", "The horse raced past it")
    )
    assert short == pytest.approx(long, abs=1e-2)


def test_breakdown_is_the_first_word_over_the_threshold_for_its_kind():
    found = [Strain(0, False), Strain(9, False), Strain(8, True), Strain(20, False)]
    assert first_over(found, Thresholds(loose_verb=7, other=12)) == 2
    assert first_over(found, Thresholds(loose_verb=8, other=12)) == 3
    assert first_over(found, Thresholds(loose_verb=8, other=20)) is None


def test_word_salad_breaks_down_and_a_plain_sentence_does_not(shipped):
    thresholds = model_calibration(shipped.folder, shipped.card["hash"]).breakdown
    if shipped.scorer.predicts_words:
        assert breakdown(shipped.read("The the is of is was the . the were of", beam=1), thresholds)
    assert breakdown(shipped.read("She opened the door."), thresholds) is None
