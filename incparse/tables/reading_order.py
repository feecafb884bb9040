"""Gather the rows of a table with a word or a region a row into passages, in reading order.

A passage is one reader's rows of one sentence, or of one story if no column tells its sentences.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from incparse.tables.cells import most, whole_number
from incparse.tables.layout import AmbiguityError
from incparse.tables.roles import Roles
from incparse.tables.stimulus import NO_ROW
from incparse.tables.table import Cells, Row, Table

# The cells that name a reader. The number tells apart readers that no known column names.
_ReaderId = tuple[Cells, int]


class Passages(NamedTuple):
    passages: Iterator[Iterable[Row]]
    reordered: bool


def passages_of(table: Table, roles: Roles) -> Passages:
    """A table that is in reading order is streamed. Any other is held in memory and sorted."""
    if roles.position is None or _is_in_order(table.rows(), roles):
        return Passages(_runs(table.rows(), roles), False)
    rows = list(table.rows())
    positions = [roles.position_of(row) for row in rows]
    if None not in positions and _has_one_word_a_position(rows, roles._replace(readers=())):
        return Passages(_sorted_passages(rows, roles), True)
    steps = list(pairwise(position for position in positions if position is not None))
    if most(lambda step: step[1] == step[0] + 1, steps):
        return Passages(_runs(rows, roles), False)
    raise AmbiguityError(
        f"{table.name}: the rows are not in reading order, and {table.names([roles.position])} "
        "does not give each word of a sentence a position of its own. Which columns identify a "
        "sentence?",
        "Name them (--group-by), or another column of positions (--position-column).",
    )


def _is_in_order(rows: Iterable[Row], roles: Roles) -> bool:
    """Whether the positions in each group only rise, or start again at the group's beginning.

    A missing word counts against it if another reader's rows could supply that word.
    """
    starts: dict[Cells, int] = {}
    last_group, last = None, 0
    for row in rows:
        group, position = roles.group_of(row), roles.position_of(row)
        if position is None:
            continue
        if roles.readers and position > 1 and position != last + 1:
            return False
        goes_on = group == last_group and position > last
        if not goes_on and group in starts and not position == starts[group] <= 1:
            return False
        starts.setdefault(group, position)
        last_group, last = group, position
    return True


def _runs(rows: Iterable[Row], roles: Roles) -> Iterator[Iterable[Row]]:
    """Runs of rows that agree on the grouping columns, and whose positions do not start again."""
    restarts, last, group = 0, -1, ("",) * len(roles.groups)

    def passage_of(row: Row) -> tuple[int, Cells]:
        nonlocal restarts, last, group
        if not row.problem:  # a blank cell continues the value above it
            group = tuple(
                cell or above for cell, above in zip(roles.group_of(row), group, strict=True)
            )
        if (position := roles.position_of(row)) is not None:
            restarts += position < last
            last = position
        return restarts, group

    return (run for _, run in groupby(rows, passage_of))


def _has_one_word_a_position(rows: Iterable[Row], roles: Roles) -> bool:
    words: dict[tuple[Cells, int | None], str] = {}
    for row in rows:
        word = row.cells[roles.content].strip()
        if words.setdefault((roles.text_of(row), roles.position_of(row)), word) != word:
            return False
    return True


def _sorted_passages(rows: list[Row], roles: Roles) -> Iterator[Iterable[Row]]:
    if not _has_one_word_a_position(rows, roles):  # the readers saw different versions
        roles = roles._replace(readers=())
    texts = defaultdict(list)
    for row in rows:
        texts[roles.text_of(row)].append(row)
    by_reader = defaultdict(list)
    for text in sorted(texts, key=_numbers_first):
        for reader, passage in _passages_of_text(texts[text], roles).items():
            by_reader[reader].append(passage)
    return chain.from_iterable(by_reader.values())


def _numbers_first(cells: Cells) -> list[tuple[int, str]]:
    """For sorting, so that item 2 comes before item 10."""
    return [(whole_number(cell) or 0, cell) for cell in cells]


def _passages_of_text(rows: list[Row], roles: Roles) -> dict[_ReaderId, list[Row]]:
    """If a reader has no row for a word, the word is taken from another reader's row."""
    by_reader: dict[_ReaderId, dict[int, Row]] = defaultdict(dict)
    repeats: Counter[tuple[Cells, int]] = Counter()
    borrowed = {}
    for row in rows:
        name = tuple(row.cells[column] for column in roles.readers)
        position = roles.position_of(row) or 0
        repeats[name, position] += 1
        by_reader[name, repeats[name, position]][position] = row
        borrowed[position] = row.cells
    return {
        reader: [own.get(at) or Row(NO_ROW, borrowed[at]) for at in sorted(borrowed)]
        for reader, own in by_reader.items()
    }
