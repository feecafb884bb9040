import pytest

from incparse.figures.captions import describe_role
from incparse.grammar.steps import Grammar, steps_from_tree, tree_from_steps
from incparse.measures.principles import principles_for
from incparse.measures.roles import Roles
from incparse.trees.brackets import tree_from_string

WITH = "(PP (IN with) (NP (NN care)))"
JANE_SAW = "(S (NP (NNP Jane)) (VP (VBD saw) {}))"
CAT = "(NP (NP (DT a) (NN cat)) (SBAR (WHNP (WDT that)) (S (NP (NNS dogs)) (VP (VBD chased)))))"
HORSE = "(S (NP (NP (DT The) (NN horse)) (VP (VBN raced))) (VP (VBD fell)))"
WHILE = "(S (SBAR (IN While) (S (NP (PRP I)) (VP (VBD ate)))) (NP (NN rain)) (VP (VBD fell)))"


@pytest.mark.parametrize("grammar", Grammar)
@pytest.mark.parametrize(
    ("tree", "word", "other_tags", "minimal", "late"),
    [
        (
            JANE_SAW.format(f"(NP (DT the) (NN man)) {WITH}"),
            "with",
            [],
            "attaches to “saw”",
            "attaches to “man”",
        ),
        (
            JANE_SAW.format(f"(NP (NP (DT the) (NN man)) {WITH})"),
            "with",
            [],
            "attaches to “saw”",
            "attaches to “man”",
        ),
        (JANE_SAW.format(f"(NP (PRP him)) {WITH}"), "with", [], "attaches to “saw”", None),
        (
            JANE_SAW.format("(SBAR (S (NP (PRP it)) (VP (VBD fell))))"),
            "it",
            [],
            "starts the object of “saw”",
            None,
        ),
        (
            JANE_SAW.format("(SBAR (IN that) (S (NP (PRP it)) (VP (VBD fell))))"),
            "it",
            [],
            "starts the subject of a clause introduced by “that”",
            None,
        ),
        (f"(S {CAT} (VP (VBD died)))", "died", [], "has “cat” as its subject", None),
        (HORSE, "raced", ["VBD"], "has “horse” as its subject", None),
        (WHILE, "rain", [], "starts the object of “ate”", None),
    ],
)
def test_the_principles_pick_what_the_textbooks_say(grammar, tree, word, other_tags, minimal, late):
    tree = tree_from_string(tree)
    steps, at = steps_from_tree(tree, grammar), tree.words().index(word)
    found = principles_for(tree_from_steps(steps[:at], tree.words()), word, steps[at], other_tags)
    picks = found.minimal_attachment, found.late_closure
    said = [describe_role(Roles(pick.tree), at) for pick in picks]
    assert said == [f"“{word}” {minimal}", f"“{word}” {late or minimal}"]


def test_the_principles_are_silent_about_a_construction_that_their_grammar_lacks():
    tree = tree_from_string("(SQ (VBD Did) (NP (PRP you)) (VP (VB go)))")
    steps = steps_from_tree(tree, Grammar.ADJUNCTION)
    assert principles_for(tree_from_steps(steps[:1], tree.words()), "you", steps[1]) is None
