import runpy
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from incparse.errors import InputError
from incparse.measures.mixed_model import MixedModel, python_script, r_script
from incparse.measures.reading_times import Matching, first_position, join_times

WORDS = pd.DataFrame(
    {
        "item": ["01", "01", "01", "02", "02"],
        "word_index": [1, 2, 3, 1, 2],
        "word": ["It", "then", "fell.", "We", "ran."],
        "row": range(5),
    }
)
BY_POSITION = Matching({"set": "item", "at": "word_index"}, "at", word="text", reader="who")


def trials_of(*rows):
    trials = pd.DataFrame([row.split() for row in rows], columns=["who", "set", "at", "text", "ms"])
    return trials, trials["ms"].astype(float)


@pytest.mark.parametrize("word", ["text", ""])
@pytest.mark.parametrize("first", [0, 1])
def test_times_fall_on_their_words_whether_they_count_from_0_or_1(first, word):
    trials, times = trials_of(f"a 1 {first} it 300", f"a 1.0 {first + 2} FELL 500")
    matching = BY_POSITION._replace(word=word)
    matching = matching._replace(first=first_position(WORDS, trials, matching))
    joined = join_times(WORDS, trials, times, matching).trials
    assert joined[["row", "rt"]].to_numpy().tolist() == [[0, 300], [2, 500]]


def test_rows_with_no_word_or_another_word_are_left_over():
    trials, times = trials_of("a 1 1 It 300", "a 9 1 No 310", "a 2 2 walked 320")
    joined = join_times(WORDS, trials, times, BY_POSITION)
    assert (list(joined.trials["rt"]), list(joined.unmatched)) == ([300], [1])
    assert (list(joined.other_words), joined.examples) == ([2], [("walked", "ran.")])


def test_a_region_takes_the_sum_of_a_readers_words_or_nothing():
    trials, times = trials_of("a 1 1 It 300", "a 1 2 then 400", "b 1 1 It 200", "b 1 3 fell 500")
    joined = join_times(WORDS.assign(row=[0, 0, 1, 2, 2]), trials, times, BY_POSITION).trials
    assert joined.to_numpy().tolist() == [["a", 700, 0], ["b", 500, 1]]


def test_columns_that_do_not_identify_a_word_are_refused():
    with pytest.raises(InputError, match="Match on more columns"):
        join_times(WORDS, *trials_of("a 1 1 It 300"), Matching({"at": "word_index"}))


@pytest.fixture(params=["joined", "apart"])
def planted(request, tmp_path, monkeypatch):
    """A model, and its files, in which a bit of surprisal adds 0.1 to the log time."""
    random, item = np.random.default_rng(0), 'Ítem "no"'
    words = pd.DataFrame({item: np.repeat(range(8), 5), "word_index": [*range(5)] * 8})
    words["surprisal"], words["length"] = random.uniform(1, 9, (2, len(words)))
    trials = words.merge(pd.DataFrame({"reader": range(6)}), how="cross")
    effects = random.normal(0, 0.2, 6)[trials["reader"]] + random.normal(0, 0.2, 8)[trials[item]]
    trials["rt"] = np.exp(5 + 0.1 * trials["surprisal"] + effects + random.normal(0, 0.02, 240))
    monkeypatch.chdir(tmp_path)
    words.to_csv("measures.csv", index=False, encoding="utf-8-sig")
    trials.to_csv("trials.csv", index=False, encoding="utf-8-sig")
    trials[["reader", item, "word_index", "rt"]].to_csv("times.csv", index=False)
    keys = [item, "word_index"] if request.param == "apart" else []
    return MixedModel(["surprisal", "length"], item, keys=keys)


def test_the_python_script_recovers_a_planted_effect(planted, tmp_path):
    (tmp_path / "model.py").write_text(python_script(planted))
    fit = runpy.run_path("model.py")["fit"]
    assert fit.params["surprisal"] == pytest.approx(0.1, abs=0.005)
    assert sorted(fit.model.exog_vc.names) == ["item", "reader"]


def test_the_r_script_recovers_a_planted_effect(planted, tmp_path):
    if not shutil.which("Rscript") or subprocess.call(["Rscript", "-e", "find.package('lme4')"]):
        pytest.skip("needs R with lme4")
    report = 'cat("\\n", fixef(fit)[["surprisal"]], length(ranef(fit)))'
    (tmp_path / "model.R").write_text(r_script(planted) + report)
    output = subprocess.run(["Rscript", "model.R"], capture_output=True, check=True).stdout
    assert list(map(float, output.split()[-2:])) == pytest.approx([0.1, 2], abs=0.005)
