"""What holds for every shipped model, through the Python API."""

import nltk
import numpy as np
import pytest

import incparse
from incparse.grammar.steps import steps_from_tree
from incparse.models.constraints import given_tags
from incparse.search.following import follow
from incparse.text.tokenized import sentence_from_text, sentence_from_tokens

AWKWARD = [
    "Kelo(r) rose (a lot) [sic].",
    ")",
    "...",
    "Tabs\tand\u00a0hard spaces stay out.",
    "I like it 🙂 a lot",
    "A line\nbreaks here.",
    "naïve 東京 $5 <b> \\",
]


def scores(moment):
    return {each.root: each.log_probability for each in moment.beam}


@pytest.mark.parametrize("ending", ["fell.", "and never came back, they say.", "Zxqv ) 🙂"])
def test_later_words_never_change_earlier_steps(shipped, ending):
    beginning = "The old boat floated down the river"
    short, long = (shipped.read(text, beam=8) for text in (beginning, f"{beginning} {ending}"))
    for before, after in zip(short.steps, long.steps, strict=False):
        assert scores(after) == pytest.approx(scores(before), abs=1e-3)
        np.testing.assert_allclose(
            after.tag_log_probabilities, before.tag_log_probabilities, atol=1e-3
        )


def test_a_batch_agrees_with_single_sentences(shipped, textbook):
    sentences = [sentence_from_tokens(tree.words()) for tree in textbook[::15]]
    for sentence, (together,) in zip(sentences, shipped.k_best(sentences, beam=5), strict=True):
        alone = shipped.timelines([sentence], beam=5)[0].best
        assert together.tree == alone.root
        assert together.log_probability == pytest.approx(alone.log_probability, abs=1e-4)


def test_following_a_parse_retraces_the_search(shipped):
    timeline = shipped.read("The clerk put a box of nails on the shelf.", beam=8)
    for place, hypothesis in enumerate(timeline.end.beam):
        lineage = timeline.lineage(place=place)
        steps = steps_from_tree(hypothesis.root, timeline.grammar)
        assert steps == [each.step for each in lineage]
        (followed,) = follow(shipped.scorer, [timeline.sentence], [steps])
        expected = [each.log_probability for each in lineage]
        assert [each.log_probability for each in followed] == pytest.approx(expected, abs=1e-3)


def test_each_forest_sums_to_one(shipped):
    for moment in shipped.read("She read the letter twice.", beam=3).moments:
        for hypothesis in moment.beam:
            total = sum(candidate.probability for candidate in hypothesis.forest.candidates())
            assert total == pytest.approx(1, abs=1e-4)


def test_a_plain_sentence_gets_its_plain_tree(shipped):
    (tree,) = shipped.parse(["The woman opened the door."])
    assert tree == nltk.Tree.fromstring(
        "(S (NP (DT The) (NN woman)) (VP (VBD opened) (NP (DT the) (NN door))) (. .))"
    )


def test_given_tags_and_phrases_are_obeyed_however_unlikely(shipped):
    tags = ["DT", "NN", "VBP", "DT", "NNS"]
    assert (
        shipped.read("The old man the boats", 8, constraint=given_tags(tags)).best.root.tags()
        == tags
    )
    constraint = incparse.Constraint(phrases=[(2, 6)])
    tree = shipped.read("We put the box on ice.", 8, constraint=constraint).best.root
    assert (2, 6) in [span[1:] for span in tree.spans()]


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_input_parses_with_every_word_kept(shipped, text):
    timeline = shipped.read(text, beam=3)
    assert "".join(timeline.best.root.words()) == "".join(text.split())
    assert nltk.Tree.fromstring(str(timeline.best.root)) == timeline.tree


def test_a_sentence_of_400_words_parses(shipped, textbook):
    words = [word for tree in textbook for word in [*tree.words()[:-1], "and"]][:400]
    ((parse,),) = shipped.k_best([sentence_from_text(" ".join(words))], beam=2)
    assert parse.tree.words() == words


@pytest.mark.parametrize(
    ("text", "beam", "cause"),
    [
        ("", 5, "Type a sentence"),
        (" \t\n", 5, "Type a sentence"),
        ("word " * 1001, 5, "1,000"),
        ("Hello.", 0, "beam must be from 1"),
    ],
    ids=["empty", "blank", "too long", "no beam"],
)
def test_what_cannot_be_read_is_refused_with_the_cause(paper, text, beam, cause):
    with pytest.raises(incparse.InputError, match=cause):
        paper.read(text, beam)
