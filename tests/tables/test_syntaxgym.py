import json

import pytest

from incparse.errors import InputError
from incparse.tables.formulas import Formula
from incparse.tables.syntaxgym import read_suite

VALUES = {(1, "a"): 5.0, (2, "a"): 3.0, (1, "no-gap"): 4.0, (None, "a"): 8.0}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(1;%a%) > (1;%no-gap%)", True),
        ("(1;%a%) - (2;%a%) - 1 = 1", True),
        ("(1;%a%) - [(2;%a%) - 1] = 1", False),
        ("[(1;%a%)>(2;%a%)] & [(2;%a%)>(1;%no-gap%)] ", False),
        ("(1;%a%) < 0 | ((*;%a%) = (1;%a%) + (2;%a%))", True),
        ("(2;%a%) - (1;%a%) > -2.5", True),
        ("[" * 5000 + "1 > 0" + "]" * 5000, True),
    ],
    ids=range(7),
)
def test_a_formula_means_what_its_arithmetic_says(text, expected):
    assert Formula(text).holds(VALUES.get) is expected


@pytest.mark.parametrize("text", ["", "1 >", "[1 > 0", "[1 > 0)", "1 + 2", "1 & 2", "print(1)"])
def test_a_malformed_formula_is_refused(text):
    with pytest.raises(InputError, match="formula"):
        Formula(text)


def test_regions_are_joined_as_a_reader_would_see_them():
    contents = ["As he shot", "", ",", " the Dr", "."]
    regions = [{"region_number": at, "content": text} for at, text in enumerate(contents, 1)]
    item = {"item_number": 7, "conditions": [{"condition_name": "comma", "regions": regions[::-1]}]}
    data = {"meta": {"name": "npz"}, "region_meta": {"4": "subject"}, "items": [item]}
    stimulus = read_suite(json.dumps(data).encode(), "a.json").items[0].conditions["comma"]
    assert stimulus.sentence == "As he shot, the Dr ."  # "Dr." would be one token in two regions
    assert [stimulus.sentence[part.start : part.end] for part in stimulus.regions] == [
        text.strip() for text in contents
    ]
    assert stimulus.words[3].cells == ("npz", "7", "comma", "subject")


def test_a_broken_item_is_named():
    with pytest.raises(InputError, match=r"a\.json: item 1: 'conditions' is missing"):
        read_suite(b'{"items": [{}]}', "a.json")
