"""Measure a batch of stimuli, and gather their tokens' measures into words or regions."""

import gc
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import Any, NamedTuple

import regex

from incparse.measures.breakdown import breakdown
from incparse.measures.columns import MEASURES, Value, Values, combined, token_measures
from incparse.measures.request import SENSITIVE_BITS, Request, Unit
from incparse.models.protocols import BaseParser
from incparse.search.timeline import Timeline
from incparse.tables.stimulus import Stimulus
from incparse.text.foreign import foreign_language
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.text.tokens import Token, plain_form

OK = "ok"
DECIMALS = 6
TREES_AT_ONCE = 50_000  # words times the beam; each takes about 1 kB
RAREST = 1.0  # on the Zipf scale, where wordfreq's list ends


class Spans(NamedTuple):
    """A stimulus as a worker gets it: without the user's cells, which may be many."""

    sentence: str
    words: list[tuple[int, int]]  # where each starts and ends in the sentence
    regions: list[tuple[int, int]]
    problem: str
    doubt: str


class Measured(NamedTuple):
    rows: list[Values]  # one for each word, token or region
    parse: str  # the final one, bracketed; "" if there is none
    doubt: str  # why the values may not be those of what readers saw
    breakdown: str  # where the parser broke down, in words; "" if it did not


class _Parsed(NamedTuple):
    tokens: Sequence[Token]
    measures: list[Values]
    statuses: list[str]
    parse: str
    breakdown: str
    wide: list[Values] | None = None


def main_measure(parser: BaseParser) -> str:
    return "surprisal" if parser.scorer.predicts_words else "attachment_cost"


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector. Timelines are millions of objects that form no cycles, and
    searching them for cycles would add a third to the time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def spans_of(stimulus: Stimulus) -> Spans:
    words, regions = (
        [(part.start, part.end) for part in parts] for parts in (stimulus.words, stimulus.regions)
    )
    return Spans(stimulus.sentence, words, regions, stimulus.problem, stimulus.doubt)


@collector_paused()
def measure_batch(parser: BaseParser, request: Request, stimuli: Sequence[Spans]) -> list[Measured]:
    """A sentence that is repeated within the batch is parsed once."""
    texts = list(dict.fromkeys(each.sentence for each in stimuli if not each.problem))
    sentences = [sentence_from_text(text) for text in texts]
    parsed = _parse(parser, sentences, request.beam, request.next_word_entropy)
    if request.check_beam:
        parsed = [
            each._replace(wide=_parse(parser, [sentence], request.check_beam, False)[0].measures)
            for each, sentence in zip(parsed, sentences, strict=True)
        ]
    by_text, nothing = dict(zip(texts, parsed, strict=True)), _Parsed([], [], [], "", "")
    checked = main_measure(parser)
    return [
        _measured(each, nothing if each.problem else by_text[each.sentence], request.by, checked)
        for each in stimuli
    ]


def batch_from_json(batch: list[list[Any]]) -> list[Measured]:
    return [Measured(*each) for each in batch]


def _parse(
    parser: BaseParser, sentences: list[Sentence], beam: int, entropy: bool
) -> list[_Parsed]:
    thresholds = parser.calibration.breakdown
    return [
        _Parsed(
            timeline.sentence.tokens,
            token_measures(timeline),
            _statuses(timeline),
            str(timeline.best.root),
            _place(timeline, breakdown(timeline, thresholds)),
        )
        for timeline in parser.timelines(sentences, beam, next_word_entropy=entropy)
    ]


def _place(timeline: Timeline, moment: int | None) -> str:
    if moment is None:
        return ""
    return f"at “{timeline.words[moment]}”" if moment < len(timeline.words) else "at the end"


def _statuses(timeline: Timeline) -> list[str]:
    predicts_words = timeline.end.word_log_probabilities is not None
    usual = OK if predicts_words else "no surprisal: the model does not predict words"
    statuses = ["fallback: no path fits" if step.fallback else usual for step in timeline.steps]
    if timeline.end.fallback and not timeline.steps[-1].fallback:
        statuses[-1] = "fallback: no path ends the sentence"
    return statuses


def _measured(stimulus: Spans, parsed: _Parsed, unit: Unit, checked: str) -> Measured:
    """`checked` is the measure that is compared with its value at the wider beam."""
    word_starts = [start for start, _ in stimulus.words]
    region_starts = [start for start, _ in stimulus.regions]
    token_starts = [token.start for token in parsed.tokens]
    units = stimulus.regions if unit == Unit.REGION else stimulus.words
    if unit == Unit.TOKEN and parsed.tokens:
        units = [(token.start, token.end) for token in parsed.tokens]
    doubt = stimulus.doubt or _doubt_about_language(parsed)
    rows = []
    for number, (start, end) in enumerate(units, 1):
        tokens = slice(bisect_left(token_starts, start), bisect_left(token_starts, end))
        text, measures = stimulus.sentence[start:end], parsed.measures[tokens]
        first_word = bisect_right(word_starts, start) if text else None
        rows.append(
            {
                "word_index": number if units is stimulus.words else first_word,
                "token_index": tokens.start + 1 if measures else None,
                "region": number if unit == Unit.REGION else bisect_right(region_starts, start),
                **_of_text(text),
                **_of_tokens(measures),
                **(_check(checked, measures, parsed.wide[tokens]) if parsed.wide else {}),
                "status": _status(stimulus.problem, doubt, parsed.statuses[tokens]),
            }
        )
    return Measured(rows, parsed.parse, doubt, parsed.breakdown)


def _doubt_about_language(parsed: _Parsed) -> str:
    pairs = zip(parsed.tokens, parsed.measures, strict=True)
    words = [(token.text, measures) for token, measures in pairs if token.text[0].isalpha()]
    if language := foreign_language([word for word, _ in words]):
        return f"it looks like {language}, and the model knows only English words"
    unknown = sum(bool(measures["unknown"]) for _, measures in words)
    if unknown > max(1, len(words) / 2):
        return f"the model does not know {unknown} of the {len(words)} words"
    return ""


def _status(problem: str, doubt: str, statuses: list[str]) -> str:
    """`statuses` are those of the row's tokens."""
    if problem or not statuses:
        return f"not measured: {problem or 'empty'}"
    usual = f"check: {doubt}" if doubt else statuses[0]
    return next((status for status in statuses if status.startswith("fallback")), usual)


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
