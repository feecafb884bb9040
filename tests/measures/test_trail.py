import math
from collections import Counter

import numpy as np
import pytest

from incparse.grammar.steps import ConnectionPath, Grammar, Step
from incparse.grammar.universe import Universe
from incparse.measures.breakdown import breakdown, strains
from incparse.measures.principles import principled_steps
from incparse.measures.readings import Readings, readings_over_time
from incparse.measures.trail import trail_of
from incparse.search.timeline import Forest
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
    key = Readings().key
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


def test_the_principles_pass_over_rare_paths():
    verb = ConnectionPath("VP", False, (), ("PP",), "IN")
    noun = ConnectionPath("NP", False, ("NP",), ("PP",), "IN")
    bare = ConnectionPath("NP", False, (), (), "IN")
    clause = ConnectionPath("S", True, (), ("PP",), "IN")
    universe = Universe(Grammar.ADJUNCTION, Counter({verb: 900, noun: 800, bare: 5, clause: 200}))
    paths = np.array([universe.path_ids[path] for path in (clause, verb, noun, bare)])
    forest = Forest(universe, np.array([0, 1, 2, 2]), paths, np.log([0.1, 0.1, 0.1, 0.7]))
    assert principled_steps(forest) == (Step(1, verb), Step(2, noun))


def test_later_words_never_change_earlier_strain(shipped):
    short, long = (
        shipped.read("The horse raced past", 5),
        shipped.read("The horse raced past it", 5),
    )
    assert strains(short)[:4] == pytest.approx(strains(long)[:4], abs=1e-2)


def test_breakdown_is_the_first_word_over_the_limit(paper):
    timeline = paper.read("The dog the of barked barked the.", beam=1)
    bits = strains(timeline)
    assert breakdown(timeline, max(bits) - 0.01) == bits.index(max(bits))
    assert breakdown(timeline, max(bits)) is None
    assert max(bits) > max(strains(paper.read("The dog barked.", beam=1)))
