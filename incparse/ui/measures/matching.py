"""The controls that match the user's reading times to the measured words or regions."""

import pandas as pd
import streamlit as st

from incparse.errors import InputError
from incparse.measures.reading_times import ROW, Matching, first_position
from incparse.measures.request import PLACE_COLUMNS, Unit
from incparse.tables import column_names
from incparse.tables.stimulus import NO_ROW
from incparse.ui.measures.choices import choose_column, choose_one, choose_several
from incparse.ui.measures.results import Results, columns_named
from incparse.ui.page import plain

_ROLES = (column_names.ITEM, column_names.CONDITION, column_names.STORY, column_names.SENTENCE_ID)


def choose_matching(results: Results, trials: pd.DataFrame) -> tuple[pd.DataFrame, Matching]:
    """The units that readers were timed at, as `join_times` takes them, and how to match them."""
    columns = list(trials.columns)
    first, second, third = st.columns(3)
    with first:
        keys = _choose_keys(results, columns)
    with second:
        guesses = [] if _has_positions(keys) else _position_guesses(results, columns)
        position = choose_column("Column of positions in the sentence", columns, guesses)
        unit = Unit(results.request.by)
        if position:
            is_region = bool(columns_named([position], column_names.REGION))
            guess = Unit.REGION if is_region else Unit.WORD
            unit = Unit(choose_one("It counts each", list(map(str, Unit)), [guess]))
            keys[position] = PLACE_COLUMNS[unit]
    with third:
        guesses = columns_named(columns, column_names.WORD)
        word = choose_column("Column of words, to check against ours", columns, guesses)
        guesses = columns_named(columns, column_names.READER)
        reader = choose_column("Column of readers", columns, guesses)
    units, matching = _units(results, unit), Matching(keys, position, 1, word, reader)
    if position:
        with second:
            start = str(first_position(units, trials, matching))
            matching = matching._replace(
                first=int(choose_one("It counts from", ["0", "1"], [start]))
            )
    return units, matching


def _choose_keys(results: Results, columns: list[str]) -> dict[str, str]:
    """Columns of the trials, each with the column of the stimuli that it must equal."""
    ours = [*results.theirs.columns, "sentence_id"]
    identifiers = columns_named(ours, *_ROLES, column_names.POSITION) + results.condition_columns
    guesses = {name: name for name in columns if name in identifiers}
    for role in _ROLES:
        theirs, same = columns_named(columns, role), columns_named(results.theirs.columns, role)
        if theirs and same and same[0] not in guesses.values():
            guesses.setdefault(theirs[0], same[0])
    chosen = choose_several("Columns that identify the sentence", columns, list(guesses))
    return {
        name: name if name in ours else _choose_partner(name, ours, guesses.get(name))
        for name in chosen
    }


def _choose_partner(name: str, ours: list[str], guess: str | None) -> str:
    return choose_one(f"In the stimuli, {plain(name)} is", ours, [guess] if guess else [])


def _has_positions(keys: dict[str, str]) -> bool:
    """Whether the stimuli have a word a row, and the times share their column of positions."""
    return bool(columns_named(keys.values(), column_names.POSITION))


def _position_guesses(results: Results, columns: list[str]) -> list[str]:
    names = [column_names.POSITION, column_names.REGION]
    return columns_named(columns, *(names[::-1] if results.request.by == Unit.REGION else names))


def _units(results: Results, unit: Unit) -> pd.DataFrame:
    ours = results.ours
    rows = results.theirs.assign(
        **{name: ours[name] for name in ("sentence_id", "word", *PLACE_COLUMNS.values())}
    )
    rows[ROW] = rows.index
    if unit == results.request.by:
        return rows
    if (unit, results.request.by) != (Unit.WORD, Unit.REGION):
        raise InputError(f"These are times of {unit}s, so choose a row for each {unit} above.")
    words = pd.DataFrame(
        (
            number,
            stimulus.region_at(word.start) + 1,
            index,
            stimulus.sentence[word.start : word.end],
        )
        for number, stimulus in enumerate((each.stimulus for each in results.sentences), 1)
        for index, word in enumerate(stimulus.words, 1)
        if word.line != NO_ROW
    ).set_axis(["sentence_id", "region", "word_index", "word"], axis="columns")
    return words.merge(rows.drop(columns=["word_index", "word"]), on=["sentence_id", "region"])
