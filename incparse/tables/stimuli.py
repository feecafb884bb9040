"""Stimulus files: plain text, CSV, TSV, xlsx and SyntaxGym suites.

Text and delimited files are read as they are needed, so their size is no limit.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import PurePath
from typing import BinaryIO

from incparse.errors import InputError
from incparse.tables import table as tables
from incparse.tables.stimulus import (
    Layout,
    Stimuli,
    Stimulus,
    stimulus_from_regions,
    stimulus_from_text,
)
from incparse.tables.syntaxgym import read_suite
from incparse.tables.table import Row, Table, column_key
from incparse.tables.word_rows import stimuli_from_word_rows
from incparse.tables.workbooks import workbook_rows
from incparse.text.abbreviations import word_set
from incparse.text.sentences import sentences_from_lines, split

_SENTENCE_NAMES = word_set("sentence sentences stimulus stimuli stim text")
_WORD_NAMES = word_set("word words token")
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_PROSE = ("question", "answer", "option", "comment", "note", "response")


class ColumnNeededError(InputError):
    """The table does not show which column holds the sentences."""

    def __init__(self, message: str, columns: Sequence[str], candidates: Sequence[str]) -> None:
        super().__init__(message)
        self.columns, self.candidates = columns, candidates


class SheetNeededError(InputError):
    """More than one sheet of the workbook could be meant."""

    def __init__(self, name: str, sheets: Sequence[str]) -> None:
        super().__init__(f"{name}: name the sheet to read (--sheet), one of {_listed(sheets)}")
        self.sheets = sheets


def read_stimuli(file: BinaryIO, name: str, layout: Layout) -> Stimuli:
    """`name` says what kind of file it is, and appears in messages."""
    suffix = PurePath(name).suffix.lower()
    if suffix == ".json":
        return read_suite(file.read(), name).stimuli()
    if suffix in _WORKBOOKS:
        table, notes = _sheet(file, name, layout)
        stimuli = stimuli_from_table(table, name, layout)
        return replace(stimuli, notes=notes + stimuli.notes)
    first, lines = _lines(file, name)
    if delimiter := _delimiter(first, suffix, layout):
        rows = tables.delimited_rows(lines, delimiter)
        table = tables.table_from_rows(rows, name, _header_names(layout))
        return stimuli_from_table(table, name, layout)
    return stimuli_from_lines(lines, name, layout)


def read_table(file: BinaryIO, name: str, names: Iterable[str]) -> Table:
    """Any table, such as one of reading times, whose header has one of `names`."""
    layout = Layout(columns=list(names))
    if PurePath(name).suffix.lower() in _WORKBOOKS:
        return _sheet(file, name, layout)[0]
    first, lines = _lines(file, name)
    rows = tables.delimited_rows(lines, _delimiter(first, ".csv", layout) or ",")
    return tables.table_from_rows(rows, name, _header_names(layout))


def _lines(file: BinaryIO, name: str) -> tuple[list[str], Iterator[str]]:
    """The first lines, and all of them."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
    first = list(islice(text, tables.SAMPLE_ROWS))
    if not any(line.strip() for line in first) and len(first) < tables.SAMPLE_ROWS:
        raise InputError(f"{name} holds no text. Give sentences, one a line, or a table of them.")
    if any("\0" in line for line in first):
        raise InputError(f"{name} is not UTF-8 text; save it as UTF-8 text, CSV UTF-8 or xlsx")
    return first, chain(first, text)


def _header_names(layout: Layout) -> frozenset[str]:
    given = frozenset(column_key(name) for name in (*layout.columns, layout.word_column)) - {""}
    return given | _SENTENCE_NAMES | _WORD_NAMES


def _delimiter(lines: list[str], suffix: str, layout: Layout) -> str | None:
    """None for plain text. A table of one column is read as if tabs divided it."""
    names = _header_names(layout)
    filled = [line for line in lines if line.strip()]
    if suffix in (".csv", ".tsv") or layout.columns or layout.word_column:
        return (
            tables.named_delimiter(filled, names, "\t,;")
            or ("\t" if any(column_key(line) in names for line in filled[:5]) else None)
            or tables.named_delimiter(filled[:1], names, "|")
            or tables.regular_delimiter(filled, "\t;,")
            or "\t"
        )
    if layout.running_text or not filled:
        return None
    if filled[0].strip().lower() in ("sentence", "word"):
        return "\t"
    unlike_prose = [line for line in filled[:5] if ", " not in line and "; " not in line]
    delimiter = tables.named_delimiter(unlike_prose, names, "\t,;")
    return delimiter or tables.regular_delimiter(filled, "\t")


def stimuli_from_lines(lines: Iterable[str], name: str, layout: Layout) -> Stimuli:
    if layout.running_text:
        found = (stimulus_from_regions([text], at) for at, text in sentences_from_lines(lines))
        return Stimuli(name, (), (stimulus._replace(continues=True) for stimulus in found))
    filled = ((at, line.strip()) for at, line in enumerate(lines, 1) if line.strip())
    return Stimuli(name, (), (stimulus_from_text(text, at) for at, text in filled))


def _sheet(file: BinaryIO, name: str, layout: Layout) -> tuple[Table, list[str]]:
    """The sheet that is meant, and a note that says which if there were several."""
    sheets = {
        title: tables.table_from_rows(rows, name, _header_names(layout))
        for title, rows in workbook_rows(file, name).items()
    }
    if layout.sheet:
        titles = [title for title in sheets if title.casefold() == layout.sheet.casefold()]
    else:
        names = _header_names(layout)
        filled = [title for title, table in sheets.items() if table.sample]
        named = [title for title in filled if names & set(map(column_key, sheets[title].columns))]
        titles = named or filled or list(sheets)[:1]
    if len(titles) != 1:
        raise SheetNeededError(name, titles or list(sheets))
    return sheets[titles[0]], [f"the sheet {titles[0]!r}"] if len(sheets) > 1 else []


def stimuli_from_table(table: Table, name: str, layout: Layout) -> Stimuli:
    if not table.sample:
        raise InputError(f"{name} has no rows to measure")
    if layout.columns and layout.word_column:
        raise InputError("Name sentence columns or a word column, not both.")
    chosen = [_index_of(column, table, name) for column in layout.columns]
    if not chosen:
        word = _index_of(layout.word_column, table, name) if layout.word_column else _word(table)
        if word is not None:
            groups = [_index_of(column, table, name) for column in layout.group_by]
            return stimuli_from_word_rows(table, name, word, groups)
        chosen = [_sentence_column(table, name)]
    labels = {index: (table.columns[index],) if len(chosen) > 1 else () for index in chosen}
    columns = table.columns + (("sentence_column",) if len(chosen) > 1 else ())
    stimuli = (
        stimulus
        for row in table.rows
        for index, label in labels.items()
        for stimulus in _stimuli_of_cell(row._replace(cells=row.cells + label), index, layout)
    )
    note = f"sentences from {_listed([table.columns[index] for index in chosen])}"
    return Stimuli(name, tables.distinct_names(columns), stimuli, notes=[note])


def _stimuli_of_cell(row: Row, index: int, layout: Layout) -> Iterator[Stimulus]:
    text = row.cells[index].strip()
    for place, sentence in enumerate(split(text) if layout.running_text and text else [text]):
        stimulus = stimulus_from_text(sentence, row.line, row.cells, row.problem)
        yield stimulus._replace(continues=place > 0)


def _index_of(column: str, table: Table, name: str) -> int:
    if column in table.columns:
        return table.columns.index(column)
    keys = [column_key(each) for each in table.columns]
    if keys.count(column_key(column)) != 1:
        raise InputError(f"{name} has no column {column!r}; it has {_listed(table.columns)}")
    return keys.index(column_key(column))


def _values(table: Table, index: int) -> list[str]:
    return [cell for row in table.sample if (cell := row.cells[index].strip())]


def _prose_columns(table: Table) -> list[int]:
    """Those that hold sentences, or else those that look as if they did."""
    named, likely = [], []
    for index, column in enumerate(table.columns):
        values, key = _values(table, index), column_key(column)
        if key in _SENTENCE_NAMES and any(
            len(value.replace("|", " ").split()) > 1 for value in values
        ):
            named.append(index)
        elif 2 * sum(map(tables.looks_like_sentence, values)) > len(values) and not any(
            word in key for word in _OTHER_PROSE
        ):
            likely.append(index)
    return named or likely


def _word(table: Table) -> int | None:
    """The column of a table with a word a row. A sentence's target word is not that."""
    named = [index for index, name in enumerate(table.columns) if column_key(name) in _WORD_NAMES]
    if not named:
        return None
    word = min(named, key=lambda index: column_key(table.columns[index]) != "word")
    prose = [index for index in _prose_columns(table) if index != word]
    opening = _values(table, word)[:2]
    if not prose or any(_values(table, index)[0].split()[:2] == opening for index in prose):
        return word
    return None


def _sentence_column(table: Table, name: str) -> int:
    found = _prose_columns(table)
    if len(found) == 1 or len(table.columns) == 1:
        return found[0] if found else 0
    candidates = [table.columns[index] for index in found]
    cause = (
        f"the columns {_listed(candidates)} could each hold the sentences"
        if found
        else f"none of the columns {_listed(table.columns)} seems to hold sentences"
    )
    advice = "name one or more (--column), or a column with a word a row (--word-column)"
    raise ColumnNeededError(f"{name}: {cause}; {advice}", table.columns, candidates)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:30])
