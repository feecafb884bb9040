"""The Measures page's Mixed model tab: scripts for the table on view, and the data for them."""

import pandas as pd
import streamlit as st

from incparse.measures.mixed_model import MixedModel, python_script, r_script
from incparse.measures.reading_times import READER, ROW, TIME
from incparse.measures.request import PLACE_COLUMNS
from incparse.ui.measures.results import Results
from incparse.ui.measures.tables import download_csv
from incparse.ui.page import plain


def show_mixed_model(results: Results, trials: pd.DataFrame | None) -> None:
    """`trials` are those of the Reading times tab."""
    item = next(iter(results.item_columns), results.names["sentence_id"])
    if trials is None:
        model = MixedModel(_predictors(results), item, keys=_keys(results))
        st.markdown(
            "These scripts read **measures.csv**, from the Table tab, and your **times.csv**, "
            f"which needs the columns {plain(', '.join([READER, *model.keys]))} and {TIME}. Or "
            "upload your times under Reading times, to have them joined and checked for you."
        )
    else:
        model = MixedModel(_predictors(results), item, has_readers=trials[READER].nunique() > 1)
        with st.container(horizontal=True, vertical_alignment="center"):
            download_csv("Download the trials", "trials", lambda: _with_measures(results, trials))
            st.caption(
                f"{len(trials):,} rows: your times beside our measures. The scripts read this."
            )
    for column, language, script in zip(
        st.columns(2), ["R", "Python"], [r_script, python_script], strict=True
    ):
        column.subheader(language)
        column.code(script(model), language.lower(), wrap_lines=True)


def _predictors(results: Results) -> list[str]:
    """The main measure, length and frequency, with whatever spillover of theirs the table has."""
    main = "surprisal" if "surprisal" in results.measures else "attachment_cost"
    return [
        name
        for key, name in results.names.items()
        if key.partition("_prev")[0] in (main, "length", "log_frequency")
        and results.table[name].nunique() > 1
    ]


def _keys(results: Results) -> list[str]:
    """The user's own columns, if they identify a sentence."""
    place = results.names[PLACE_COLUMNS[results.request.by]]
    keys = [*results.item_columns, *results.condition_columns, place]
    is_unique = results.item_columns and not results.table.duplicated(keys).any()
    return keys if is_unique else [results.names["sentence_id"], place]


def _with_measures(results: Results, trials: pd.DataFrame) -> pd.DataFrame:
    table = results.table.rename(columns=lambda name: f"{name}_" if name in trials else name)
    return trials.join(table, on=ROW).drop(columns=ROW)
