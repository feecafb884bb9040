"""Several sheets of a workbook as one set of stimuli."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from incparse.tables.layout import NONE, Layout
from incparse.tables.shapes import holds_stimuli
from incparse.tables.stimulus import Stimuli, Stimulus
from incparse.tables.table import Cells, Table, distinct_names, listed

_NOT_STIMULI = re.compile(r"(?i)read ?me|instructions|codebook|^notes$")
_COLUMN_LISTS = ("columns", "region_columns", "fill_down", "group_by")
_SINGLE_COLUMNS = ("word_column", "position_column", "text_column")


def sheets_with_stimuli(sheets: dict[str, Table], layout: Layout) -> dict[str, Table]:
    """If no sheet plainly holds stimuli, every sheet that is not empty."""
    named = [*layout.columns, *layout.region_columns, *filter(None, [layout.word_column])]
    likely = {
        title: table
        for title, table in sheets.items()
        if any(map(table.has, named)) or (holds_stimuli(table) and not _NOT_STIMULI.search(title))
    }
    return likely or {title: table for title, table in sheets.items() if table.sample} or sheets


def layout_for_sheet(layout: Layout, table: Table, sheets: dict[str, Table]) -> Layout:
    """Without the named columns that only other sheets have."""

    def applies(column: str) -> bool:
        is_elsewhere = any(other.has(column) for other in sheets.values())
        return column == NONE or table.has(column) or not is_elsewhere

    lists = {name: tuple(filter(applies, getattr(layout, name))) for name in _COLUMN_LISTS}
    singles = {name: "" for name in _SINGLE_COLUMNS if not applies(getattr(layout, name))}
    return replace(layout, **lists, **singles)  # type: ignore[arg-type]


def joined_sheets(name: str, sheets: dict[str, Stimuli]) -> Stimuli:
    """With every column of any sheet, and the added column `sheet`."""
    columns = tuple(dict.fromkeys(column for each in sheets.values() for column in each.columns))

    def moved(stimulus: Stimulus, title: str) -> Stimulus:
        @cache
        def widened(cells: Cells) -> Cells:
            by_name = dict(zip(sheets[title].columns, cells, strict=True))
            return (*(by_name.get(column, "") for column in columns), title)

        return stimulus._replace(
            words=[word._replace(cells=widened(word.cells)) for word in stimulus.words],
            regions=[region._replace(cells=widened(region.cells)) for region in stimulus.regions],
            sheet=title,
        )

    def stimuli() -> Iterator[Stimulus]:
        for title, each in sheets.items():
            yield from (moved(stimulus, title) for stimulus in each.stimuli)

    word_columns = {each.word_column for each in sheets.values()}
    return Stimuli(
        name,
        distinct_names((*columns, "sheet")),
        stimuli(),
        word_columns.pop() if len(word_columns) == 1 else "",
        [
            f"the sheet {listed([title])} ({'; '.join(each.notes)})"
            for title, each in sheets.items()
        ],
        any(each.reordered for each in sheets.values()),
    )
