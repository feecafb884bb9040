"""One stimulus as rows: its tokens' measures, gathered into the units that readers saw."""

import gc
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import Any, NamedTuple, Protocol

import regex

from incparse.measures.columns import MEASURES, Value, Values, combined, token_measures
from incparse.measures.request import SENSITIVE_BITS, Request, Unit
from incparse.models.scorer import Scorer
from incparse.search.timeline import Timeline
from incparse.tables.stimulus import Part, Stimulus
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.text.tokens import Token, plain_form

OK = "ok"
DECIMALS = 6
TREES_AT_ONCE = 50_000  # words times the beam; each takes about 1 kB
RAREST = 1.0  # on the Zipf scale, where wordfreq's list ends


class Reader(Protocol):
    """What is needed of a Parser."""

    @property
    def card(self) -> Mapping[str, object]: ...

    @property
    def scorer(self) -> Scorer: ...

    def timelines(
        self, sentences: Sequence[Sentence], beam: int, *, next_word_entropy: bool = False
    ) -> list[Timeline]: ...


class Measured(NamedTuple):
    stimulus: Stimulus
    parts: list[Part]  # one for each row
    rows: list[Values]
    parse: str  # the final one, bracketed; "" if there is none


class _Read(NamedTuple):
    tokens: Sequence[Token]
    measures: list[Values]
    statuses: list[str]
    parse: str
    wide: list[Values] | None = None


def language_model_weight(reader: Reader) -> float:
    return float(getattr(reader.scorer, "language_model_weight", 0))


def main_measure(reader: Reader) -> str:
    return "surprisal" if reader.scorer.predicts_words else "attachment_cost"


@contextmanager
def collector_paused() -> Iterator[None]:
    """Timelines are millions of objects with no cycle, and looking for one costs a third more."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@collector_paused()
def measure_batch(reader: Reader, request: Request, stimuli: Sequence[Stimulus]) -> list[Measured]:
    texts = list(dict.fromkeys(each.sentence for each in stimuli if not each.problem))
    sentences = [sentence_from_text(text) for text in texts]
    reads = _read(reader, sentences, request.beam, request.next_word_entropy)
    if request.check_beam:
        reads = [
            read._replace(wide=_read(reader, [sentence], request.check_beam, False)[0].measures)
            for read, sentence in zip(reads, sentences, strict=True)
        ]
    by_text, nothing = dict(zip(texts, reads, strict=True)), _Read([], [], [], "")
    checked = main_measure(reader)
    return [
        _measured(each, nothing if each.problem else by_text[each.sentence], request.by, checked)
        for each in stimuli
    ]


def batch_from_json(batch: list[list[Any]]) -> list[Measured]:
    def parts(saved: list[list[Any]]) -> list[Part]:
        return [Part(start, end, tuple(cells)) for start, end, cells in saved]

    return [
        Measured(Stimulus(text, line, parts(words), parts(regions), *rest), parts(units), *found)
        for (text, line, words, regions, *rest), units, *found in batch
    ]


def _read(reader: Reader, sentences: list[Sentence], beam: int, entropy: bool) -> list[_Read]:
    weight = language_model_weight(reader)
    return [
        _Read(
            each.sentence.tokens, token_measures(each, weight), _statuses(each), str(each.best.root)
        )
        for each in reader.timelines(sentences, beam, next_word_entropy=entropy)
    ]


def _statuses(timeline: Timeline) -> list[str]:
    predicts_words = timeline.end.word_log_probabilities is not None
    usual = OK if predicts_words else "no surprisal: the model does not predict words"
    statuses = ["fallback: no path fits" if step.fallback else usual for step in timeline.steps]
    if timeline.end.fallback and not timeline.steps[-1].fallback:
        statuses[-1] = "fallback: no path ends the sentence"
    return statuses


def _measured(stimulus: Stimulus, read: _Read, unit: Unit, checked: str) -> Measured:
    word_starts = [word.start for word in stimulus.words]
    token_starts = [token.start for token in read.tokens]
    parts = stimulus.regions if unit == Unit.REGION else stimulus.words
    if unit == Unit.TOKEN and read.tokens:
        parts = [
            Part(token.start, token.end, parts[bisect_right(word_starts, token.start) - 1].cells)
            for token in read.tokens
        ]
    rows = []
    for number, part in enumerate(parts, 1):
        span = slice(bisect_left(token_starts, part.start), bisect_left(token_starts, part.end))
        text = stimulus.sentence[part.start : part.end]
        word_index: int | None = number
        if parts is not stimulus.words:
            start = part.end - len(text.lstrip())
            word_index = bisect_right(word_starts, start) if text.strip() else None
        rows.append(
            {
                "word_index": word_index,
                "token_index": span.start + 1 if read.tokens[span] else None,
                "region": number if unit == Unit.REGION else stimulus.region_at(part.start) + 1,
                **_of_text(text.strip()),
                **_of_tokens(read.measures[span]),
                **(_check(checked, read.measures[span], read.wide[span]) if read.wide else {}),
                "status": _status(stimulus, read.statuses[span]),
            }
        )
    return Measured(stimulus, parts, rows, read.parse)


def _status(stimulus: Stimulus, statuses: list[str]) -> str:
    if stimulus.problem or not statuses:
        return f"not measured: {stimulus.problem or 'empty'}"
    return next((status for status in statuses if status.startswith("fallback")), statuses[0])


def _of_text(text: str) -> Values:
    from wordfreq import zipf_frequency

    # No word is 100 characters long, and wordfreq is slow on what is.
    words = [plain_form(word[:100]) for word in text.split() if any(map(str.isalnum, word))]
    frequencies = [zipf_frequency(word, "en", minimum=RAREST) for word in words]
    frequency = _rounded(fmean(frequencies)) if frequencies else None
    return {"word": text, "length": len(regex.findall(r"\X", text)), "log_frequency": frequency}


def _of_tokens(tokens: Sequence[Values]) -> Values:
    values = {name: _rounded(combined(name, tokens)) for name in MEASURES}
    whole, lexical = values["parser_surprisal"], values["lexical_surprisal"]
    if isinstance(whole, float) and isinstance(lexical, float):
        values["syntactic_surprisal"] = _rounded(whole - lexical)  # the printed parts add up too
    return values


def _check(name: str, narrow: Sequence[Values], wide: Sequence[Values]) -> Values:
    before, after = combined(name, narrow), combined(name, wide)
    if isinstance(before, float) and isinstance(after, float):
        moves = abs(after - before) > SENSITIVE_BITS
    else:
        moves = before != after
    return {f"{name}_wide": _rounded(after), "beam_sensitive": int(moves) if narrow else None}


def _rounded(value: Value) -> Value:
    return round(value, DECIMALS) + 0.0 if isinstance(value, float) else value  # never -0.0
