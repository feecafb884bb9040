import numpy as np
import pandas as pd
import pytest
from scipy import stats

from incparse.measures import effects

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
