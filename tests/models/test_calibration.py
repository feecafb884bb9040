"""A model uses its own calibration, and never another model's."""

import json
import math
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import incparse
from incparse.applications.commas import commas
from incparse.applications.lattice import Weights
from incparse.applications.speech import speech
from incparse.language.trigram_files import load_trigram, shipped_trigram
from incparse.locations import home, shipped_folders
from incparse.measures.breakdown import Strain, first_over
from incparse.models.calibration import (
    CALIBRATION,
    Calibration,
    Thresholds,
    model_calibration,
    read_calibration,
)

TEXT = "If it rains we stay at home."
OTHER_MODEL = Path(__file__).parents[1] / "released" / "default"
NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("name", "released_hash", "thresholds"),
    [
        ("default", "84013af5005fdf2c", (4.5, 13.8)),
        ("large", "5db2ab0b8f50b469", (4.7, 12.3)),
        ("paper", "1035e36768fb32ca", (1.2, 2.2)),
    ],
)
def test_a_folder_copied_from_the_first_release_keeps_its_thresholds(
    tmp_path, name, released_hash, thresholds
):
    found = model_calibration(tmp_path, released_hash)
    assert found.breakdown == thresholds
    assert found == read_calibration(shipped_folders()[name] / CALIBRATION)


def test_a_copy_of_the_shipped_trigram_gives_the_same_results(tmp_path):
    copy = Path(shutil.copy(home() / "assets" / "trigram.safetensors.xz", tmp_path / "mine.xz"))
    assert commas(TEXT, load_trigram(copy)) == commas(TEXT, shipped_trigram())
    assert commas(TEXT, shipped_trigram()) != commas(TEXT, shipped_trigram(), weights=Weights())


def test_a_model_without_calibration_is_the_plain_noisy_channel():
    parser = incparse.load(OTHER_MODEL)
    assert parser.calibration == Calibration()
    for candidate in commas(TEXT, parser)[0].candidates:
        assert candidate.score == pytest.approx(candidate.channel + candidate.language)


def test_without_thresholds_only_a_fallback_step_is_a_breakdown():
    strains = [Strain(0, False), Strain(80, True), Strain(80, False), Strain(math.inf, False)]
    assert first_over(strains, Thresholds()) == 3


def test_a_model_uses_the_file_in_its_folder(tmp_path):
    folder = Path(shutil.copytree(OTHER_MODEL, tmp_path / "mine"))
    mine = Calibration(weights={"commas": Weights(language=0.0, bonus=100.0)})
    (folder / CALIBRATION).write_text(json.dumps(mine.as_json()))
    parser = incparse.load(folder)
    winner = commas(TEXT, parser)[0].winner
    assert winner.score == pytest.approx(winner.channel + 100 * winner.text.count(","))
    assert parser.card["hash"] == incparse.load(OTHER_MODEL).card["hash"]


def test_with_no_language_model_the_recognisers_first_choice_wins():
    (result,) = speech("-1.8 the keys have gone\n-2.3 the key shave gone", None)
    assert [each.score for each in result.candidates] == [-1.8, -2.3]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.builds(Thresholds, NUMBERS, NUMBERS | st.just(math.inf)),
    st.dictionaries(st.text(max_size=5), st.builds(Weights, NUMBERS, NUMBERS, NUMBERS), max_size=2),
)
def test_a_calibration_is_read_as_it_was_written(tmp_path_factory, thresholds, weights):
    file, written = tmp_path_factory.getbasetemp() / CALIBRATION, Calibration(thresholds, weights)
    file.write_text(json.dumps(written.as_json(), allow_nan=False))
    assert read_calibration(file) == written


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        '{"format_version": 2, "breakdown": {}, "weights": {}}',
        '{"format_version": 1, "breakdown": {}}',
        '{"format_version": 1, "breakdown": {"other": "13"}, "weights": {}}',
        '{"format_version": 1, "breakdown": {}, "weights": {"commas": {"bonus": NaN}}}',
        '{"format_version": 1, "breakdown": {}, "weights": {"commas": {"bonsu": 1}}}',
    ],
)
def test_a_damaged_file_is_named(tmp_path, content):
    (tmp_path / CALIBRATION).write_text(content)
    with pytest.raises(incparse.InputError, match=r"calibration\.json is damaged"):
        read_calibration(tmp_path / CALIBRATION)
