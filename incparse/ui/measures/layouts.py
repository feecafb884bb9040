"""How an uploaded table is read: what was guessed, and a control that overrules each guess."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import streamlit as st

from incparse.errors import InputError
from incparse.tables.layout import (
    NONE,
    SEPARATORS,
    SPACE,
    AmbiguityError,
    FileFormat,
    Layout,
    TableFormat,
)
from incparse.tables.reader import sheet_names
from incparse.tables.stimuli import column_names_in
from incparse.ui.measures.choices import GUESS, kept
from incparse.ui.measures.measuring import Source, stimuli_of
from incparse.ui.page import plain, remembered
from incparse.ui.serving.turns import turn

_ENCODINGS = ("utf-8", "cp1252", "mac-roman", "utf-16-le", "cp1250")
_REGION_MARKS = {
    "|": "| divides regions",
    "*": "* divides regions",
    "/": "/ divides regions",
    "_": "_ divides regions",
    SPACE: "_ joins a region's words",
    NONE: "none: readers saw it all",
}


def choose_layout(source: Source, running_text: bool) -> Layout:
    """The controls start open if the file cannot be read without them.

    The page ends here until it can be read.
    """
    guessed = Layout(running_text=running_text)
    needs_choices = isinstance(_notes("guessed layout", source, guessed), InputError)
    message = st.container()
    with st.expander("Change how the file is read", needs_choices, type="compact"):
        layout = _choose_stimulus_layout(source, guessed)
    notes = _notes("guessed layout" if layout == guessed else "chosen layout", source, layout)
    with message:
        if isinstance(notes, InputError):
            if isinstance(notes, AmbiguityError):
                st.info(f"{plain(notes.question)} Choose below.")
            else:
                st.error(plain(notes))
            st.stop()
        show_notes(notes)
    return layout


def show_notes(notes: Sequence[str]) -> None:
    st.caption(f"How it was read: {plain('; '.join(notes))}.")


def _notes(name: str, source: Source, layout: Layout) -> list[str] | InputError:
    def read() -> list[str] | InputError:
        try:
            return stimuli_of(source, layout).notes
        except InputError as error:
            return error.with_traceback(None)

    return remembered(name, (source, layout), read)


def choose_table_format(sheets: Sequence[str], key: str) -> TableFormat:
    """`key` tells one file's controls from another's."""
    first, second, third = st.columns(3)
    with first:
        header = _choose("Header line", ["1", "2", "3", "1-2", NONE], key, accept_new=True)
    if sheets:
        with second:
            return TableFormat(header=header, sheet=_choose_several("Sheets", sheets, key))
    with second:
        separator = _choose("Separator", list(SEPARATORS), key, accept_new=True)
    with third:
        encoding = _choose("Encoding", _ENCODINGS, key, accept_new=True)
    return TableFormat(header=header, separator=separator, encoding=encoding)


def _choose_stimulus_layout(source: Source, layout: Layout) -> Layout:
    key = source.upload_id
    with turn():
        sheets = remembered("sheets", source, lambda: sheet_names(source.content, source.name))
    layout = replace(layout, **asdict(choose_table_format(sheets, key)))
    first, second, third = st.columns(3)
    mark = first.selectbox(
        "Region mark",
        _REGION_MARKS,
        None,
        lambda mark: _REGION_MARKS.get(mark, mark),
        placeholder=GUESS,
        accept_new_options=True,
        **kept("Region mark", key),
    )
    with third:
        file_format = "" if sheets else _choose("Kind of file", list(map(str, FileFormat)), key)
    layout = replace(layout, region_mark=mark or "", file_format=file_format)
    with turn():
        columns = remembered(
            "columns",
            (source, layout),
            lambda: column_names_in(source.content, source.name, layout),
        )
    if not columns:
        return layout
    with second:
        fill_down = _choose_several("A blank repeats the cell above in", [*columns, NONE], key)
    return _choose_columns(replace(layout, fill_down=fill_down), columns, key)


def _choose_columns(layout: Layout, columns: list[str], key: str) -> Layout:
    first, second, third = st.columns(3)
    with first:
        sentences = _choose_several("Sentence columns", columns, key)
        groups = _choose_several("Columns that identify a sentence", [*columns, NONE], key)
    with second:
        regions = _choose_several("Or region columns, in order", columns, key)
        position = _choose("Column of positions", [*columns, NONE], key)
    with third:
        word = _choose("Or a column with a word a row", columns, key)
        text = _choose("Column of the whole text", [*columns, NONE], key)
    return replace(
        layout,
        columns=sentences,
        region_columns=regions,
        word_column=word,
        group_by=groups,
        position_column=position,
        text_column=text,
    )


def _choose(label: str, options: Sequence[str], key: str, accept_new: bool = False) -> str:
    chosen = st.selectbox(
        label,
        options,
        None,
        placeholder=GUESS,
        accept_new_options=accept_new,
        **kept(label, key, options),
    )
    return chosen or ""


def _choose_several(label: str, options: Sequence[str], key: str) -> tuple[str, ...]:
    return tuple(st.multiselect(label, options, placeholder=GUESS, **kept(label, key, options)))
