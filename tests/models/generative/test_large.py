"""`large`, whose language model is downloaded the first time."""

import math
import sys
from types import SimpleNamespace

import pytest
import torch

import incparse
from incparse.applications.decoder import decode
from incparse.applications.lattice import FALSE_START, RESTART, lattice_from_candidates
from incparse.language.model import END
from incparse.models.encoders import packed
from incparse.models.encoders.pretrained import pretrained
from incparse.models.generative.large import SETTINGS, check_settings

SENTENCE = "Oddly, the Lithuanians didn't “object”."


@pytest.fixture(scope="module")
def large():
    return incparse.load("large")


def test_the_language_models_surprisal_is_that_of_the_text_as_typed(large):
    tokenizer, model = pretrained(large.card["settings"]["language_model"], predicts_words=True)
    pieces = torch.tensor([[tokenizer.eos_token_id, *tokenizer.encode(SENTENCE)]])
    with torch.no_grad():
        nats = model(pieces, labels=pieces).loss.item() * (pieces.shape[1] - 1)
    bits = [step.language_model_surprisal for step in large.read(SENTENCE, beam=3).steps]
    assert sum(bits) == pytest.approx(nats / math.log(2), abs=0.01)


def test_the_reported_surprisal_mixes_the_two_models(large):
    table, weight = large.measure("The dog barked"), large.scorer.language_model_weight
    mixed = weight * 2**-table.language_model_surprisal + (1 - weight) * 2**-table.parser_surprisal
    assert (2**-table.surprisal).tolist() == pytest.approx(mixed.tolist(), rel=1e-3)


def test_a_timeline_and_the_table_give_one_surprisal(large):
    sentence = "The Lithuanians objected to Gorbachev."
    timeline, table = large.read(sentence), large.measure(sentence, by="token")
    bits = [step.surprisal for step in timeline.steps]
    assert bits == pytest.approx(table.surprisal.tolist(), abs=1e-4)
    assert bits[1] == pytest.approx(20.2, abs=0.05)


def test_forked_prefixes_give_the_mixture_that_whole_sentences_do(large):
    sentences = ["The Lithuanians objected", "The Lithuanians often sang", "Dogs bark"]
    model, weight = large.language_model(5), large.scorer.language_model_weight
    for sentence, total in zip(sentences, large.log_probability(sentences, 5), strict=True):
        timeline, prefix, expected = large.read(sentence, beam=5), model.start(), 0.0
        for step in timeline.steps:
            ended, longer = model.extend([prefix, prefix], [END, step.word])
            going_on = 1 - math.exp(ended.log_probability - prefix.log_probability)
            own = weight * going_on * 2**-step.language_model_surprisal
            expected += math.log(own + (1 - weight) * 2**-step.parser_surprisal)
            prefix = longer
        assert total == pytest.approx(expected - math.log(2) * timeline.end.surprisal, abs=0.01)


def test_a_sentence_is_read_after_the_text_before_it(large):
    model = large.language_model(5)

    def read(prefix, words):
        for word in [*words.split(), END]:
            (prefix,) = model.extend([prefix], [word])
        return prefix

    first, second = "Zorblatt came in .", "Zorblatt sat down ."
    alone = read(model.start(), second)
    ended = read(model.start(), first)
    following = read(model.start_after(ended), second)
    assert following.log_probability > alone.log_probability + 5
    assert read(model.start(), second).log_probability == pytest.approx(alone.log_probability)

    pieces = [piece.number for piece in following.pretrained.past[1:]]
    tokenizer = pretrained(large.card["settings"]["language_model"])[0]
    assert tokenizer.decode(pieces) == "Zorblatt came in. Zorblatt sat down."


def test_prefetched_candidates_are_read_in_one_pass_and_score_the_same(large, monkeypatch):
    offers = [
        ("plain", ["The", "Lithuanians", "often", "sang", "."], 0.0),
        (
            "repaired",
            ["The", FALSE_START, "old", "Poles", RESTART, "Lithuanians", "left", "."],
            0.0,
        ),
    ]
    lattices, model = [lattice_from_candidates("", offers)], large.language_model(5)
    no_prefetch = SimpleNamespace(start=model.start, extend=model.extend)
    expected = {each.text: each.language for each in decode(lattices, no_prefetch)[0].candidates}

    passes, original = [], packed._read_last_pieces
    monkeypatch.setattr(packed, "_read_last_pieces", lambda *it: passes.append(original(*it)))
    found = {each.text: each.language for each in decode(lattices, model)[0].candidates}
    assert found == pytest.approx(expected, abs=0.01)
    assert len(passes) == 2  # the tuned layers, and the whole model


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"language_model_layers": 20}, "from 1 to 12, not 20"),
        ({"language_model_layers": 0}, "from 1 to 12, not 0"),
        ({"language_model_layers": 2, "tuned_layers": 3}, "Set tuned_layers to 2 or less"),
    ],
)
def test_layers_that_do_not_exist_are_refused(setting, message):
    with pytest.raises(incparse.InputError, match=message):
        check_settings(SETTINGS | setting)


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(incparse.InputError, match='pip install "transformers'):
        incparse.load("large")


def test_training_it_starts_from_a_default_model(command, textbook, tmp_path):
    trees = tmp_path / "trees.mrg"
    trees.write_text("\n".join(map(str, textbook[:3])))
    options = ["--kind", "large", "--start-from", "default", "--epochs", 1, "--jobs", 1]
    assert command("train", trees, *options, "-o", tmp_path / "model").status == 0
    parser = incparse.load(tmp_path / "model")
    scores = parser.card["scores"]["dev"]
    assert scores["perplexity"] <= scores["language_model_perplexity"]
    assert parser.read("Maria greeted Tom.", beam=5).best.root == textbook[0]
