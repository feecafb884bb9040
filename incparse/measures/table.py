"""The table of measures: the user's columns and ours, streamed a sentence at a time."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from incparse import __version__
from incparse.errors import InputError
from incparse.jobs.batching import chunks
from incparse.jobs.resuming import IN_THIS_PROCESS, Job
from incparse.measures.columns import MEASURES, Value
from incparse.measures.request import Request, Unit
from incparse.measures.rows import (
    TREES_AT_ONCE,
    Reader,
    batch_from_json,
    language_model_weight,
    main_measure,
    measure_batch,
)
from incparse.tables.stimulus import Stimuli, Stimulus
from incparse.tables.table import distinct_names

_TREES_PER_WORD = 10  # what a word takes in memory whatever the beam, counted in trees
_PLACES = {"sentence_id": int, "word_index": int, "token_index": int, "region": int, "word": str}
_PROVENANCE = {"model": str, "model_hash": str, "beam": int, "incparse_version": str}


class Column(NamedTuple):
    name: str  # in the table
    key: str  # our name for it; "" for the user's own
    kind: type


class SentenceRows(NamedTuple):
    stimulus: Stimulus
    rows: list[list[Value]]
    parse: str


class MeasureTable:
    """Iterating over it measures the stimuli, so that can be done once.

    The user's columns keep their names. Where one of ours would clash, ours gives way:
    `surprisal` becomes `incparse_surprisal`.
    """

    def __init__(
        self, reader: Reader, stimuli: Stimuli, request: Request, job: Job = IN_THIS_PROCESS
    ) -> None:
        self.reader, self.stimuli, self.request, self.job = reader, stimuli, request, job
        places, measures = dict(_PLACES), _measures(reader, request)
        theirs = [Column(name, "", str) for name in stimuli.columns]
        if stimuli.word_column == "word" and request.by == Unit.WORD:
            del places["word"]  # hers is the same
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
        """How the file was understood, and which of our columns gave way."""
        renamed = [each for each in self.columns if each.key and each.key != each.name]
        return self.stimuli.notes + [
            f"the file has its own {each.key!r}, so ours is {each.name!r}" for each in renamed
        ]

    def __iter__(self) -> Iterator[SentenceRows]:
        request, card = self.request, self.reader.card
        provenance: list[Value] = [str(card["kind"]), str(card["hash"]), request.beam, __version__]
        # Batches do not depend on the number of jobs, so neither does the last decimal.
        words = TREES_AT_ONCE / (request.beam + _TREES_PER_WORD)
        batches = chunks(self.stimuli.stimuli, lambda each: len(each.words), words)
        results = self.job.map(
            partial(measure_batch, self.reader, request), batches, batch_from_json
        )
        earlier: deque[list[Value]] = deque(maxlen=request.spillover)
        for number, measured in enumerate((each for batch in results for each in batch), 1):
            if not measured.stimulus.continues:
                earlier.clear()
            rows = []
            for part, values in zip(measured.parts, measured.rows, strict=True):
                values["sentence_id"] = number
                row = [
                    *map(values.get, self._places),
                    *part.cells,
                    *map(values.get, self._measures),
                ]
                rows.append([*row, *self._spillover(earlier), *provenance])
                earlier.appendleft(row)
            yield SentenceRows(measured.stimulus, rows, measured.parse)

    def _spillover(self, earlier: deque[list[Value]]) -> list[Value]:
        return [
            earlier[back][index] if back < len(earlier) else None
            for index in self._spilled
            for back in range(self.request.spillover)
        ]


def _measures(reader: Reader, request: Request) -> dict[str, type]:
    kinds = {name: measure.kind for name, measure in MEASURES.items()}
    if not language_model_weight(reader):
        del kinds["parser_surprisal"], kinds["language_model_surprisal"]
    if not request.next_word_entropy:
        del kinds["next_word_entropy"]
    if request.check_beam:
        kinds |= {f"{main_measure(reader)}_wide": float, "beam_sensitive": int}
    return kinds | {"length": int, "log_frequency": float, "status": str}
