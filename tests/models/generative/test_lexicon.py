from collections import Counter

import pytest

from incparse.models.generative.augmentation import in_lower_case, without_final_stop
from incparse.models.generative.lexicon import lexicon_from_uses
from incparse.trees.brackets import tree_from_string

TAGS = ["DT", "NNS", "VBZ"]


@pytest.fixture(scope="module")
def tags_of():
    uses = Counter(
        {("the", "DT"): 9000, ("The", "DT"): 1000, ("the", "NNS"): 1, ("boats", "NNS"): 9}
    )
    for number in range(30):
        uses.update({(f"noun{number}", "NNS"): 1, (f"verb{number}", "VBZ"): 1})
        uses.update({(f"both{number}", "NNS"): 4, (f"both{number}", "VBZ"): 1})
    lexicon = lexicon_from_uses(uses, TAGS, size=1000, width=8, source="")
    rows = dict(zip(lexicon.forms, lexicon.counts, strict=True))
    return lambda form: {tag for tag, count in zip(TAGS, rows[form], strict=True) if count}


def test_a_closed_class_word_keeps_to_its_tag_despite_a_stray_label(tags_of):
    assert tags_of("the") == {"DT"}


def test_an_open_class_word_may_take_a_tag_that_words_like_it_take(tags_of):
    assert tags_of("boats") == {"NNS", "VBZ"}


def test_an_unknown_word_may_take_only_the_tags_of_rare_words(tags_of):
    assert tags_of("") == {"NNS", "VBZ"}


def test_typed_variants_change_only_what_they_say():
    tree = tree_from_string("(S (NP (NNP Mr.) (NNP Li)) (VP (VBD left)) (. .))")
    assert str(without_final_stop(tree)) == "(S (NP (NNP Mr.) (NNP Li)) (VP (VBD left)))"
    assert str(in_lower_case(tree)) == "(S (NP (NNP mr.) (NNP li)) (VP (VBD left)) (. .))"
    assert without_final_stop(tree_from_string("(. .)")).words() == ["."]
