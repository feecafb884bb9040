"""What the other columns are for, in a table with a word or a region a row."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from incparse.tables import column_names
from incparse.tables.cells import (
    ends_sentence,
    identifier,
    is_whole_number,
    most,
    starts_sentence,
    whole_number,
)
from incparse.tables.layout import NONE, AmbiguityError, Layout
from incparse.tables.table import Cells, Row, Table


class Roles(NamedTuple):
    content: int  # the word or the region
    position: int | None
    groups: Sequence[int]  # the rows of one sentence or story agree on these
    readers: Sequence[int]  # those of `groups` that do not change the text

    def position_of(self, row: Row) -> int | None:
        return None if self.position is None else whole_number(row.cells[self.position])

    def group_of(self, row: Row) -> Cells:
        return tuple(identifier(row.cells[column]) for column in self.groups)

    def text_of(self, row: Row) -> Cells:
        """Like `group_of`, but the same for every reader of a text."""
        return tuple(identifier(row.cells[at]) for at in self.groups if at not in self.readers)


def roles_of(
    table: Table,
    layout: Layout,
    content: int,
    position_names: Sequence[re.Pattern[str]],
    text: int | None = None,
) -> Roles:
    """Those that the user named, or else guesses. `text` is the column of the whole text."""
    if layout.group_by:
        groups = [table.index_of(name) for name in layout.group_by if name != NONE]
    else:
        found = [*table.find(column_names.IDENTIFIER), *([] if text is None else [text])]
        marks = [
            at for at in table.find(column_names.CONDITION) if _marks_words(table, at, content)
        ]
        groups = [at for at in dict.fromkeys(found) if at != content and at not in marks]
    readers = [column for column in table.find(column_names.READER) if column in groups]
    roles = Roles(content, None, groups, readers)
    if layout.position_column == NONE:
        return roles
    if layout.position_column:
        return roles._replace(position=table.index_of(layout.position_column))
    return roles._replace(position=_guessed_position(table, roles, position_names))


def _marks_words(table: Table, column: int, content: int) -> bool:
    """Whether a condition changes inside sentences, as one that marks the target word does."""
    others = [at for at in table.find(column_names.IDENTIFIER) if at != column]
    words = [row.cells[content] for row in table.sample]
    sentences = sum(map(ends_sentence, words)) or sum(map(starts_sentence, words))
    items = sum(1 for _ in groupby([row.cells[at] for at in others] for row in table.sample))
    is_in_order = starts_sentence(words[0]) and items <= sentences + 1
    changes = [
        (above.cells[content], row.cells[content])
        for above, row in pairwise(table.sample)
        if above.cells[column] != row.cells[column]
    ]
    return is_in_order and most(lambda pair: _is_inside_sentence(*pair), changes)


def _is_inside_sentence(word: str, following: str) -> bool:
    return not ends_sentence(word) and not starts_sentence(following)


def _guessed_position(table: Table, roles: Roles, names: Sequence[re.Pattern[str]]) -> int | None:
    """A column with a usual name, or else one whose numbers count the rows of each group."""
    numeric = [
        column
        for column in range(len(table.columns))
        if column not in roles.groups and most(is_whole_number, table.values(column))
    ]
    if named := [column for name in names for column in table.find(name) if column in numeric]:
        return named[0]
    likely = table.find(column_names.POSSIBLE_POSITION)
    for column in numeric:
        if column in likely and _counts_and_restarts(table.values(column)):
            return column
    shuffled = [at for at in numeric if _is_shuffled_count(table, roles._replace(position=at))]
    if len(shuffled) == 1 and shuffled[0] in likely and roles.groups:
        return shuffled[0]
    if shuffled:
        raise AmbiguityError(
            f"{table.name}: does {table.names(shuffled[:1])} give the order of the rows?",
            f"If so, name it (--position-column); if not, give --position-column {NONE}.",
        )
    _refuse_scattered_rows(table, roles)
    return None


def _counts_and_restarts(cells: list[str]) -> bool:
    steps = list(pairwise(whole_number(cell) or 0 for cell in cells))
    restarts = [after for before, after in steps if after != before + 1]
    return 0 < 2 * len(restarts) <= len(steps) and max(restarts) <= 1


def _is_shuffled_count(table: Table, roles: Roles) -> bool:
    """Whether most groups have the numbers of a count in this column, but in another order."""
    groups = defaultdict(list)
    for row in table.sample:
        groups[roles.group_of(row)].append(roles.position_of(row) or 0)

    def is_shuffled(numbers: list[int]) -> bool:
        count = list(range(min(numbers), min(numbers) + len(numbers)))
        return len(numbers) > 2 and numbers != count and sorted(numbers) == count

    return most(is_shuffled, groups.values())


def _refuse_scattered_rows(table: Table, roles: Roles) -> None:
    """Without positions, the rows of a sentence must follow each other."""
    runs = [group for group, _ in groupby(map(roles.group_of, table.sample)) if any(group)]
    if len(runs) > max(2 * len(set(runs)), len(table.sample) / 2):
        raise AmbiguityError(
            f"{table.name}: rows that agree in {table.names(roles.groups)} lie scattered. Which "
            "column gives their order, or which columns identify a sentence?",
            "Name it (--position-column), or them (--group-by).",
        )
