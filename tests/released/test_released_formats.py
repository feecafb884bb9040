"""Files beside this one were written by the first release. Never write them again.

The expected values are what that release gave for them.
"""

import json
from pathlib import Path

import pytest

import incparse

FOLDER = Path(__file__).parent


@pytest.mark.parametrize(
    ("kind", "tree", "log_probability"),
    [
        ("paper", "(X (POS Maria) (POS admires) (DT the) (DT zebra) (POS .))", -105.0038),
        (
            "default",
            "(S (NP (NNP Maria)) (VP (VBD admires) (NP (DT the)) (NP (NNP zebra))) (. .))",
            -71.4016,
        ),
    ],
)
def test_a_model_folder_of_format_1_means_what_it_did(kind, tree, log_probability):
    best = incparse.load(FOLDER / kind).read("Maria admires the zebra.", 10).best
    assert str(best.root) == tree
    assert best.log_probability == pytest.approx(log_probability, abs=0.01)


def test_a_saved_run_of_format_1_scores_as_it_did(command):
    totals = json.loads(command("evaluate", FOLDER / "run.json", "--json").output)
    assert (totals["sentences"], totals["mean_rank"], totals["first_position"]) == (5, 1.4, 60)
    assert totals["f1"] == pytest.approx(59.09, abs=0.01)
    assert [row["sentences"] for row in totals["causes"]] == [2, 0, 1, 0]
