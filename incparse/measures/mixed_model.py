"""Scripts in R and in Python that fit a mixed model to a table of measures and reading times."""

import json
from collections.abc import Sequence
from string import Template
from typing import NamedTuple

from incparse.locations import home


class MixedModel(NamedTuple):
    """All names are columns. The time is always `rt`, and the reader `reader`."""

    predictors: Sequence[str]  # ours, so they are valid names in both languages
    item: str
    has_readers: bool = True
    # Without keys, trials.csv holds all. With them, times.csv is joined to measures.csv by them.
    keys: Sequence[str] = ()


def r_script(model: MixedModel) -> str:
    keys = ", ".join(map(json.dumps, model.keys))
    joined = f'merge(read_table("times.csv"), read_table("measures.csv"), by = c({keys}))'
    effects = [f"(1 | {group})" for group in _groups(model)]
    return _filled(
        "R",
        model,
        trials=joined if model.keys else 'read_table("trials.csv")',
        terms=" +\n    ".join([*model.predictors, *effects]),
    )


def python_script(model: MixedModel) -> str:
    keys = json.dumps(list(model.keys))
    joined = f'pd.read_csv("times.csv").merge(pd.read_csv("measures.csv"), on={keys})'
    return _filled(
        "py",
        model,
        trials=joined if model.keys else 'pd.read_csv("trials.csv")',
        predictors=json.dumps(list(model.predictors)),
        groups=json.dumps(_groups(model)),
    )


def _groups(model: MixedModel) -> list[str]:
    return ["reader", "item"] if model.has_readers else ["item"]


def _filled(suffix: str, model: MixedModel, **fields: str) -> str:
    """A JSON string is a valid string in both languages, so no column's name can become code."""
    template = (home() / "assets" / "measures" / f"mixed_model.{suffix}.txt").read_text("utf-8")
    return Template(template).substitute(item=json.dumps(model.item), **fields)
