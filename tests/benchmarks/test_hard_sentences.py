"""The hard sentences are well formed, and only the intended reading passes."""

from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.hard_sentences import (
    PP_SIDES,
    item_from_line,
    main,
    missing_attachments,
    read_items,
    results_by_row,
)
from incparse.errors import InputError
from incparse.trees.brackets import tree_from_string

ITEMS = read_items()
ON_VERB = "x: [S [NP I] [VP ate [NP figs] [PP with Al]]]."
ON_NOUN = "x: [S [NP I] [VP ate [NP [NP figs] [PP with Al]]]]."
FIGS, WITH_AL = "(NP (NNS figs))", "(PP (IN with) (NP (NNP Al)))"


def passes(line, tree):
    return not missing_attachments(item_from_line(line).wanted, tree_from_string(tree))


def test_the_set_has_300_different_sentences_in_ten_groups():
    assert len({item.sentence.text for item in ITEMS}) == len(ITEMS) == 300
    assert len(Counter(item.construction for item in ITEMS)) == 10


def test_a_pair_differs_only_after_its_preposition_and_no_tree_fits_both_sides():
    pairs = [(a, b) for a, b in pairwise(ITEMS) if (a.construction, b.construction) == PP_SIDES]
    assert len(pairs) == 40
    for on_verb, on_noun in pairs:
        (start,) = [start for label, start, _ in on_verb.wanted.spans() if label == "PP"]
        assert on_verb.sentence.words[: start + 1] == on_noun.sentence.words[: start + 1]
        assert missing_attachments(on_verb.wanted, on_noun.wanted)
        assert missing_attachments(on_noun.wanted, on_verb.wanted)


@pytest.mark.parametrize(
    ("after_verb", "fits"),
    [
        (f"{FIGS} {WITH_AL}", [ON_VERB]),
        (f"(NP {FIGS} {WITH_AL})", [ON_NOUN]),
        (f"(S {FIGS} {WITH_AL})", []),
    ],
)
def test_each_attachment_passes_only_as_itself(after_verb, fits):
    tree = f"(S (NP (PRP I)) (VP (VBD ate) {after_verb}) (. .))"
    assert [line for line in (ON_VERB, ON_NOUN) if passes(line, tree)] == fits


@pytest.mark.parametrize(
    ("tree", "right"),
    [
        ("(S (NP (NNS Dogs)) (VP (VBP bark)) (. .))", True),
        ("(SQ (NP (NNP Dogs)) (VP (VBP bark) (NN .)))", True),
        ("(S (NP (NNS Dogs)) (VP (NN bark)) (. .))", False),
        ("(FRAG (NP (NNS Dogs)) (VP (VBP bark)) (. .))", False),
        ("(SBAR (S (NP (NNS Dogs)) (VP (VBP bark))) (. .))", False),
        ("(S (NP (NNS Dogs)) (S (VP (VBP bark))) (. .))", False),
    ],
)
def test_labels_tags_and_the_root_count_but_punctuation_does_not(tree, right):
    assert passes("x: [S|SQ [NP Dogs] [VP [VBP bark]]].", tree) == right


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_a_tree_passes_its_own_brackets_to_any_depth(textbook, data):
    def bracketed(node, is_root=False):
        if not node.word.isalnum() and node.is_tag:
            return node.word
        if not is_root and data.draw(st.integers(0, 3)) == 0:
            return " ".join(node.words())
        return f"[{node.label} {node.word or ' '.join(map(bracketed, node.children))}]"

    tree = data.draw(st.sampled_from(textbook))
    assert passes(f"x: {bracketed(tree, is_root=True)}", str(tree))


@pytest.mark.parametrize(
    "line",
    [
        "[S Dogs bark].",
        "x: Dogs bark.",
        "x: [S [NP Dogs bark].",
        "x: [S Dog[NP s] bark].",
        "x: [S]",
    ],
)
def test_a_bad_line_is_refused_with_its_number(line, tmp_path):
    (file := tmp_path / "mine.txt").write_text(f"# A comment\n\n{line}\n")
    with pytest.raises(InputError, match=r"mine\.txt, line 3"):
        read_items(file)


def test_a_pair_counts_only_if_both_sides_are_right():
    items = [item for item in ITEMS if item.construction in PP_SIDES][:6]
    rows = results_by_row(items, [True, True, True, False, False, True])
    assert rows["PP on verb"] == [True, True, False]
    assert rows["PP pairs, both right"] == [True, False, False]


def test_the_table_counts_every_sentence(tmp_path, capsys):
    (file := tmp_path / "mine.txt").write_text(
        "easy: [S [NP The dog] [VP barked]].\neasy: [S [VP The dog] [NP barked]].\n"
    )
    main(["default"], beam=5, sentences=file)
    assert "| easy | 2 | 1 (50%) |" in capsys.readouterr().out
