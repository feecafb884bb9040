import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.text.tokenized import respaced
from incparse.text.tokens import check_length, plain_form, split_at_spaces, tokenize

quick = settings(max_examples=200, derandomize=True, deadline=None)
fragments = st.sampled_from(
    [*" \t\n\u00a0.,'’\"-/@$()1aIA", "Mr", "n't", "'s", "goin", "No", "U.S", "cannot", "www.", "e-"]
)
texts = st.text(max_size=40) | st.lists(fragments, max_size=25).map("".join)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Kelo(r) rose (a lot) [sic].", "Kelo ( r ) rose ( a lot ) [ sic ] ."),
        ("I can't, won’t and cannot.", "I ca n't , wo n’t and can not ."),
        ("We're gonna shouldn't've", "We 're gon na should n't 've"),
        ("do n't touch John 's", "do n't touch John 's"),
        ("the dogs' 'come in' goin' 'em", "the dogs ' ' come in ' goin' 'em"),
        ("“O'Neill's,” at six o'clock", "“ O'Neill 's , ” at six o'clock"),
        ("a well-known co-author's e-mail", "a well - known co-author 's e-mail"),
        ("COX-2 in 1990-95 at -5", "COX-2 in 1990 - 95 at -5"),
        ("US$5,000.50, £3 or 10%", "US$ 5,000.50 , £ 3 or 10 %"),
        ("and/or 1/2 at 9:30pm", "and / or 1/2 at 9:30 pm"),
        ("Mr. J. Smith left the U.S.", "Mr. J. Smith left the U.S."),
        ("So do I. Take vitamin C.", "So do I . Take vitamin C ."),
        ("He met Jan. on Jan. 5", "He met Jan . on Jan. 5"),
        ("(see http://a.org/x-y?z=1), a.b@c.org.", "( see http://a.org/x-y?z=1 ) , a.b@c.org ."),
        ("well...no--yes—what?!", "well ... no -- yes — what ?!"),
        ("hi👍🏽👨‍👩‍👧 cafe\u0301 :)", "hi 👍🏽 👨‍👩‍👧 cafe\u0301 :)"),
        ("a\tb\u00a0c\nd )", "a b c d )"),
    ],
)
def test_text_is_split_as_the_treebanks_split_it(typed, expected):
    assert [token.text for token in tokenize(typed)] == expected.split(" ")


@quick
@given(texts, st.sampled_from([tokenize, split_at_spaces]))
def test_every_character_but_white_space_is_in_exactly_one_token(text, cut):
    tokens = cut(text)
    assert all(token.text and token.text == text[token.start : token.end] for token in tokens)
    covered = [index for token in tokens for index in range(token.start, token.end)]
    assert covered == [index for index, character in enumerate(text) if not character.isspace()]


@quick
@given(texts, texts)
def test_later_words_never_change_earlier_tokens(earlier, later):
    whole = tokenize(f"{earlier} {later}")
    assert [token for token in whole if token.start < len(earlier)] == tokenize(earlier)


@pytest.mark.parametrize(
    ("spellings", "plain"),
    [
        ("“ ” `` '' \"", '"'),
        ("‘ ’ ` '", "'"),
        ("n’t n't", "n't"),
        ("-LRB- (", "("),
        ("… .... ...", "..."),
        ("— --- --", "--"),
        ("– -", "-"),
        ("Café Cafe\u0301 \ufeffCafé", "Café"),
    ],
)
def test_models_see_one_spelling(spellings, plain):
    assert {plain_form(spelling) for spelling in spellings.split()} == {plain}


@quick
@given(texts)
def test_a_plain_form_is_one_word(text):
    assert all(len(plain_form(token.text).split()) == 1 for token in tokenize(text))


def test_a_thousand_words_pass_with_their_punctuation():
    assert check_length("can't, " * 1000) is None


@pytest.mark.parametrize(
    ("sentence", "limit"),
    [("a " * 1001, "1,000 words"), ("a," * 2000, "3,000 tokens"), ("a" * 30_001, "30,000 char")],
    ids=["words", "tokens", "characters"],
)
def test_a_long_sentence_is_refused_with_the_limit_named(sentence, limit):
    with pytest.raises(InputError, match=limit):
        check_length(sentence)


@pytest.mark.parametrize(
    "typed",
    [
        'He said, "I can\'t pay $5 (or 10%)."',
        "The dogs' well-known owner isn't gonna say 'no' and/or leave...",
        "“We cannot,” they said—twice.",
    ],
)
def test_tokens_are_typed_back_as_they_were(typed):
    tokens = tokenize(typed)
    assert respaced([token.text for token in tokens])[:2] == (typed, tuple(tokens))


def test_treebank_spellings_are_typed_as_people_type_them():
    words = ["``", "Go", "-LRB-", "now", "-RRB-", ".", "''"]
    assert respaced(words).text == '"Go (now)."'


@quick
@given(texts)
def test_later_words_never_change_earlier_spacing(text):
    words = [token.text for token in tokenize(text)]
    sentence, tokens, _ = respaced(words)
    assert all(sentence[token.start : token.end] == token.text for token in tokens)
    for count in range(len(words)):
        assert respaced(words[:count]).tokens == tokens[:count]
