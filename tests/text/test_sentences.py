from itertools import islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.text.sentences import sentences_from_lines, split
from incparse.text.tokens import check_length


@pytest.mark.parametrize(
    "sentences",
    [
        ["The dog barked.", "Did it?", "Yes!"],
        ["the dog barked.", "the cat ran.", "did it?", "yes"],
        ["Mr. J. Smith paid $3.50 at 5 p.m. on Jan. 5.", "Dr. Who left."],
        ["She left the U.S.", "The U.S. Army stayed."],
        ['"Why?" Jane asked.', '"Stop!" he cried.', 'He said "no."', "We left."],
        ["So do I.", "See No. 5 (it is short).", "(We did.)", "Fine."],
        ["Well... maybe . . . not...", "Then go."],
        ['He said , " Go . "', "We went ."],
        ["I saw\nJohn at\nThe Times."],
        ["The dog\nbarked"],
        [
            "He met Ann.[1]",
            "She left.[2][3]",
            "Why?¹",
            'He said "no."[a]',
            "It rained.12",
            "We ran.",
        ],
        ["Use System.Console or Yahoo!Mail at www.Example.Org now."],
    ],
)
def test_running_text_is_split_where_sentences_end(sentences):
    assert split(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "sentences",
    [["Coffee?", "I hope so."], ["We left.", "Ann stayed."], ["Ask Lee.[1]", "He knows."]],
)
def test_a_missing_space_does_not_join_two_sentences(sentences):
    assert split("".join(sentences)) == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ["Jane saw the man", "Bill chased Sue", "Dogs bark"],
        ["the dog barked", "the cat ran"],
        ["A Heading", "The dog barked."],
    ],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_sentences_typed_one_to_a_line_need_no_full_stops(lines, line_break):
    assert split(line_break.join(lines)) == lines


def test_each_sentence_comes_with_its_first_line():
    lines = ["\n", "One dog\n", "barked. Two\n", "  \n", "ran."]
    assert list(sentences_from_lines(lines)) == [(2, "One dog\nbarked."), (3, "Two"), (5, "ran.")]


@pytest.mark.parametrize("line", ["Dogs bark.", "Dogs bark"])
def test_an_endless_input_gives_sentences(line):
    assert list(islice(sentences_from_lines(repeat(line)), 2)) == [(1, line), (2, line)]


def test_an_overlong_sentence_is_refused_once_and_its_neighbours_survive():
    lines = ["It began. So", *["very very long"] * 20_000, "it was. It ended."]
    first, long, last = (sentence for _, sentence in sentences_from_lines(lines))
    assert (first, last) == ("It began.", "It ended.")
    assert len(long.split()) <= 10_001
    with pytest.raises(InputError, match="1,000 words"):
        check_length(long)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*' \n\r.?"()aA', "The", "Mr", "..."])).map("".join) | st.text())
def test_no_word_is_lost_or_changed(text):
    sentences = split(text)
    assert all(sentence and sentence in text for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
