from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.evaluation.ranks import PAPER_BINS, PAPER_OVERALL, WordRank, count_ranks, rank_report

WORDS = st.integers(1, 30).flatmap(
    lambda size: st.integers(0, size).map(lambda rank: WordRank(size, rank, rank, rank))
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(WORDS, max_size=80), st.integers(1, 20))
def test_each_bin_holds_the_figures_of_its_words(words, bins):
    table = rank_report(count_ranks(words), bins)
    ranked = [word for word in words if word.forest > 1 and word.model]
    assert len(table["bins"]) == min(bins, len({word.forest for word in ranked}))
    assert sum(row["count"] for row in table["bins"]) == len(ranked)
    assert table["no_right_candidate"] == sum(not word.model for word in words)
    for row in table["bins"]:
        ranks = [word.model for word in ranked if row["smallest"] <= word.forest <= row["largest"]]
        assert row["count"] == len(ranks)
        assert row["mean_rank"] == pytest.approx(mean(ranks))
        assert row["first_position"] == pytest.approx(100 * ranks.count(1) / len(ranks))


def test_bins_are_of_equal_count_where_the_sizes_allow():
    words = [WordRank(size, 1, 1, 1) for size in range(2, 182)]
    assert [row["count"] for row in rank_report(count_ranks(words))["bins"]] == [10] * 18


def test_the_papers_bins_come_to_its_overall_figures():
    for key, overall in PAPER_OVERALL.items():
        weighted = (PAPER_BINS[key] * PAPER_BINS["count"]).sum() / PAPER_BINS["count"].sum()
        assert weighted == pytest.approx(overall, rel=0.01)
