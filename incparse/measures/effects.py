"""From per-word measures to condition means and to the effect in each item.

Functions here take rows with our own column names: sentence_id, word_index, word and so on.
"""

import pandas as pd
from scipy import stats

from incparse.measures.columns import MEASURES
from incparse.tables.cells import bare

_AGGREGATES: dict[object, str] = {sum: "sum", max: "max", None: "mean"}


def region_offsets(rows: pd.DataFrame, critical: pd.Series, first: int = 1) -> pd.Series:
    """Each row's distance in regions from the critical one, whose number counts from `first`."""
    return rows["region"].astype(float) - (pd.to_numeric(critical, errors="coerce") + 1 - first)


def word_offsets(
    rows: pd.DataFrame, critical: pd.Series, items: pd.Series, first: int = 1
) -> pd.Series:
    """Each row's distance from its sentence's critical word; missing if that is not found.

    `critical` gives either the word's position, counted from `first`, or the word itself.
    """
    numbered = pd.to_numeric(critical, errors="coerce") + 1 - first
    named = rows["sentence_id"].map(_named_positions(rows, critical, items)).astype(float)
    return rows["word_index"].astype(float) - numbered.fillna(named)


def _named_positions(rows: pd.DataFrame, critical: pd.Series, items: pd.Series) -> pd.Series:
    """By sentence, the position of the word that `critical` names.

    If the word occurs twice, the item's other sentences decide: the occurrence nearest to their
    critical words is meant. If they cannot decide, the sentence has no position.
    """
    names = critical.map(bare)
    is_named = (rows["word"].map(bare) == names) & (names != "")
    found = rows.assign(item=items).loc[is_named, ["sentence_id", "item", "word_index"]]
    found = found.drop_duplicates().astype({"word_index": float})
    is_sure = ~found["sentence_id"].duplicated(keep=False)
    usual = found["item"].map(found[is_sure].groupby("item")["word_index"].median()).astype(float)
    distance = (found["word_index"] - usual).abs()
    nearest = found[distance == distance.groupby(found["sentence_id"]).transform("min")]
    return nearest.drop_duplicates("sentence_id", keep=False).set_index("sentence_id")["word_index"]


def item_values(rows: pd.DataFrame, measure: str, design: pd.DataFrame) -> pd.DataFrame:
    """One `value` for each condition, item and place; `design` gives those three for each row.

    The rows of a sentence that share a place are combined as the tokens of a word are.
    """
    combine = MEASURES[measure].combine if measure in MEASURES else None
    how = _AGGREGATES.get(combine, "last")
    values = design.assign(sentence=rows["sentence_id"], value=rows[measure].astype(float))
    values = values.loc[rows.sort_values(["sentence_id", "word_index"], kind="stable").index]
    cells = ["condition", "item", "place"]
    sentences = values.groupby([*cells, "sentence"], sort=False)["value"].agg(how, skipna=False)
    return sentences.dropna().groupby(cells, sort=False).mean().reset_index()


def means(values: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean of `value` over items, with Student's 95% interval, which needs two of them."""
    found = values.groupby(by, sort=False)["value"].agg(mean="mean", error="sem", items="count")
    reach = found.pop("error") * stats.t.ppf(0.975, found["items"] - 1)
    found["low"], found["high"] = found["mean"] - reach, found["mean"] + reach
    return pd.DataFrame(found.reset_index())


def item_effects(values: pd.DataFrame, condition: str, control: str) -> pd.DataFrame:
    """The condition less the control, as `value`, for each item and place that has both."""
    indexed = values.set_index(["item", "place"])
    one, other = (indexed["value"][indexed["condition"] == name] for name in (condition, control))
    return (one - other).dropna().reset_index()
