"""Cells that were left blank to mean "as above", such as an item's number in its later rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from incparse.tables import column_names
from incparse.tables.cells import is_whole_number, most
from incparse.tables.layout import NONE
from incparse.tables.table import Row, Table


def filled_down(table: Table, chosen: Sequence[str]) -> Table:
    """The table with the blanks filled in the chosen columns, or else in those typed only once."""
    if chosen:
        columns = [table.index_of(name) for name in chosen if name != NONE]
    else:
        columns = [at for at in table.find(column_names.IDENTIFIER) if _is_typed_once(table, at)]
        # Beside an item's own number, a blank condition is a filler's, and stays blank.
        if _has_new_items_in_blanks(table, conditions := table.find(column_names.CONDITION)):
            columns = [column for column in columns if column not in conditions]
    if not columns:
        return table

    def rows() -> Iterator[Row]:
        above = dict.fromkeys(columns, "")
        for row in table.rows():
            cells = list(row.cells)
            for column in columns:
                above[column] = cells[column] = cells[column].strip() or above[column]
            yield row._replace(cells=tuple(cells))

    note = f"a blank in {table.names(columns)} repeats the cell above"
    return Table(table.name, table.columns, rows, [*table.notes, note])


def _has_new_items_in_blanks(table: Table, conditions: list[int]) -> bool:
    return any(
        not row.cells[condition].strip() and row.cells[item].strip() not in ("", above.cells[item])
        for condition in conditions
        for item in table.find(column_names.ITEM)
        for above, row in pairwise(table.sample)
    )


def _is_typed_once(table: Table, column: int) -> bool:
    """Whether most values have a blank below them, and none is typed twice in a row.

    A column that is blank only for the fillers fails this test.
    """
    cells = [row.cells[column].strip() for row in table.sample]
    below_values = [below for cell, below in pairwise(cells) if cell]
    if not cells[0] or any(cell and cell == below for cell, below in pairwise(cells)):
        return False
    # A blank sentence is a fault of its row. Only a sentence's number is repeated.
    is_sentence = column in table.find(column_names.SENTENCE)
    if is_sentence and not most(is_whole_number, table.values(column)):
        return False
    return most(lambda cell: not cell, below_values)
