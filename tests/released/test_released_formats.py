"""Files that release 0.1.0 wrote still open, and give the results that it gave.

Never write the files in this folder again: they stand for the ones on users' disks. The models
are tiny, and were trained on tests/sentences/short_*.mrg. `large` and `teacher` read with
tiny-gpt2 and tiny-roberta, whose weights are random.
"""

import json

import pytest

from tests.released import results

EXPECTED = json.loads((results.FOLDER / "expected.json").read_bytes())


@pytest.fixture(autouse=True)
def _in_this_folder(monkeypatch):
    monkeypatch.chdir(results.FOLDER)


@pytest.fixture
def output_of(command):
    def run(*arguments):
        outcome = command(*arguments)
        assert outcome.status == 0, outcome.messages
        return outcome.output

    return run


def assert_agrees(found, expected, place="result"):
    """Numbers may differ by rounding, and a JSON object may have gained keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_agrees(found[key], value, f"{place}[{key!r}]")
    elif isinstance(expected, list):
        assert len(found) == len(expected), place
        for index, value in enumerate(expected):
            assert_agrees(found[index], value, f"{place}[{index}]")
    else:
        assert found == pytest.approx(expected, abs=0.005), place


@pytest.mark.parametrize("model", results.MODELS)
def test_a_model_gives_the_same_parses(output_of, model):
    assert_agrees(results.best_parses(output_of, model), EXPECTED["best_parses"][model])


@pytest.mark.parametrize("model", results.MODELS_WITH_STEPS)
def test_a_model_holds_the_same_beam_after_each_word(model):
    assert_agrees(results.beams(model), EXPECTED["beams"][model])


@pytest.mark.parametrize("model", results.LANGUAGE_MODELS)
def test_a_model_gives_the_same_surprisals(model):
    assert_agrees(results.surprisals(model), EXPECTED["surprisals"][model])


@pytest.mark.parametrize("model", results.LANGUAGE_MODELS)
def test_a_model_gives_sentences_the_same_probabilities(model):
    assert_agrees(results.sentence_probabilities(model), EXPECTED["sentence_probabilities"][model])


def test_a_trigram_gives_sentences_the_same_probabilities():
    assert_agrees(results.trigram_probabilities(), EXPECTED["trigram"])


def test_a_saved_run_gives_the_same_report(output_of):
    assert_agrees(results.report(output_of), EXPECTED["report"])
