"""Tuples from given trees, from typed sentences, and CaRB's rule."""

import pytest
from hypothesis import given

import incparse
from incparse.applications.extract import extract, facts_in
from incparse.errors import InputError
from incparse.language.trigram_files import shipped_trigram
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Tree
from recipes.applications import carb
from tests.applications.english_trees import english_trees

ANN, BOB, BOOK = "(NP (NNP Ann))", "(NP (NNP Bob))", "(NP (DT the) (NN book))"
TO_LEAVE = "(S (VP (TO to) (VP (VB leave))))"


def facts(tree):
    tree = tree_from_string(tree) if isinstance(tree, str) else tree
    return facts_in(sentence_from_tokens(tree.words()), tree)


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (f"(S {ANN} (VP (VBD left)) (. .))", ["Ann|left"]),
        (
            f"(S (PP (IN In) (NP (NNP May))) (, ,) {ANN} (VP (VBD did) (RB not) (VP (VB give) "
            f"(PRT (RP up)) {BOOK})))",
            ["Ann|did not give up|the book|In May"],
        ),
        (
            f"(S (NP {ANN} (CC and) {BOB}) (VP (MD will) (VP (VP (VB sing)) (CC and) "
            f"(VP (VB read) {BOOK}))))",
            ["Ann|will sing", "Bob|will sing", "Ann|will read|the book", "Bob|will read|the book"],
        ),
        (
            f"(S {ANN} (VP (VBD bought) (CC and) (VBD read) {BOOK}))",
            ["Ann|bought|the book", "Ann|read|the book"],
        ),
        (
            f"(S {ANN} (VP (CC neither) (VP (VBD ate)) (CC nor) (VP (VBD slept))))",
            ["Ann|neither ate", "Ann|nor slept"],
        ),
        (f"(NP {BOOK} (SBAR (WHNP (WDT that)) (S (VP (VBD fell)))))", ["the book|fell"]),
        (f"(NP {BOOK} (SBAR (S {ANN} (VP (VBD read)))))", ["Ann|read|the book"]),
        (
            f"(NP {BOB} (SBAR (WHNP (WP$ whose) (NN dog)) (S {ANN} "
            "(VP (VBD ran) (PP (IN from))))))",
            ["Ann|ran from|Bob 's dog"],
        ),
        (f"(NP (NP (DT the) (NN fact)) (SBAR (IN that) (S {ANN} (VP (VBD left)))))", ["Ann|left"]),
        (f"(NP {BOOK} (VP (VBN read) (PP (IN by) {ANN})))", ["the book|be read by|Ann"]),
        (f"(S {ANN} (VP (VBD tried) {TO_LEAVE}))", ["Ann|tried to leave"]),
        (f"(S {ANN} (VP (VBD told) {BOB} {TO_LEAVE}))", ["Ann|told|Bob|to leave", "Bob|to leave"]),
        (
            f"(S {ANN} (VP (VBD promised) {BOB} {TO_LEAVE}))",
            ["Ann|promised|Bob|to leave", "Ann|to leave"],
        ),
        (
            f"(S (NP {ANN} (, ,) (NP (DT a) (NN pilot)) (, ,)) (VP (VBD left)))",
            ["Ann|be|a pilot", "Ann|left"],
        ),
        (
            f"(S (S {BOB} (VP (VBD left))) (, ,) {ANN} (VP (VBD said)))",
            ["Bob|left", "Ann|said|Bob left"],
        ),
        (f"(SBARQ (WHNP (WP What)) (SQ (VBD did) {ANN} (VP (VB read))))", ["Ann|did read|What"]),
    ],
)
def test_each_construction_is_undone(tree, expected):
    assert ["|".join((it.subject, it.predicate, *it.arguments)) for it in facts(tree)] == expected


def test_a_passive_names_its_agent_and_a_perfect_is_no_passive():
    (passive,) = facts(f"(S {BOOK} (VP (VBD was) (VP (VBN read) (PP (IN by) {ANN}))))")
    (perfect,) = facts(f"(S {ANN} (VP (VBZ has) (VP (VBN sat) (PP (IN by) {BOB}))))")
    assert (passive.constructions, passive.agent) == (("passive",), "Ann")
    assert (perfect.constructions, perfect.agent) == ((), "")


@given(english_trees())
def test_any_tree_gives_tuples_of_its_own_words(tree):
    for fact in facts(tree):
        words = " ".join((fact.subject, fact.predicate, *fact.arguments)).split()
        assert fact.subject
        assert fact.predicate
        assert set(words) <= {*tree.words(), "be", "in", "'s"}


def test_a_tree_too_deep_for_recursion():
    tree = tree_from_string(BOOK)
    for _ in range(1500):
        tree = Tree("NP", (tree,))
    (fact,) = facts(Tree("S", (tree, tree_from_string("(VP (VBD fell))"))))
    assert fact[:2] == ("the book", "fell")


def test_typed_sentences_keep_their_spelling_and_are_filtered_by_predicate():
    parser, sentence = incparse.load(), "The girl's dog didn't bark, but it ate the cake."
    assert extract(sentence, parser)[0].text == "The girl's dog\tdidn't bark\nit\tate\tthe cake"
    assert extract(sentence, parser, predicate="BARK")[0].text == "The girl's dog\tdidn't bark"
    assert extract(sentence, parser, predicate="ark")[0].as_json()["tuples"] == []
    with pytest.raises(InputError, match="trees"):
        extract(sentence, shipped_trigram())


def test_carbs_rule_on_a_case_worked_by_hand():
    gold = [["was in", "Ann", "Rome"], ["was in", "Ann", "Rome", "in May"], ["said", "Bob", "no"]]
    found = [["be in", "Ann", "Rome in May"], ["said", "no", "Bob"], ["ate", "Ann", "Rome"]]
    assert carb.tally(gold, found) == pytest.approx([2, 3, 3, 3])
    assert carb.tally(gold[:1], found[:1]) == pytest.approx([4 / 6, 1, 1, 1])
    assert carb.tally(gold[:1], [["was in", "Ann"]]) == [0, 1, 0, 1]
