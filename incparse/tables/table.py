"""A table of text cells, whatever kind of file it came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from incparse.errors import InputError

MAX_COLUMNS = 1_000
_SAMPLE_ROWS, _SAMPLE_CELLS = 5_000, 100_000

Cells = tuple[str, ...]


class Row(NamedTuple):
    line: int
    cells: Cells
    problem: str = ""  # why the row cannot be trusted


Rows = Callable[[], Iterator[Row]]  # each call starts again at the first row


class Table:
    """Named columns, and rows that are read only as they are needed.

    Guesses about a table are made from `sample`, its first rows.
    """

    def __init__(self, name: str, columns: Cells, rows: Rows, notes: Sequence[str] = ()) -> None:
        self.name = name  # for messages
        self.columns = columns
        self.notes = list(notes)  # how the file was read
        size = min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(len(columns), 1))
        self.sample = list(islice(rows(), size))
        self.rows: Rows = rows if len(self.sample) == size else self.sample.__iter__

    def values(self, column: int) -> list[str]:
        """The sample's cells in this column, without the blank ones."""
        return [cell for row in self.sample if (cell := row.cells[column].strip())]

    def find(self, name: re.Pattern[str]) -> list[int]:
        """The columns whose `column_key` matches."""
        return [at for at, column in enumerate(self.columns) if name.fullmatch(column_key(column))]

    def has(self, column: str) -> bool:
        keys = [column_key(each) for each in self.columns]
        return column in self.columns or keys.count(column_key(column)) == 1

    def index_of(self, column: str) -> int:
        """The column that the user named, in any letter case."""
        if not self.has(column):
            raise InputError(f"{self.name} has no column {column!r}; it has {listed(self.columns)}")
        if column in self.columns:
            return self.columns.index(column)
        return [column_key(each) for each in self.columns].index(column_key(column))

    def names(self, columns: Iterable[int]) -> str:
        """For a message."""
        return listed([self.columns[column] for column in columns])


def column_key(name: str) -> str:
    """What is left of a column's name when case, spaces and punctuation are ignored."""
    return re.sub(r"[\W_]", "", name.casefold())


def distinct_names(header: Iterable[str]) -> Cells:
    """A blank name becomes column_5, and a repeated one Answer_2."""
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        name = stem = cell.strip() or f"column_{position}"
        while name in names:
            copies[stem] += 1
            name = f"{stem}_{copies[stem] + 1}"
        names[name] = None
    return tuple(names)


def listed(names: Sequence[str]) -> str:
    """Names in quotation marks, cut to a length that suits a message."""
    return ", ".join(repr(name[:40]) for name in names[:30])
