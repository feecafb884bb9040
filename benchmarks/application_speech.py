"""Word error on LibriSpeech's 10-best lists. See applications.py."""

import json
from pathlib import Path

import numpy as np
from application_trials import Trial, ratio, report, score, systems, tune
from disfluent_data import json_lines

from incparse.applications.channels.lists import offers_from_text
from incparse.applications.channels.sources import CHANNEL_ALONE
from incparse.applications.lattice import Weights
from incparse.parser import Parser

GRID = np.linspace(0, 1, 21), np.linspace(-10, 6, 17), np.linspace(-1, 1.8, 15)


def edits(first: list[str], second: list[str]) -> int:
    row = list(range(len(second) + 1))
    for place, word in enumerate(first, 1):
        above, row = row, [place]
        for other, diagonal, up in zip(second, above, above[1:], strict=False):
            row.append(min(diagonal + (word != other), up + 1, row[-1] + 1))
    return row[-1]


def tally(_: str, reference: str, output: str) -> tuple[int, int]:
    return edits(reference.split(), output.split()), len(reference.split())


def trial(data: Path, names: list[str], every: int, stride: int) -> Trial:
    rows = [row for name in names for row in json_lines(data / "asr_nbest" / f"{name}.jsonl.gz")]
    inputs = [json.dumps({"hypotheses": row["hypotheses"]}) for row in rows[::every]]
    references = [row["reference"] for row in rows[::every]]
    title = f"LibriSpeech {' and '.join(names)}"
    return Trial(title, inputs, references, tally, [ratio("word error, %", "lower")], stride)


def dev(data: Path) -> Trial:
    return trial(data, ["dev_clean", "dev_other"], 6, 3)


def run(parser: Parser, data: Path) -> None:
    tests = [trial(data, [name], 1, 4) for name in ("test_clean", "test_other")]
    for name, model in systems(parser).items():
        if name == CHANNEL_ALONE:
            for test in tests:
                report_bounds(test)
        else:
            tune("speech", name, model, dev(data), GRID, Weights())
            for test in tests:
                score("speech", name, model, test)


def report_bounds(test: Trial) -> None:
    lists = [
        [tally(given, reference, offer.text) for offer in offers_from_text(given)]
        for given, reference in zip(test.inputs, test.answers, strict=True)
    ]
    report("speech", "first-best", test, np.array([each[0] for each in lists]))
    report("speech", "oracle", test, np.array([min(each) for each in lists]))
