import runpy

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from incparse.errors import InputError
from incparse.locations import home
from incparse.measures import effects
from incparse.measures.frame import measure_frame
from incparse.measures.reading_times import mean_times
from incparse.tables.layout import TableFormat
from incparse.tables.reading_times import numbers, read_times

ROWS = pd.DataFrame(
    {
        "sentence_id": [1, 1, 1, 2, 2, 3],
        "word_index": [1, 2, 3, 1, 2, 1],
        "word": ["It", "then", "fell.", "It", "fell.", "No"],
        "item": ["01", "01", "01", "02", "02", "03"],
        "surprisal": [1, 2, 4, 8, None, 16],
    }
)


@pytest.mark.parametrize(
    ("critical", "first"),
    [(["3", "2", ""], 1), (["2", "1.0", "x"], 0), (["Fell", "fell.", "fell"], 1)],
)
def test_the_critical_word_is_found_by_position_or_by_name(critical, first):
    cells = pd.Series(np.repeat(critical, [3, 2, 1]))
    assert list(effects.word_offsets(ROWS, cells, ROWS["item"], first).fillna(99)) == [
        -2,
        -1,
        0,
        -1,
        0,
        99,
    ]


@pytest.mark.parametrize(("items", "expected"), [("11", [4, 4]), ("12", [4])])
def test_a_critical_word_that_occurs_twice_is_placed_by_its_item_or_not_at_all(items, expected):
    words = ["Who", "is", "he", "is", "Who", "is", "he", "are"]
    rows = pd.DataFrame({"sentence_id": np.repeat([1, 2], 4), "word_index": [1, 2, 3, 4] * 2})
    critical, item = (pd.Series(np.repeat(each, 4)) for each in (["is", "are"], list(items)))
    places = effects.word_offsets(rows.assign(word=words), critical, item)
    assert list(rows["word_index"][places == 0]) == expected


def test_a_critical_region_is_counted_in_regions():
    rows = ROWS.assign(region=[1, 1, 2, 1, 2, 1])
    assert list(effects.region_offsets(rows, pd.Series(["2"] * 6))) == [-1, -1, 0, -1, 0, -1]


def test_a_region_is_summed_and_is_missing_if_one_of_its_words_is():
    design = pd.DataFrame({"condition": "a", "item": ROWS["item"], "place": 1})
    values = effects.item_values(ROWS, "surprisal", design)
    assert dict(zip(values["item"], values["value"], strict=True)) == {"01": 7, "03": 16}


def test_the_effect_has_the_interval_of_a_paired_test():
    hard, easy = [5.0, 7.5, 6.0, 9.0], [4.0, 4.5, 6.5, 5.0]
    values = pd.DataFrame(
        {"condition": [*"hhhheeeee"], "item": [*"123443215"], "value": [*hard, *easy[::-1], 1]}
    )
    found = effects.item_effects(values.assign(place=0), "h", "e")
    mean = effects.means(found, ["place"]).iloc[0]
    expected = stats.ttest_rel(hard, easy).confidence_interval()
    assert (mean["items"], mean["low"], mean["high"]) == pytest.approx((4, *expected))


def test_reading_times_are_averaged_over_readers():
    content = b"Times\nItem;Word Index;RT\n1;2;300,5\n1.0;2;399,500\n2;1;NA\n3;1;250\n9;9;1\n"
    trials = read_times(content, "times.csv", list(ROWS.columns), TableFormat())
    found = mean_times(ROWS, trials, ["item", "word_index"], numbers(trials["RT"]))
    assert list(found.fillna(0)) == [0, 350, 0, 0, 0, 250]
    with pytest.raises(InputError, match="Match on more columns"):
        mean_times(ROWS, trials, ["word_index"], numbers(trials["RT"]))


def test_the_python_example_recovers_a_planted_effect(toy, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    sentences = [" ".join(random.choice(["dogs", "chased", "cats", "the"], 5)) for _ in range(8)]
    words = measure_frame(toy, sentences, beam=5, spillover=1)
    times = words.merge(pd.DataFrame({"subject": range(8)}), how="cross")
    noise = random.normal(0, 0.01, len(times))
    times["rt"] = np.exp(5 + 0.1 * times["surprisal"] + 0.1 * times["subject"] + noise)
    monkeypatch.chdir(tmp_path)
    words.to_csv("measures.csv", index=False)
    times[["subject", "sentence_id", "word_index", "rt"]].to_csv("times.csv", index=False)
    example = runpy.run_path(home() / "assets" / "measures" / "mixed_model.py")
    assert example["model"].fit().params["surprisal"] == pytest.approx(0.1, abs=0.01)
