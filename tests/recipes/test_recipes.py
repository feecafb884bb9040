import gzip
import json
import lzma
import shutil
import textwrap
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import incparse
from incparse.locations import home, shipped_folders
from incparse.measures.breakdown import Strain
from recipes import models
from recipes.__main__ import app
from recipes.breakdown import lowest_threshold
from recipes.build import Build
from recipes.data import Data
from recipes.prose.overlap import held_out_ngrams, without_overlap
from recipes.prose.reading import cleaned, is_prose, unwrapped
from recipes.prose.sources import SOURCES

TEXTBOOK = home() / "assets" / "sentences" / "textbook_dev.mrg"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    for split in ("masc/train", "gum/train", "masc/dev"):
        (folder / "treebanks" / split).mkdir(parents=True)
        shutil.copy(TEXTBOOK, folder / "treebanks" / split)
    (folder / "prose").mkdir()
    for name in SOURCES:
        (folder / "prose" / f"{name}.txt.xz").write_bytes(lzma.compress(b"The dog barked.\n"))
    return folder


@pytest.mark.parametrize("name", ["paper", "default", "large", "pcfg"])
def test_a_models_recipe_agrees_with_its_card(name, data, tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(Build, "incparse", lambda _, *words: commands.append(list(words)))
    getattr(models, name)(Build(Data(data), tmp_path / "out"))
    words, card = commands[-1], json.loads((shipped_folders()[name] / "model.json").read_text())
    options = list(pairwise(words))
    training = card["training"]

    assert dict(options)["--kind"] == card["kind"]
    assert dict(options).get("--epochs") == training.get("epochs")
    assert dict(options).get("--gold-weight", 1) == training["gold_weight"]
    for setting in (value for option, value in options if option == "--set"):
        key, value = setting.split("=")
        assert str(card["settings"][key]) == value
    prose = [word.name for word in words if isinstance(word, Path) and word.suffix == ".xz"]
    listed = training.get("self_training", {}).get("files", {})
    assert prose == [Path(file).name for file in listed]


def test_a_recipe_writes_only_in_the_named_folder_and_replaces_nothing_unasked(data, tmp_path):
    output = tmp_path / "out"
    run("optionality", data, "-o", output)
    (file,) = (path for path in output.rglob("*") if path.is_file())
    assert (home() / file.relative_to(output)).is_file()  # it has the shipped file's place
    counts = json.loads(gzip.decompress(file.read_bytes()))
    assert counts["DT"][""] == 2 * TEXTBOOK.read_text().count("(DT ")
    file.write_text("mine")
    with pytest.raises(incparse.InputError, match="--overwrite"):
        run("optionality", data, "-o", output)
    assert file.read_text() == "mine"


def test_missing_data_is_named(tmp_path):
    with pytest.raises(incparse.InputError, match=r"masc.train is missing"):
        run("trigram", tmp_path, "-o", tmp_path / "out")


def test_calibrating_changes_only_the_part_asked_for(tmp_path):
    folder = Path(shutil.copytree(shipped_folders()["default"], tmp_path / "mine"))
    trees = tmp_path / "dev.mrg"
    trees.write_text("".join(TEXTBOOK.read_text().splitlines(keepends=True)[:8]))
    before = incparse.load().calibration
    run("calibrate", folder, "--dev", trees, "--only", "breakdown")
    after = incparse.load(folder).calibration
    assert after.weights == before.weights
    assert 0 < after.breakdown.other < before.breakdown.other  # these sentences are easy
    with pytest.raises(incparse.InputError, match="needs --data"):
        run("calibrate", folder, "--dev", trees, "--only", "speech")


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 400), min_size=1, max_size=3), st.integers(0, 300))
def test_a_threshold_is_the_lowest_that_few_enough_sentences_pass(hard, easy):
    peaks = [quarters / 8 for quarters in hard] + [1.0] * easy
    threshold = lowest_threshold([[Strain(bits, False)] for bits in peaks], loose_verb=False)
    allowed = 0.0125 * len(peaks)
    assert sum(bits > threshold for bits in peaks) <= allowed
    assert sum(bits > threshold - 0.1001 for bits in peaks) > allowed


def test_wrapped_paragraphs_are_joined_and_headings_dropped():
    first = (
        "The river rose all night, and by morning it had covered the lower fields. " * 4
        + "It fell."
    )
    second = "Nobody in the village [ 1 2 ] could remember a ﬂood as high as this one [ 3 ] ."
    document = "\n".join(["The Flood", textwrap.fill(first, 60), textwrap.fill(second, 60)])
    assert list(filter(is_prose, map(cleaned, unwrapped(document)))) == [
        first,
        "Nobody in the village could remember a flood as high as this one.",
    ]


def test_text_from_a_treebank_is_kept_out_of_the_prose():
    tokens = (
        "We did n't see the old man who lived by the sea , and so we went home early that day ."
    )
    held_out, other = held_out_ngrams([tokens]), "Rain fell on the roof."
    brief = "They said: we didn’t see the old man who sang."
    assert without_overlap([other, brief], held_out) == [other]
    assert without_overlap([other, tokens.replace(" n't", "n't")], held_out) == []
