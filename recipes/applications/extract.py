"""Tuples against CaRB's, by CaRB's own rule. Every tuple counts, so nothing is tuned."""

from collections.abc import Iterator

from incparse.applications.calibration.scores import Benchmark, Score
from incparse.applications.extract import extract
from incparse.models.protocols import BaseParser
from recipes.applications import carb
from recipes.applications.systems import System
from recipes.applications.trials import Measurement, Metric, Trial, measurements, ratio
from recipes.data import Data

METRICS = [
    Metric("tuple F1", "higher", carb.f1),
    ratio("tuple precision", "higher"),
    ratio("tuple recall", "higher", column=2),
]
OPENIE_4 = (48.8, 55.3, 43.7)  # at its best threshold, from the curve that CaRB publishes


def measure(system: System, data: Data) -> Iterator[Measurement]:
    if isinstance(system.model, BaseParser):
        test = _trial(data)
        outputs = [each.text for each in extract(test.inputs, system.model, tokenized=True)]
        yield from measurements(system.name, test, test.tallies(outputs))


def other_baselines(data: Data) -> Iterator[Measurement]:
    test = _trial(data)
    items = len(test.inputs)
    for metric, value in zip(METRICS, OPENIE_4, strict=True):
        benchmark = Benchmark(test.task, test.data, metric.name, metric.better, items, sample=False)
        yield benchmark, "OpenIE-4, as published", Score(value)


def _trial(data: Data) -> Trial:
    """A sentence with no gold tuple does not count. One whose text is missing gets no tuples."""
    gold = carb.read_gold(data.path("carb/test_gold.tsv"))
    lines = data.path("carb/test_sentences.txt").read_text("utf-8").splitlines()
    sentences, keys = {carb.sentence_key(line): line for line in lines}, data.sample(list(gold))
    inputs = [sentences.get(key, ".") for key in keys]
    return Trial("extract", "CaRB test", inputs, [gold[key] for key in keys], _tally, METRICS)


def _tally(_: str, gold: list[carb.Extraction], output: str) -> list[float]:
    rows = (line.split("\t") for line in output.splitlines())
    return carb.tally(gold, [[predicate, subject, *rest] for subject, predicate, *rest in rows])
