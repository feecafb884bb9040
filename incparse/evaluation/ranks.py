"""The paper's Table 1: where the right candidate ranks in its forest, by the forest's size.

Each word is ranked given the right tree so far and its right tag. Ties count against the right
candidate. The end of a sentence is not a word, and a forest of one offers nothing to rank.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from incparse.evaluation.parseval import percent
from incparse.grammar.steps import Step
from incparse.search.timeline import Forest

BINS = 18
# The model and the two baselines, each with the prefix of its keys in a report.
RANKERS = {"model": "", "frequent": "frequent_path_", "lowest": "lowest_attachment_"}

# Costa, Lombardo, Frasconi and Soda (2001), on section 23 of the Wall Street Journal.
PAPER_BINS = pd.DataFrame(
    [
        (2, 7, 1.18, 88, 2727),
        (8, 14, 1.22, 90, 2738),
        (15, 20, 1.27, 88, 2734),
        (21, 29, 1.27, 88, 2913),
        (30, 39, 1.57, 84, 2895),
        (40, 49, 1.43, 84, 2974),
        (50, 61, 1.51, 85, 2845),
        (62, 75, 1.70, 79, 2790),
        (76, 89, 1.64, 82, 2810),
        (90, 103, 1.56, 84, 2885),
        (104, 123, 1.69, 83, 2974),
        (124, 145, 1.61, 83, 2909),
        (146, 176, 1.68, 82, 2995),
        (177, 207, 1.93, 79, 2984),
        (208, 255, 1.82, 81, 2969),
        (256, 330, 1.86, 82, 2998),
        (331, 476, 2.26, 77, 2989),
        (477, 2542, 3.74, 67, 2304),
    ],
    columns=["smallest", "largest", "mean_rank", "first_position", "count"],
)
PAPER_OVERALL = {"first_position": 82.67, "mean_rank": 1.70}
PAPER_BEAM = 100
PAPER_PARSES = {"precision": 64.89, "recall": 57.84, "f1": 61.16, "crossing": 2.76, "parsed": 97.0}


class WordRank(NamedTuple):
    """Ranks count from 1. They are 0 where the forest has no right candidate."""

    forest: int  # its size
    model: int = 0
    frequent: int = 0  # by the path's frequency in training, then by the lowest anchor
    lowest: int = 0  # by the lowest anchor, then by the path's frequency


def word_rank(forest: Forest, right: Step) -> WordRank:
    index, rank = forest.index(right), forest.rank(right)
    if index is None or rank is None:
        return WordRank(len(forest))
    frequency, depth = forest.universe.counts[forest.paths], forest.depths
    return WordRank(
        len(forest), rank, _rank(frequency, depth, index), _rank(depth, frequency, index)
    )


def _rank(key: np.ndarray, tiebreak: np.ndarray, index: int) -> int:
    tied = (key == key[index]) & (tiebreak >= tiebreak[index])
    return int(np.count_nonzero((key > key[index]) | tied))


def count_ranks(words: Iterable[WordRank]) -> pd.DataFrame:
    """One row for each size of forest. These add up, so a table can be made from any selection."""
    ranks = pd.DataFrame(list(words), columns=list(WordRank._fields), dtype=int)
    counts = ranks[["forest"]].assign(count=ranks["model"] > 0, uncovered=ranks["model"] == 0)
    for ranker in RANKERS:
        counts[f"{ranker}_sum"], counts[f"{ranker}_first"] = ranks[ranker], ranks[ranker] == 1
    return counts.groupby("forest").sum().astype(int)


def bin_edges(counts: pd.Series, bins: int) -> list[tuple[int, int]]:
    """The smallest and largest size of each bin. One size is never split between bins."""
    sizes, words = counts.index.tolist(), counts.to_numpy()
    edges, first = [], 0
    for remaining in range(min(bins, len(sizes)), 0, -1):
        filled = words[first : len(words) - remaining + 1].cumsum()
        last = first + int(np.abs(filled - words[first:].sum() / remaining).argmin())
        edges.append((sizes[first], sizes[last]))
        first = last + 1
    return edges


def rank_report(counts: pd.DataFrame, bins: int = BINS) -> dict[str, Any]:
    """Table 1 under the key `bins`, and the same figures over all ranked words."""
    ranked = counts[(counts.index > 1) & (counts["count"] > 0)]
    uncovered, ranked_words = int(counts["uncovered"].sum()), int(ranked["count"].sum())
    return {
        **_figures(ranked),
        "ranked_words": ranked_words,
        "single_candidate_words": int(counts["count"].sum()) - ranked_words,
        "no_right_candidate": uncovered,
        "first_position_counting_those": percent(
            ranked["model_first"].sum(), ranked_words + uncovered
        ),
        "mean_forest": float((ranked.index * ranked["count"]).sum() / (ranked_words or 1)),
        "bins": [
            {"smallest": smallest, "largest": largest, "count": int(rows["count"].sum())}
            | _figures(rows)
            for smallest, largest in bin_edges(ranked["count"], bins)
            for rows in [ranked.loc[smallest:largest]]
        ],
    }


def _figures(ranked: pd.DataFrame) -> dict[str, float]:
    sums = ranked.sum()
    figures = {}
    for ranker, prefix in RANKERS.items():
        figures[f"{prefix}mean_rank"] = float(sums[f"{ranker}_sum"] / (sums["count"] or 1))
        figures[f"{prefix}first_position"] = float(percent(sums[f"{ranker}_first"], sums["count"]))
    return figures


_HEADINGS = {
    "mean_rank": "R",
    "first_position": "% first",
    "count": "Words",
    "frequent_path_mean_rank": "Frequent path R",
    "frequent_path_first_position": "Frequent path %",
    "lowest_attachment_mean_rank": "Lowest R",
    "lowest_attachment_first_position": "Lowest %",
}


def table_from_bins(bins: Sequence[dict[str, Any]] | pd.DataFrame) -> pd.DataFrame:
    """Table 1 with readable headings."""
    rows = pd.DataFrame(bins)
    table = rows[[key for key in _HEADINGS if key in rows]].rename(columns=_HEADINGS)
    sizes = [f"{row['smallest']}–{row['largest']}" for row in rows.to_dict("records")]
    table.insert(0, "Forest size", pd.Series(sizes, dtype=str))
    return table
