"""The Python names that the manual of 0.1.0 shows still work as it shows them.

tests/test_manual.py runs today's examples. These stay as they are when the manual changes.
"""

import math
from importlib import import_module
from types import SimpleNamespace

import nltk
import pandas as pd
import pytest

import incparse

SENTENCE = "Jane saw the man."
WORDS = ["Jane", "saw", "the", "man", "."]
TASKS = ["speech", "translation", "disfluency", "compress", "commas", "boundaries", "extract"]
NAMES = [
    *(f"incparse.{name}" for name in ["Constraint", "InputError", "Parser", "Timeline"]),
    *(f"incparse.applications.{task}.{task}" for task in TASKS),
    "incparse.applications.decoder.decode",
    "incparse.applications.lattice.Lattice",
    "incparse.applications.lattice.Weights",
    "incparse.language.interpolation.Interpolation",
    "incparse.language.model.END",
    "incparse.language.model.LanguageModel",
    "incparse.language.model.log_probabilities",
    "incparse.language.trigram_files.load_trigram",
    "incparse.language.trigram_files.shipped_trigram",
]


@pytest.fixture(scope="module")
def parser():
    return incparse.load("default", device="cpu")


@pytest.mark.parametrize("name", NAMES)
def test_a_name_can_be_imported(name):
    module, _, attribute = name.rpartition(".")
    assert hasattr(import_module(module), attribute)


def test_reading_word_by_word(parser):
    timeline = parser.read(SENTENCE, beam=5)
    assert isinstance(timeline.tree, nltk.Tree)
    assert [step.word for step in timeline.steps] == WORDS
    step = timeline.steps[2]
    assert step.surprisal > 0
    assert sum(each.probability for each in step.beam) == pytest.approx(1)
    assert step.beam[0].tree.leaves() == WORDS[:3]
    with pytest.raises(incparse.InputError):
        parser.read("")


def test_parsing_with_a_constraint_or_a_reranker(parser, reranking):
    sentences = incparse.split("Jane saw the man. He waved.")
    assert [tree.leaves() for tree in parser.parse(sentences)] == [WORDS, ["He", "waved", "."]]
    assert next(reranking.parse(SENTENCE)).leaves() == WORDS
    assert next(parser.parse(SENTENCE, tokenized=True)).leaves() == SENTENCE.split()
    verb = incparse.Constraint(tags={2: ["VBP"]}, phrases=[(0, 2)])
    assert parser.read("The old man the boats.", constraint=verb).tree.pos()[2] == ("man", "VBP")


def test_measuring(parser, tmp_path):
    items = pd.DataFrame({"item": ["1"], "sentence": [SENTENCE]})
    items.to_csv(tmp_path / "items.csv", index=False)
    for source in (SENTENCE, [SENTENCE], items, tmp_path / "items.csv"):
        assert parser.measure(source, beam=3)["word"].tolist() == SENTENCE.split()
    options = {"spillover": 1, "spillover_columns": ["length"], "next_word_entropy": True}
    table = parser.measure(SENTENCE, beam=3, by="token", check_beam=5, **options)
    assert table["word"].tolist() == WORDS
    assert {"length_prev1", "next_word_entropy"} <= set(table)


def test_figures(parser, tmp_path):
    timeline = parser.read(SENTENCE, beam=3)
    timeline.figure().save(tmp_path / "tree.svg")
    timeline.figure(word=3).save(tmp_path / "step.svg")
    timeline.strip().save(tmp_path / "steps.svg", colour=False)
    timeline.save_html(tmp_path / "player.html")
    assert ["Jane" in file.read_text("utf-8") for file in tmp_path.iterdir()] == [True] * 4
    assert "Jane" in timeline._repr_html_()  # what Jupyter shows


def test_language_models(parser):
    from incparse.language.interpolation import Interpolation
    from incparse.language.model import END, log_probabilities
    from incparse.language.trigram_files import shipped_trigram

    model = parser.language_model(beam=5)
    prefix = model.start()
    for token in [*WORDS, END]:
        (prefix,) = model.extend([prefix], [token])
    assert parser.log_probability([SENTENCE], beam=5) == pytest.approx([prefix.log_probability])
    mixture = Interpolation(model, shipped_trigram(), weight=0.8)
    for each in (mixture, shipped_trigram().uncased()):
        assert -math.inf < log_probabilities(each, [WORDS])[0] < 0


def test_an_application_takes_a_parser_a_trigram_ones_own_model_or_none(parser):
    from incparse.applications.commas import commas
    from incparse.applications.lattice import Weights
    from incparse.language.trigram_files import shipped_trigram

    text, trigram = "If it rains we stay at home.", shipped_trigram()
    own = SimpleNamespace(start=trigram.start, extend=trigram.extend)
    for model in (parser, trigram, own, None):
        (result,) = commas(text, model, weights=Weights(language=1.0, bonus=2.0))
        best = result.candidates[0]
        assert result.text == best.text
        assert best.text.replace(",", "") == text
        assert best.score == pytest.approx(best.channel + best.language + 2 * best.text.count(","))
