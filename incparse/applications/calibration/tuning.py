"""Each task's tuned weights and measured results: one JSON file a task in assets/applications."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from incparse.applications.lattice import Weights
from incparse.jobs.files import whole_file
from incparse.locations import home


def assets() -> Path:
    return home() / "assets" / "applications"


def weights_for(task: str, name: str) -> Weights:
    """For the language model of that name. One that was not tuned takes those of `default`."""
    tuned = _read(task)["weights"]
    return Weights(**tuned.get(name, tuned.get("default", {})))


def results_for(task: str) -> list[dict[str, Any]]:
    """Rows of data, metric, better, items, sample, scores by system and intervals by system."""
    rows: list[dict[str, Any]] = _read(task)["results"]
    return rows


def store(
    task: str,
    weights: Mapping[str, Weights | Mapping[str, float]] | None = None,
    results: Sequence[Mapping[str, Any]] = (),
) -> None:
    """Add to what is stored. A row with the same data, metric and items gains the new systems."""
    content = _read(task)
    for name, each in (weights or {}).items():
        content["weights"][name] = each._asdict() if isinstance(each, Weights) else dict(each)
    rows = {_identity(row): row for row in content["results"]}
    for row in results:
        old = rows.get(_identity(row), {})
        by_system = {key: old.get(key, {}) | row.get(key, {}) for key in ("scores", "intervals")}
        rows[_identity(row)] = {**row, **by_system}
    content["results"] = list(rows.values())
    with whole_file(assets() / f"{task}.json") as file:
        file.write_text(json.dumps(content, indent=1) + "\n", "utf-8")


def _identity(row: Mapping[str, Any]) -> tuple[Any, ...]:
    return row["data"], row["metric"], row["items"]


def _read(task: str) -> dict[str, Any]:
    file = assets() / f"{task}.json"
    return json.loads(file.read_bytes()) if file.exists() else {"weights": {}, "results": []}
