"""What the stored benchmark results say of one model: which baselines it does not beat."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from incparse.models.folder import KINDS

Row = Mapping[str, Any]  # as tuning.results_for gives them

_CEILINGS = ("oracle",)


class Doubt(NamedTuple):
    row: Row
    baseline: str
    behind: bool  # or else ahead, but with the baseline's score inside its 95% interval


def rows_with(model: str, rows: Sequence[Row]) -> list[Row]:
    """Those that score it; a sample only where the whole set does not."""
    scored = [row for row in rows if model in row["scores"]]
    whole = {(row["data"], row["metric"]) for row in scored if not row["sample"]}
    return [row for row in scored if not row["sample"] or (row["data"], row["metric"]) not in whole]


def baselines(row: Row) -> list[str]:
    return [name for name in row["scores"] if name not in (*KINDS, *_CEILINGS)]


def doubts(model: str, rows: Sequence[Row]) -> Iterator[Doubt]:
    for row in rows:
        own, sign = row["scores"][model], 1 if row["better"] == "higher" else -1
        low, high = row.get("intervals", {}).get(model, (own, own))
        for baseline in baselines(row):
            other = row["scores"][baseline]
            if (behind := sign * (own - other) <= 0) or low <= other <= high:
                yield Doubt(row, baseline, behind)
