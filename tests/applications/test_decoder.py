"""The decoder against enumeration, with a toy language model that remembers everything."""

import math
from typing import NamedTuple
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.applications.decoder import decode
from incparse.applications.lattice import (
    FALSE_START,
    RESTART,
    Arc,
    Lattice,
    Weights,
    lattice_from_candidates,
)
from incparse.language.model import END


def cost(words):
    """Of the last word, given all the others."""
    return -0.1 - crc32(repr(tuple(words)).encode()) % 1000 / 300


class Read(NamedTuple):
    log_probability: float
    words: tuple


class Toy:
    def __init__(self):
        self.asked = []

    def start(self):
        return Read(0.0, ())

    def extend(self, prefixes, tokens):
        assert prefixes and all(END not in prefix.words for prefix in prefixes)
        longer = [(*prefix.words, token) for prefix, token in zip(prefixes, tokens, strict=True)]
        self.asked += longer
        return [
            Read(prefix.log_probability + cost(words), words)
            for prefix, words in zip(prefixes, longer, strict=True)
        ]


def by_definition(tokens):
    total, words = 0.0, []
    for token in (*tokens, END):
        if token == FALSE_START:
            fork = len(words)
        elif token == RESTART:
            del words[fork:]
        else:
            words.append(token)
            total += cost(words)
        if token == END:
            words = []
    return total


def paths(lattice, node=0):
    if node == len(lattice.arcs):
        return [[]]
    return [[arc, *rest] for arc in lattice.arcs[node] for rest in paths(lattice, arc.target)]


def best_by_text(lattice, weights):
    scores = {}
    for path in paths(lattice):
        language = by_definition([token for arc in path for token in arc.tokens])
        score = weights.language * language + sum(
            arc.channel + weights.bonus * arc.units + weights.rarity * arc.rarity for arc in path
        )
        text = "".join(arc.text for arc in path)
        scores[text] = max(score, scores.get(text, -math.inf))
    return scores


STRETCHES = [(), ("a",), ("b",), ("a", "b"), ("b", END, "a"), (FALSE_START, "a", "b", RESTART, "b")]
NUMBERS = st.integers(-30, 30).map(lambda number: number / 10)
WEIGHTS = st.builds(Weights, NUMBERS.map(abs), NUMBERS, NUMBERS)


@st.composite
def lattices(draw):
    nodes = draw(st.integers(1, 5))
    arcs = [
        st.builds(
            Arc,
            st.integers(node + 1, nodes),
            st.sampled_from(STRETCHES),
            NUMBERS,
            st.sampled_from(["", "x", "y", "xy"]),
            st.integers(0, 2),
            NUMBERS,
        )
        for node in range(nodes)
    ]
    return Lattice("seen", [draw(st.lists(each, min_size=1, max_size=3)) for each in arcs])


@settings(max_examples=60)
@given(st.lists(lattices(), min_size=1, max_size=3), WEIGHTS)
def test_without_pruning_it_finds_the_best_texts_of_all_paths(batch, weights):
    results = decode(batch, Toy(), weights, width=1000, count=4, margin=math.inf)
    for lattice, result in zip(batch, results, strict=True):
        wanted = best_by_text(lattice, weights)
        scores = [candidate.score for candidate in result.candidates]
        assert scores == pytest.approx(sorted(wanted.values(), reverse=True)[:4])
        for candidate in result.candidates:
            assert candidate.score == pytest.approx(wanted[candidate.text])
            terms = candidate.language, candidate.units, candidate.rarity
            weighted = sum(weight * term for weight, term in zip(weights, terms, strict=True))
            assert candidate.score == pytest.approx(candidate.channel + weighted)


@settings(max_examples=40)
@given(st.lists(lattices(), min_size=2, max_size=4), WEIGHTS)
def test_a_narrow_search_gives_the_same_alone_as_in_company(batch, weights):
    together = decode(batch, Toy(), weights, width=1, margin=0.5)
    assert together == [decode([each], Toy(), weights, width=1, margin=0.5)[0] for each in batch]


@settings(max_examples=40)
@given(lattices())
def test_with_no_model_the_channel_decides(lattice):
    (result,) = decode([lattice], None, width=1, margin=math.inf)
    best = max(sum(arc.channel for arc in path) for path in paths(lattice))
    assert (result.winner.channel, result.winner.language) == pytest.approx((best, 0))


def test_a_list_is_scored_whole_however_narrow_the_search_and_shared_words_are_read_once():
    texts = ["a b c", "a b d", "a e", "a b c d"]
    offers = [(text, text.split(), -20.0 * rank) for rank, text in enumerate(texts)]
    model = Toy()
    (result,) = decode([lattice_from_candidates("", offers)], model, width=1, margin=0)
    found = {each.text: each.language for each in result.candidates}
    assert found == pytest.approx({text: by_definition(text.split()) for text in texts})
    assert len(model.asked) == len(set(model.asked))


def test_a_bonus_prunes_no_rival_before_its_words_are_paid_for():
    wordy, plain = Arc(1, ("a",) * 20, 0.0, "wordy", units=20), Arc(1, ("b",), 0.0, "plain")
    lattice, weights = Lattice("", [[wordy, plain], [Arc(2, (), 0.0, "")]]), Weights(1.0, 0.5)
    scores = best_by_text(lattice, weights)
    assert scores["plain"] > scores["wordy"]
    assert decode([lattice], Toy(), weights, margin=3)[0].text == "plain"


def test_a_model_that_remembers_goes_on_from_the_best_text_so_far():
    class Remembering(Toy):
        def start_after(self, ended):
            return Read(0.0, (*ended.words[:-1], "|"))

    first = [Arc(1, ("a",), -4.0, "a"), Arc(1, ("b",), 0.0, "b")]
    model = Remembering()
    (result,) = decode([Lattice("", [first, [Arc(2, (END, "c"), 0.0, "c")]])], model, margin=9)
    assert [each.text for each in result.candidates] == ["bc", "ac"]
    assert [words for words in model.asked if words[-1] == "c"] == [("b", "|", "c")]
    later = cost(["b", "|", "c"]) + cost(["b", "|", "c", END])
    assert result.winner.language == pytest.approx(by_definition(["b"]) + later)


def test_a_candidate_names_its_sentences_without_false_starts():
    tokens = ("a", FALSE_START, "b", RESTART, "c", END, "d")
    (result,) = decode([lattice_from_candidates("", [("", tokens, 0.0)])], Toy())
    assert result.winner.sentences == (("a", "c"), ("d",))
