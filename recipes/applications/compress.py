"""Token F1 against Google's sentence compressions, at the length of each. Nothing is tuned."""

from collections import Counter
from collections.abc import Iterator

import incparse
from incparse.applications.channels.sources import BEAM, is_word
from incparse.applications.compress import compress_parsed
from incparse.applications.extract import best_trees
from incparse.models.protocols import BaseParser
from incparse.text.tokenized import sentence_from_text
from incparse.text.tokens import plain_form, tokenize
from recipes.applications.systems import System
from recipes.applications.trials import Measurement, Trial, measurements, ratio
from recipes.data import Data


def measure(system: System, data: Data) -> Iterator[Measurement]:
    """A baseline chooses among the same candidates as `default`, from that parser's trees."""
    test = _trial(data)
    read = test.for_system(system)
    parser = system.model if isinstance(system.model, BaseParser) else incparse.load()
    sentences = [sentence_from_text(text) for text in read.inputs]
    lengths: list[float] = [len(_words(answer)) for answer in read.answers]
    results = compress_parsed(sentences, best_trees(parser, sentences, BEAM), lengths, system.model)
    return measurements(system.name, test, read.tallies([result.text for result in results]))


def other_baselines(data: Data) -> Iterator[Measurement]:
    test = _trial(data)
    pairs = zip(test.inputs, test.answers, strict=True)
    first_words = [" ".join(_words(text)[: len(_words(answer))]) for text, answer in pairs]
    return measurements("first words", test, test.tallies(first_words))


def _trial(data: Data) -> Trial:
    rows = data.json_lines("compression/test")
    inputs, answers = ([row[key] for row in rows] for key in ("sentence", "compression"))
    metrics = [ratio("token F1", "higher")]
    return Trial("compress", "Google compressions", inputs, answers, _tally, metrics, stride=4)


def _words(text: str) -> list[str]:
    return list(filter(is_word, text.split()))


def _tally(_: str, gold: str, output: str) -> tuple[float, int]:
    """The F1 of one sentence's tokens, without punctuation or capitals."""
    wanted, found = (
        Counter(
            plain_form(it.text).lower().rstrip(".") for it in tokenize(text) if is_word(it.text)
        )
        for text in (gold, output)
    )
    return 2 * (wanted & found).total() / (wanted.total() + found.total()), 1
