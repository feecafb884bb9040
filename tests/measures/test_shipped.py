"""The table of measures from the models that users get."""

import io

import pandas as pd
import pytest

from incparse.locations import home

HINDSIGHT = ["end_surprisal", "depth", "embedding_depth", "status"]


def test_later_words_change_only_the_measures_of_hindsight(shipped):
    texts = ["Jane can't see the man", "Jane can't see the man's dog.", "Jane can't see the light."]
    frames = [shipped.measure(text, 20, next_word_entropy=True).head(4) for text in texts]
    first, *others = (frame.drop(columns=HINDSIGHT) for frame in frames)
    for other in others:
        pd.testing.assert_frame_equal(first, other, atol=1e-3)


def test_the_command_gives_the_table_of_the_python_api_with_any_number_of_jobs(paper, command):
    file = home() / "assets" / "measures" / "example.csv"
    one, two = (command("measure", file, "--model", "paper", "--jobs", jobs) for jobs in (1, 2))
    assert (one.status, one.output) == (0, two.output)
    written, frame = pd.read_csv(io.StringIO(one.output)), paper.measure(file)
    assert list(written.columns) == list(frame.columns)
    assert list(written.attachment_cost) == pytest.approx(list(frame.attachment_cost))
