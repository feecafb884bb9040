"""Compression drops whole constituents, reaches the length asked for, and reads well."""

from itertools import combinations
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

import incparse
from incparse.applications.compress import compress, compress_parsed
from incparse.applications.compression.deletions import shortenings
from incparse.applications.compression.optionality import (
    count_optionality,
    dependents,
    shipped_optionality,
)
from incparse.applications.compression.remainder import written
from incparse.applications.rules.phrases import phrase_from_tree
from incparse.errors import InputError
from incparse.language.trigram_files import shipped_trigram
from incparse.text.tokenized import respaced, sentence_from_text, sentence_from_tokens
from incparse.trees.brackets import tree_from_string
from tests.applications.english_trees import english_trees

ANN_LEFT = "(NP (NNP Ann)) (VP (VBD left))"


def candidates(bracketed, length):
    tree = tree_from_string(bracketed)
    (result,) = compress_parsed([respaced(tree.words())], [tree], [length], None)
    return [each.text for each in result.candidates]


@pytest.mark.parametrize(
    ("tree", "length", "expected"),
    [
        (
            "(S (PP (IN In) (NP (NNP May))) (, ,) (NP (PRP we)) (VP (VBD left)) (. .))",
            2,
            "We left.",
        ),
        (
            "(S (NP (NP (NNP Ann)) (, ,) (NP (DT a) (NN pilot))) (, ,) (VP (VBD left)) (. .))",
            2,
            "Ann left.",
        ),
        (
            f"(S (`` \") (S {ANN_LEFT}) (, ,) ('' \") (NP (PRP he)) (VP (VBD said)) (. .))",
            2,
            '"Ann left".',
        ),
        (
            "(S (NP (PRP We)) (VP (VBD did) (RB n't) (VP (VB go) (ADVP (RB far)))) (. !))",
            1,
            "We didn't go!",
        ),
        (
            "(S (NP (NP (NNS Cats)) (, ,) (NP (NNS dogs)) (CC and) (NP (NNS owls))) "
            "(VP (VBP eat)))",
            2,
            "Cats eat",
        ),
        (
            "(NP (DT a) (ADJP (RB well) (HYPH -) (VBN known)) (NN song) (PRN (-LRB- -LRB-) "
            "(NP (CD 1990)) (-RRB- -RRB-)))",
            2,
            "a song",
        ),
    ],
)
def test_what_is_left_is_punctuated_and_keeps_what_it_needs(tree, length, expected):
    assert candidates(tree, length) == [expected]


def test_an_opening_mark_keeps_its_space_when_the_one_before_it_goes():
    sentence = sentence_from_text('We sang (loudly, "Home") today.')
    assert written(sentence, [0, 1, 5, 6, 7, 10], 0)[0] == 'We sang "Home".'
    assert written(sentence, [0, 1, 2, 6, 8, 10], 0)[0] == "We sang (Home)."


def test_a_denied_report_cannot_stand_for_the_sentence():
    say = f"(VP (VB say) (SBAR (IN that) (S {ANN_LEFT})))"
    assert "Ann left" in candidates(f"(S (NP (PRP I)) (VP (VBD did) {say}))", 2)
    assert "Ann left" not in candidates(f"(S (NP (PRP I)) (VP (VBD did) (RB not) {say}))", 2)


@pytest.mark.parametrize("length", range(2, 7))
def test_the_candidates_are_those_of_enumeration(length):
    root = phrase_from_tree(
        tree_from_string(
            "(S (NP (JJ old) (NNS dogs)) (VP (VBP chase) (NP (JJ small) (JJ grey) (NNS cats)) "
            "(ADVP (RB often))))"
        )
    )
    optionality = shipped_optionality()
    optional = {
        it.phrase: optionality.of(it) for it in dependents(root) if it.phrase.parent is not root
    }
    expected = {}
    for dropped in (it for size in range(6) for it in combinations(optional, size)):
        gone = [place for each in dropped for place in range(each.start, each.end)]
        if len(gone) == len(set(gone)) == 7 - length:
            staying = [each for each in optional if each.end - 1 not in gone]
            expected[127 - sum(1 << place for place in gone)] = sum(
                [log(optional[each]) for each in dropped]
                + [log(1 - optional[it]) for it in staying]
            )
    found = shortenings(root, [range(at, at + 1) for at in range(7)], length, 50, optionality)
    assert {kept: score for score, kept in found} == pytest.approx(expected)


def test_a_verb_that_always_has_an_object_keeps_it():
    def clause(verb, rest=""):
        return tree_from_string(f"(VP (VBD {verb}) {rest})")

    thing = "(NP (PRP it))"
    learned = count_optionality([clause("took", thing), clause("ate", thing), clause("ate")] * 50)
    took, ate = (
        learned.of(*dependents(phrase_from_tree(clause(verb, thing)))) for verb in ("took", "ate")
    )
    assert took == pytest.approx(5 * (1 / 3) / 55)
    assert ate == pytest.approx((50 + 5 * (1 / 3)) / 105)


@given(english_trees(), st.integers(1, 6))
def test_any_tree_leaves_some_of_its_words_in_order(tree, length):
    (result,) = compress_parsed([sentence_from_tokens(tree.words())], [tree], [length], None)
    for candidate in result.candidates:
        original = iter(word.lower() for word in tree.words())
        assert all(word.lower() in original for word in candidate.sentences[0])


def test_typed_sentences_come_to_the_length_with_either_language_model():
    parser = incparse.load()
    sentence = "The old man who lived by the sea sold his small boat on Monday."
    assert compress(sentence, parser, length=6)[0].text == "The old man sold his boat."
    assert len(compress(sentence, shipped_trigram(), parser=parser)[0].text.split()) == 7
    assert compress([sentence, "?!"], parser, length=40)[0].text == sentence
    with pytest.raises(InputError, match="trees"):
        compress(sentence, shipped_trigram())


@pytest.mark.parametrize("length", [0, -3, 2.5, float("nan"), float("inf")])
def test_a_length_that_means_nothing_is_refused(length):
    with pytest.raises(InputError, match="length"):
        compress("We left early.", None, length=length)
