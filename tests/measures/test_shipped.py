"""The table of measures from the models that users get."""

import io

import pandas as pd
import pytest

from incparse.locations import home
from incparse.measures.breakdown import breakdown
from incparse.measures.request import Request
from incparse.measures.table import MeasureTable
from incparse.tables.layout import Layout
from incparse.tables.stimuli import read_stimuli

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


def test_the_table_breaks_down_where_the_player_does(shipped):
    texts = [
        "The horse raced past the barn fell.",
        "The dog barked.",
        "While Ann read the book fell.",
    ]
    stimuli = read_stimuli(io.BytesIO("\n".join(texts).encode()), "a.txt", Layout())
    found = [each.breakdown for each in MeasureTable(shipped, stimuli, Request(beam=1))]
    timelines = [shipped.read(text, 1) for text in texts]
    moments = [breakdown(timeline, timeline.thresholds) for timeline in timelines]
    assert [bool(place) for place in found] == [moment is not None for moment in moments]
    assert any(found) or not shipped.scorer.predicts_words
    assert not found[1]
