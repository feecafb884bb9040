"""The table of measures as a pandas DataFrame."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from incparse.measures.columns import Value
from incparse.measures.request import Request
from incparse.measures.rows import Reader
from incparse.measures.table import Column, MeasureTable
from incparse.tables.stimuli import read_stimuli, stimuli_from_lines, stimuli_from_table
from incparse.tables.stimulus import Layout, Stimuli, stimulus_from_text
from incparse.tables.table import SAMPLE_ROWS, Row, Table, distinct_names

Source = str | os.PathLike[str] | Iterable[str] | pd.DataFrame

_DTYPES: dict[type, Any] = {int: "Int64", float: "float64", str: "str"}


def measure_frame(reader: Reader, source: Source, **options: Any) -> pd.DataFrame:
    """One row a word, for a sentence, sentences, a DataFrame of stimuli or the Path of a file.

    The options are the fields of Request and of Layout.
    """
    for name in ("columns", "group_by", "spillover_columns"):
        if isinstance(options.get(name), str):
            options[name] = [options[name]]
    if options.get("spillover_columns"):
        options.setdefault("spillover", 1)
    of_layout = {field.name for field in fields(Layout)} & set(options)
    layout = Layout(**{name: options.pop(name) for name in of_layout})
    with _stimuli(source, layout) as stimuli:
        table = MeasureTable(reader, stimuli, Request(**options))
        rows = [row for sentence in table for row in sentence.rows]
    return frame_from_rows(table.header, table.columns, rows)


def frame_from_rows(
    header: Sequence[str], columns: Sequence[Column], rows: Sequence[Sequence[Value]]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.Series([row[index] for row in rows], dtype=_DTYPES[column.kind])
            for index, (name, column) in enumerate(zip(header, columns, strict=True))
        }
    )


@contextmanager
def _stimuli(source: Source, layout: Layout) -> Iterator[Stimuli]:
    if isinstance(source, os.PathLike):
        with Path(source).open("rb") as file:
            yield read_stimuli(file, str(source), layout)
    elif isinstance(source, pd.DataFrame):
        cells = source.astype(object).where(source.notna(), "").to_numpy()
        rows = [Row(number, tuple(map(str, row))) for number, row in enumerate(cells, 1)]
        table = Table(distinct_names(map(str, source.columns)), rows[:SAMPLE_ROWS], iter(rows))
        yield stimuli_from_table(table, "The DataFrame", layout)
    elif layout.running_text:
        lines = source.splitlines() if isinstance(source, str) else source
        yield stimuli_from_lines(lines, "The text", layout)
    else:
        texts = enumerate([source] if isinstance(source, str) else source, 1)
        found = (stimulus_from_text(text if pd.notna(text) else "", at) for at, text in texts)
        yield Stimuli("The sentences", (), found)
