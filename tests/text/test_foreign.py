import pytest

from incparse.text.foreign import foreign_language


@pytest.mark.parametrize(
    ("sentence", "language"),
    [
        ("Der Mann war in dem Haus", "German"),
        ("Le chien est sur la table", "French"),
        ("La niña come pan con su madre", "Spanish"),
        ("Wombats nibble crunchy shrubs quietly", ""),
    ],
)
def test_another_language_is_named_and_rare_english_is_not(sentence, language):
    assert foreign_language(sentence.split()) == language


def test_no_textbook_sentence_is_taken_for_another_language(textbook):
    assert {foreign_language(tree.words()) for tree in textbook} == {""}
