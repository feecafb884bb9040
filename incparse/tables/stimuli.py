"""Stimulus files: tell what kind a file is, and read it as that kind."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import BinaryIO

from incparse.errors import InputError
from incparse.inputs.decoding import Decoded
from incparse.tables import column_names, delimited
from incparse.tables.filling import filled_down
from incparse.tables.ibex import ibex_table, is_ibex
from incparse.tables.layout import AmbiguityError, FileFormat, Layout
from incparse.tables.linger import is_linger, linger_table
from incparse.tables.reader import (
    encoding_notes,
    is_workbook,
    read_tables,
    read_text,
    table_from_text,
)
from incparse.tables.region_columns import stimuli_from_region_columns
from incparse.tables.sentence_rows import (
    stimuli_from_lines,
    stimuli_from_running_text,
    stimuli_from_sentence_rows,
)
from incparse.tables.shapes import Shape, text_columns
from incparse.tables.sheets import joined_sheets, layout_for_sheet, sheets_with_stimuli
from incparse.tables.stimulus import Stimuli
from incparse.tables.syntaxgym import read_suite
from incparse.tables.table import Row, Table, column_key, listed
from incparse.tables.word_rows import stimuli_from_region_rows, stimuli_from_word_rows

_HEADER_NAMES = column_names.any_of(
    column_names.SENTENCE, column_names.WORD, re.compile(r"content|region\d+")
)


def read_stimuli(file: BinaryIO, name: str, layout: Layout) -> Stimuli:
    """`name` appears in messages, and its suffix hints at the kind of file."""
    opened = _opened(file.read(), name, layout)
    if isinstance(opened, Stimuli):
        return opened
    sheets = opened if layout.sheet else sheets_with_stimuli(opened, layout)
    found = {
        title: stimuli_from_table(table, layout_for_sheet(layout, table, sheets))
        for title, table in sheets.items()
    }
    stimuli = joined_sheets(name, found) if len(found) > 1 else next(iter(found.values()))
    if left_out := [title for title in opened if title not in sheets and opened[title].sample]:
        stimuli.notes.append(f"without the sheet {listed(left_out)}, unless you choose it")
    return stimuli


def column_names_in(content: bytes, name: str, layout: Layout) -> list[str]:
    """Those of all the file's tables, for a user to choose from."""
    opened = _opened(content, name, layout)
    tables = [] if isinstance(opened, Stimuli) else opened.values()
    return list(dict.fromkeys(column for table in tables for column in table.columns))


def _opened(content: bytes, name: str, layout: Layout) -> dict[str, Table] | Stimuli:
    """The file's tables by sheet, as `read_tables` gives them; or its stimuli, if it has none."""
    names = _header_names(layout)
    if is_workbook(content, name):
        return read_tables(content, name, names, layout)
    decoded = read_text(content, name, layout)
    lines = delimited.first_lines(decoded.text)
    if not lines:
        raise InputError(f"{name} holds no text. Give sentences, one a line, or a table of them.")
    layout = layout if layout.file_format else _with_format(layout, name, decoded, lines)
    if layout.file_format == FileFormat.TABLE:
        return {"": table_from_text(decoded, name, names, layout)}
    if layout.file_format in (FileFormat.LINGER, FileFormat.IBEX):
        read = linger_table if layout.file_format == FileFormat.LINGER else ibex_table
        table = read(decoded.text, name)
        if not table.sample:
            raise InputError(f"{name} has no items in the form of {table.notes[0]}. Give a table.")
        table.notes += encoding_notes(decoded)
        return {"": table}
    if layout.file_format == FileFormat.SYNTAXGYM:
        stimuli = read_suite(content, name).stimuli()
    else:
        stimuli = stimuli_from_text(decoded.text, name, layout)
    stimuli.notes += encoding_notes(decoded)
    return stimuli


def _header_names(layout: Layout) -> re.Pattern[str]:
    named = (*layout.columns, *layout.region_columns, layout.word_column)
    given = filter(None, map(column_key, named))
    return column_names.any_of(_HEADER_NAMES, *(re.compile(re.escape(key)) for key in given))


def _with_format(layout: Layout, name: str, decoded: Decoded, lines: list[str]) -> Layout:
    """The layout with its file format filled in, and with the separator that showed it."""
    suffix = PurePath(name).suffix.lower()
    if suffix == ".json" or re.match(r'\s*\{\s*"', decoded.text):
        return replace(layout, file_format=FileFormat.SYNTAXGYM)
    if suffix in (".csv", ".tsv") or layout.separator or layout.header:
        return replace(layout, file_format=FileFormat.TABLE)
    if suffix == ".js" or is_ibex(lines):
        return replace(layout, file_format=FileFormat.IBEX)
    if is_linger(lines):
        return replace(layout, file_format=FileFormat.LINGER)
    if layout.columns or layout.word_column or layout.region_columns:
        return replace(layout, file_format=FileFormat.TABLE)
    if not layout.running_text:
        if separator := delimited.separator_if_table(lines, _HEADER_NAMES):
            return replace(layout, file_format=FileFormat.TABLE, separator=separator)
        if decoded.encoding == "utf-16" and delimited.is_quoted_column(lines):  # from Excel
            return replace(layout, file_format=FileFormat.TABLE, separator="\t")
    return replace(layout, file_format=FileFormat.TEXT)


def stimuli_from_text(text: str, name: str, layout: Layout) -> Stimuli:
    refuse_column_options(name, layout)
    if layout.running_text:
        return stimuli_from_running_text(name, delimited.lines_of(text), layout)

    def rows() -> Iterator[Row]:
        numbered = enumerate(delimited.lines_of(text), 1)
        return (Row(number, (line.strip(),)) for number, line in numbered if line.strip())

    return stimuli_from_lines(name, rows, layout)


def refuse_column_options(name: str, layout: Layout) -> None:
    if named := layout.named_columns:
        raise InputError(f"{name} is read as plain text, so it has no column {named[0]!r}")


def stimuli_from_table(table: Table, layout: Layout) -> Stimuli:
    if not table.sample:
        raise InputError(f"{table.name} has no rows to measure")
    table = filled_down(table, layout.fill_down)
    shape, columns = text_columns(table, layout)
    is_one_row = shape in (Shape.SENTENCE_ROWS, Shape.REGION_COLUMNS)
    if is_one_row and (layout.group_by or layout.position_column or layout.text_column):
        raise AmbiguityError(
            f"{table.name} seems to have a whole sentence a row, so there are no rows to group or "
            "to order. Which column holds a word or a region a row?",
            "Name it (--word-column or --region-column).",
        )
    if shape == Shape.WORD_ROWS:
        stimuli = stimuli_from_word_rows(table, columns[0], layout)
    elif shape == Shape.REGION_ROWS:
        stimuli = stimuli_from_region_rows(table, columns[0], layout)
    elif shape == Shape.REGION_COLUMNS:
        stimuli = stimuli_from_region_columns(table, columns)
    else:
        stimuli = stimuli_from_sentence_rows(table, columns, layout)
    return replace(stimuli, notes=table.notes + stimuli.notes)
