"""Stimuli that each stand in one line of text, or in one row of a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from incparse.tables.cells import most
from incparse.tables.layout import NONE, Layout
from incparse.tables.region_marks import find_region_mark, mark_notes, split_regions
from incparse.tables.shapes import sentence_like_columns
from incparse.tables.stimulus import Stimuli, Stimulus, stimulus_from_regions
from incparse.tables.table import Row, Rows, Table, distinct_names
from incparse.text.sentences import sentences_from_lines, split

_SAMPLE_LINES = 5_000
_LEADING_NUMBER = re.compile(r"\W?\d")


def stimuli_from_lines(name: str, lines: Rows, layout: Layout) -> Stimuli:
    """Each row has one cell, which is a sentence. It is not repeated in the output."""
    sample = [row.cells[0] for row in islice(lines(), _SAMPLE_LINES)]
    mark = layout.region_mark or find_region_mark(sample, name)
    stimuli = (
        stimulus_from_regions(split_regions(row.cells[0], mark), Row(row.line, ()))
        for row in lines()
    )
    if len(sample) > 2 and most(_LEADING_NUMBER.match, sample):
        doubt = "most lines start with a number, which may be that of an item"
        stimuli = (each._replace(doubt="" if each.problem else doubt) for each in stimuli)
    return Stimuli(name, (), stimuli, notes=["a sentence a line", *mark_notes(mark, sample)])


def stimuli_from_running_text(name: str, lines: Iterable[str], layout: Layout) -> Stimuli:
    mark = layout.region_mark or NONE
    stimuli = (
        stimulus_from_regions(split_regions(text, mark), Row(line, ()))._replace(continues=True)
        for line, text in sentences_from_lines(line.replace("\t", " ") for line in lines)
    )
    return Stimuli(name, (), stimuli, notes=["running text"])


def stimuli_from_sentence_rows(table: Table, columns: list[int], layout: Layout) -> Stimuli:
    """With several columns of sentences, the added column `sentence_column` says which."""
    sample = [cell for column in columns for cell in table.values(column)]
    mark = layout.region_mark or find_region_mark(sample, table.name)
    are_several = len(columns) > 1

    def stimuli() -> Iterator[Stimulus]:
        for row in table.rows():
            for column in columns:
                labelled = row._replace(cells=row.cells + (table.columns[column],) * are_several)
                text = row.cells[column].strip()
                sentences = split(text) if layout.running_text and text else [text]
                for place, sentence in enumerate(sentences):
                    stimulus = stimulus_from_regions(split_regions(sentence, mark), labelled)
                    yield stimulus._replace(continues=place > 0)

    names = distinct_names(table.columns + ("sentence_column",) * are_several)
    notes = [f"sentences from {table.names(columns)}", *mark_notes(mark, sample)]
    if others := [column for column in sentence_like_columns(table) if column not in columns]:
        notes.append(f"{table.names(others)} not measured")
    return Stimuli(table.name, names, stimuli(), notes=notes)
