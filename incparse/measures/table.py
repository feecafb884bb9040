"""The table of measures: the user's columns and ours, streamed a sentence at a time."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, cast

from incparse import __version__
from incparse.batching import chunks
from incparse.errors import InputError
from incparse.jobs.resuming import IN_THIS_PROCESS, Job
from incparse.measures.columns import MEASURES, Value, Values
from incparse.measures.request import Request, Unit
from incparse.measures.rows import (
    TREES_AT_ONCE,
    Measured,
    Spans,
    batch_from_json,
    main_measure,
    measure_batch,
    spans_of,
)
from incparse.models.protocols import BaseParser
from incparse.models.scorer import Mixing
from incparse.tables.stimulus import NO_ROW, Part, Stimuli, Stimulus
from incparse.tables.table import distinct_names

_TREES_PER_WORD = 10  # what a word takes in memory whatever the beam, counted in trees
_CELLS_PER_TREE = 16  # how many of the user's cells take the memory of one tree
_PLACES = {"sentence_id": int, "word_index": int, "token_index": int, "region": int, "word": str}
_PROVENANCE = {"model": str, "model_hash": str, "beam": int, "incparse_version": str}


class Column(NamedTuple):
    name: str  # in the table
    key: str  # our name for it; "" for the user's own
    kind: type


class SentenceRows(NamedTuple):
    stimulus: Stimulus
    rows: list[list[Value]]
    lines: list[int]  # for each row, the line of the user's file that it comes from
    parse: str
    doubt: str  # why the values may not be those of what readers saw
    breakdown: str  # where the parser broke down, in words; "" if it did not


class MeasureTable:
    """Iterating over it measures the stimuli, so that can be done once.

    The user's columns keep their names. If one of ours has the same name, ours is renamed:
    `surprisal` becomes `incparse_surprisal`.
    """

    def __init__(
        self, parser: BaseParser, stimuli: Stimuli, request: Request, job: Job = IN_THIS_PROCESS
    ) -> None:
        self.parser, self.stimuli, self.request, self.job = parser, stimuli, request, job
        places, measures = dict(_PLACES), _measures(parser, request)
        theirs = [Column(name, "", str) for name in stimuli.columns]
        if stimuli.word_column == "word" and request.by == Unit.WORD:
            del places["word"]  # the user's column is the same
        self._places, self._measures = list(places), list(measures)
        self.columns = [*self._ours(places), *theirs, *self._ours(measures)]
        self._spilled = {at: self.columns[at] for at in map(self._index, request.spillover_columns)}
        spillover = {
            f"{column.key or column.name}_prev{back}": column.kind
            for column in self._spilled.values()
            for back in range(1, request.spillover + 1)
        }
        self.columns += self._ours(spillover | _PROVENANCE)
        self.header = distinct_names(column.name for column in self.columns)

    def _ours(self, kinds: dict[str, type]) -> list[Column]:
        theirs = self.stimuli.columns
        return [
            Column(f"incparse_{key}" if key in theirs else key, key, kind)
            for key, kind in kinds.items()
        ]

    def _index(self, name: str) -> int:
        for labels in ([each.key for each in self.columns], [each.name for each in self.columns]):
            if name and name in labels:
                return labels.index(name)
        names = ", ".join(column.name for column in self.columns)
        raise InputError(f"There is no column {name!r} to spill over. The columns are: {names}")

    @property
    def notes(self) -> list[str]:
        """How the file was read, and which of our columns were renamed."""
        renamed = [each for each in self.columns if each.key and each.key != each.name]
        return self.stimuli.notes + [
            f"the file has its own {each.key!r}, so ours is {each.name!r}" for each in renamed
        ]

    def __iter__(self) -> Iterator[SentenceRows]:
        """In reading order. `in_file_order` gives the rows in the order of the user's file."""
        request, card = self.request, self.parser.card
        provenance: list[Value] = [str(card["kind"]), str(card["hash"]), request.beam, __version__]
        earlier: deque[list[Value]] = deque(maxlen=request.spillover)
        for number, (stimulus, measured) in enumerate(self._measured(), 1):
            if not stimulus.continues:
                earlier.clear()
            rows, lines = [], []
            for values in measured.rows:
                part = _part_of(stimulus, values, request.by)
                values["sentence_id"] = number
                cells = part.cells if part.line != NO_ROW else [None] * len(part.cells)
                row = [*map(values.get, self._places), *cells, *map(values.get, self._measures)]
                if part.line != NO_ROW:
                    rows.append([*row, *self._spillover(earlier), *provenance])
                    lines.append(part.line)
                earlier.appendleft(row)
            yield SentenceRows(
                stimulus, rows, lines, measured.parse, measured.doubt, measured.breakdown
            )

    def in_file_order(self, sentences: Iterable[SentenceRows]) -> Iterator[list[Value]]:
        """The rows of these sentences. They are held in memory only if they must be sorted."""
        for _, sheet in groupby(sentences, lambda sentence: sentence.stimulus.sheet):
            rows = (pair for each in sheet for pair in zip(each.lines, each.rows, strict=True))
            for _, row in sorted(rows, key=itemgetter(0)) if self.stimuli.reordered else rows:
                yield row

    def _measured(self) -> Iterator[tuple[Stimulus, Measured]]:
        """Batches do not depend on the number of jobs, so neither does the last decimal."""
        waiting: deque[list[Stimulus]] = deque()

        def batches() -> Iterator[list[Spans]]:
            for batch in chunks(self.stimuli.stimuli, self._memory_of, TREES_AT_ONCE):
                waiting.append(batch)
                yield list(map(spans_of, batch))

        measure = partial(measure_batch, self.parser, self.request)
        for results in self.job.map(measure, batches(), batch_from_json):
            yield from zip(waiting.popleft(), results, strict=True)

    def _memory_of(self, stimulus: Stimulus) -> int:
        """Counted in trees: the larger of what its words and what its cells take."""
        rows = {part.line: part.cells for part in (*stimulus.words, *stimulus.regions)}.values()
        cells = sum(len(row) + sum(map(len, row)) // 64 for row in rows)
        trees = len(stimulus.words) * (self.request.beam + _TREES_PER_WORD)
        return max(trees, cells // _CELLS_PER_TREE)

    def _spillover(self, earlier: deque[list[Value]]) -> list[Value]:
        return [
            earlier[back][index] if back < len(earlier) else None
            for index in self._spilled
            for back in range(self.request.spillover)
        ]


def _part_of(stimulus: Stimulus, values: Values, unit: Unit) -> Part:
    """The word or region whose cells stand beside these values."""
    if unit == Unit.REGION:
        return stimulus.regions[cast(int, values["region"]) - 1]
    return stimulus.words[cast(int, values["word_index"]) - 1]


def _measures(parser: BaseParser, request: Request) -> dict[str, type]:
    kinds = {name: measure.kind for name, measure in MEASURES.items()}
    if not isinstance(parser.scorer, Mixing):
        del kinds["parser_surprisal"], kinds["language_model_surprisal"]
    if not request.next_word_entropy:
        del kinds["next_word_entropy"]
    if request.check_beam:
        kinds |= {f"{main_measure(parser)}_wide": float, "beam_sensitive": int}
    return kinds | {"length": int, "log_frequency": float, "status": str}
