"""Tuples against CaRB's, by its own rule. Every tuple counts: there is no threshold to tune.

See applications.py.
"""

from pathlib import Path

import carb
from application_trials import Metric, Trial, ratio, report

from incparse.applications.calibration.tuning import store
from incparse.applications.extract import extract
from incparse.parser import Parser

METRICS = [
    Metric("tuple F1", "higher", carb.f1),
    ratio("tuple precision", "higher"),
    ratio("tuple recall", "higher", column=2),
]
OPENIE_4 = (48.8, 55.3, 43.7)  # at its best threshold, from the curve that CaRB publishes


def tally(_: str, gold: list[carb.Extraction], output: str) -> list[float]:
    rows = (line.split("\t") for line in output.splitlines())
    return carb.tally(gold, [[predicate, subject, *rest] for subject, predicate, *rest in rows])


def trial(data: Path, split: str) -> Trial:
    """A sentence with no gold tuple does not count, and one that is missing gets no tuples."""
    gold = carb.read_gold(data / "carb" / f"{split}_gold.tsv")
    lines = (data / "carb" / f"{split}_sentences.txt").read_text("utf-8").splitlines()
    sentences = {carb.sentence_key(line): line for line in lines}
    inputs = [sentences.get(key, ".") for key in gold]
    return Trial(f"CaRB {split}", inputs, list(gold.values()), tally, METRICS)


def run(parser: Parser, data: Path) -> None:
    test = trial(data, "test")
    outputs = [each.text for each in extract(test.inputs, parser, tokenized=True)]
    report("extract", parser.card["kind"], test, test.tallies(outputs))
    common = {"data": test.data, "better": "higher", "items": len(test.inputs), "sample": False}
    for metric, score in zip(METRICS, OPENIE_4, strict=True):
        published = {"metric": metric.name, "scores": {"OpenIE-4, as published": score}}
        store("extract", results=[common | published])
