"""The table of measures as a pandas DataFrame."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from incparse.measures.columns import Value
from incparse.measures.request import Request
from incparse.measures.table import Column, MeasureTable
from incparse.models.protocols import BaseParser
from incparse.tables.layout import Layout
from incparse.tables.sentence_rows import stimuli_from_lines, stimuli_from_running_text
from incparse.tables.stimuli import read_stimuli, refuse_column_options, stimuli_from_table
from incparse.tables.stimulus import Stimuli
from incparse.tables.table import Row, Table, distinct_names

Source = str | os.PathLike[str] | Iterable[str] | pd.DataFrame

_LISTS = ("columns", "region_columns", "group_by", "fill_down", "sheet", "spillover_columns")
_DTYPES: dict[type, Any] = {int: "Int64", float: "float64", str: "str"}


def measure_frame(parser: BaseParser, source: Source, **options: Any) -> pd.DataFrame:
    """One row a word, for a sentence, sentences, a DataFrame of stimuli or the Path of a file.

    The options are the fields of Request and of Layout. The frame's attrs["notes"] say how the
    source was read.
    """
    for name in _LISTS:
        if isinstance(options.get(name), str):
            options[name] = [options[name]] if options[name] else []
    if "header" in options:
        options["header"] = str(options["header"])  # a line's number, or None
    if options.get("spillover_columns"):
        options.setdefault("spillover", 1)
    of_layout = {field.name for field in fields(Layout)} & set(options)
    layout = Layout(**{name: options.pop(name) for name in of_layout})
    table = MeasureTable(parser, _stimuli(source, layout), Request(**options))
    frame = frame_from_rows(table.header, table.columns, list(table.in_file_order(table)))
    frame.attrs["notes"] = table.notes
    return frame


def frame_from_rows(
    header: Sequence[str], columns: Sequence[Column], rows: Sequence[Sequence[Value]]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.Series([row[index] for row in rows], dtype=_DTYPES[column.kind])
            for index, (name, column) in enumerate(zip(header, columns, strict=True))
        }
    )


def _stimuli(source: Source, layout: Layout) -> Stimuli:
    if isinstance(source, os.PathLike):
        with Path(source).open("rb") as file:
            return read_stimuli(file, str(source), layout)
    if isinstance(source, pd.DataFrame):
        cells = source.astype(object).where(source.notna(), "").to_numpy()
        rows = [Row(number, tuple(map(str, row))) for number, row in enumerate(cells, 1)]
        columns = distinct_names(map(str, source.columns))
        return stimuli_from_table(Table("The DataFrame", columns, rows.__iter__), layout)
    refuse_column_options("The text", layout)
    if layout.running_text:
        lines = source.splitlines() if isinstance(source, str) else source
        return stimuli_from_running_text("The text", lines, layout)
    texts = enumerate([source] if isinstance(source, str) else source, 1)
    rows = [Row(number, (text if pd.notna(text) else "",)) for number, text in texts]
    return stimuli_from_lines("The text", rows.__iter__, layout)
