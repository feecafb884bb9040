import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.tables.layout import AmbiguityError, TableFormat
from incparse.tables.reading_times import numbers, read_times

# Each country's separator of thousands, and its decimal mark.
STYLES = [("", "."), (",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", ".")]


@given(st.lists(st.integers(500, 490_000), max_size=6), st.sampled_from(STYLES), st.integers(0, 2))
def test_times_are_read_as_any_country_writes_them(tenths, style, decimals):
    times = [round(tenth / 10, decimals) for tenth in [3125, *tenths]]
    marks = str.maketrans(dict(zip(",.", style, strict=True)))
    cells = pd.Series([f"{time:,.{decimals}f}".translate(marks) for time in times])
    assert numbers(cells).tolist() == times


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["1.250", "312", "480"], 1250),
        (["1,250", "312"], 1250),
        (["1,250", "0,312"], 1.25),
        (["1.250", "1", "2"], 1.25),
        (["480.125", "312"], 480.125),
    ],
)
def test_other_times_tell_thousands_from_decimals(cells, first):
    assert numbers(pd.Series(cells))[0] == first


def test_times_that_could_all_be_either_are_asked_about():
    cells = pd.Series(["1,250", "2,300", "NA"], name="rt")
    with pytest.raises(AmbiguityError, match=r"1250, or 1\.25\?"):
        numbers(cells)
    assert [numbers(cells, mark)[1] for mark in ".,"] == [2300, 2.3]


def test_reading_times_are_bounded_by_their_cells(monkeypatch):
    monkeypatch.setattr("incparse.tables.reading_times.MAX_CELLS", 10)
    with pytest.raises(InputError, match="over 5 rows"):
        read_times(b"item,rt\n" + b"1,300\n" * 6, "a.csv", ["item"], TableFormat())
