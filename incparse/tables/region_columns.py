"""Tables with a sentence a row and a region a column."""

import re
from collections import defaultdict
from collections.abc import Iterator

from incparse.tables import column_names
from incparse.tables.cells import ends_sentence, is_placeholder, most, starts_sentence
from incparse.tables.stimulus import Stimuli, Stimulus, stimulus_from_regions
from incparse.tables.table import Table, column_key

_NUMBER = re.compile(r"[\d.,]+")
_UNFINISHED = "unlike other rows, it has no closing punctuation, so regions may be missing"


def numbered_regions(table: Table) -> list[int]:
    """Columns of text such as region1, region2 and region3b, in the order of their numbers."""
    series = defaultdict(list)
    keys = set(map(column_key, table.columns))
    for column, name in enumerate(table.columns):
        if (match := column_names.NUMBERED_REGION.fullmatch(column_key(name))) is None:
            continue
        stem, number, suffix = match.groups()
        describes_another = suffix and stem + number in keys  # as region1_type does
        if not describes_another and not most(_NUMBER.fullmatch, _texts(table, column)):
            series[stem].append((int(number), column))
    longest = max(series.values(), key=len, default=[])
    return [column for _, column in sorted(longest)] if len(longest) > 1 else []


def columns_of_sentence(table: Table, inside: list[int]) -> list[int]:
    """The columns of text round those `inside`, from a capital letter to a full stop."""
    columns = [at for at in range(len(table.columns)) if _may_be_region(table, at) or at in inside]
    first, last = min(inside), max(inside)
    starts = [at for at in columns if at <= first and most(starts_sentence, _texts(table, at))]
    ends = [at for at in columns if at >= last and most(ends_sentence, _texts(table, at))]
    if any(most(ends_sentence, _texts(table, at)) for at in inside):
        ends = []
    return [at for at in columns if max(starts, default=first) <= at <= min(ends, default=last)]


def _may_be_region(table: Table, column: int) -> bool:
    others = column_names.any_of(
        column_names.IDENTIFIER,
        column_names.OTHER_PROSE,
        column_names.SENTENCE,
        column_names.NUMBERED_REGION,
    )
    texts, key = _texts(table, column), column_key(table.columns[column])
    is_other = others.fullmatch(key) and key != "subject"  # that may be the sentence's subject
    return bool(texts) and not is_other and not most(_NUMBER.fullmatch, texts)


def _texts(table: Table, column: int) -> list[str]:
    return [cell for cell in table.values(column) if not is_placeholder(cell)]


def stimuli_from_region_columns(table: Table, columns: list[int]) -> Stimuli:
    def regions(cells: tuple[str, ...]) -> list[str]:
        return ["" if is_placeholder(cells[column]) else cells[column] for column in columns]

    finished = sum(ends_sentence(" ".join(regions(row.cells))) for row in table.sample)

    def stimuli() -> Iterator[Stimulus]:
        for row in table.rows():
            texts = regions(row.cells)
            stimulus = stimulus_from_regions(texts, row)
            is_cut_short = not texts[-1].strip() and not ends_sentence(stimulus.sentence)
            if is_cut_short and finished and not stimulus.problem:
                stimulus = stimulus._replace(doubt=stimulus.doubt or _UNFINISHED)
            yield stimulus

    note = f"a sentence a row, with the regions {table.names(columns)}"
    return Stimuli(table.name, table.columns, stimuli(), notes=[note])
