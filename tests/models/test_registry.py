"""A new kind of model is one folder and one line of the registry."""

import json
import pickle
from pkgutil import resolve_name

import pytest

import incparse
from incparse.locations import shipped_folders
from incparse.models.kind import WHEN_MISSING, Ability
from incparse.models.registry import KINDS, kind_named
from incparse.models.scorer import Scorer

TREES = ["(S (NP (NNS Dogs)) (VP (VBP bark)))", "(S (NP (NNS Cats)) (VP (VBP purr)))"]


def test_a_new_kind_is_trained_loaded_parsed_and_evaluated(command, monkeypatch, tmp_path):
    monkeypatch.setitem(KINDS, "flat", "tests.models.toy_kind:FLAT")
    trees, text, model = tmp_path / "trees.mrg", tmp_path / "text.txt", tmp_path / "model"
    trees.write_text("\n".join(TREES))
    text.write_text("Cats bark\n")
    assert command("train", trees, "--kind", "flat", "--jobs", 1, "-o", model).status == 0

    parser = pickle.loads(pickle.dumps(incparse.load(model)))  # as a worker gets it
    assert next(parser.parse("Dogs purr")).pos() == [("Dogs", "NNS"), ("purr", "VBP")]
    assert command("parse", text, "--model", model).output == "(S (NNS Cats) (VBP bark))\n"
    scores = json.loads(command("evaluate", trees, "--model", model, "--json").output)
    assert scores["f1"] == pytest.approx(50)  # it finds S, but not NP or VP: P = 1 and R = 1/3

    assert "no word-by-word steps" in command("measure", text, "--model", model).messages
    assert "given tags" in command("evaluate", trees, "--model", model, "--gold-tags").messages
    assert (
        "for a trigram"
        in command("trigram", trees, "--model", model, "-o", tmp_path / "t").messages
    )


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_names_code_that_exists(name):
    kind = kind_named(name)
    assert callable(resolve_name(kind.loader)) and resolve_name(kind.trainer).settings.defaults


@pytest.mark.parametrize("name", [name for name in shipped_folders() if name != "large"])
def test_a_shipped_model_has_the_abilities_that_its_kind_declares(name):
    parser = incparse.load(name)
    model = parser.network
    assert parser.can(Ability.STEPS) == isinstance(model, Scorer)
    assert parser.can(Ability.SURPRISAL) == getattr(model, "predicts_words", False)
    assert parser.can(Ability.NODE_STATES) == hasattr(model, "view")
    assert parser.can(Ability.LEXICON) == hasattr(model, "words")


def test_every_missing_ability_can_be_explained():
    assert set(WHEN_MISSING) == set(Ability)
