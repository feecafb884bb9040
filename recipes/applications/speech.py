"""Word error rate on LibriSpeech's 10-best lists."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from nltk import edit_distance

from incparse.applications.calibration.scores import ORACLE
from incparse.applications.channels.lists import candidates_from_text
from incparse.applications.lattice import Weights
from incparse.applications.speech import lattices
from recipes.applications.systems import System
from recipes.applications.trials import Measurement, Trial, measurements, ratio, run_trial
from recipes.applications.tuning import Grid, tune_weights
from recipes.data import Data

GRID = Grid(np.linspace(0, 1, 21), np.linspace(-10, 6, 17), np.linspace(-1, 1.8, 15))


def tune(system: System, data: Data) -> Weights:
    rows = data.json_lines("asr_nbest/dev_clean") + data.json_lines("asr_nbest/dev_other")
    return tune_weights(system, _trial("dev", rows[::6], stride=3), lattices, GRID)


def measure(system: System, data: Data) -> Iterator[Measurement]:
    if system.model is not None:  # the channel alone is the baseline "first-best"
        for test in _tests(data):
            yield from run_trial(system, test)


def other_baselines(data: Data) -> Iterator[Measurement]:
    for test in _tests(data):
        lists = [
            [
                _tally(given, reference, hypothesis.text)
                for hypothesis in candidates_from_text(given)
            ]
            for given, reference in zip(test.inputs, test.answers, strict=True)
        ]
        yield from measurements("first-best", test, np.array([each[0] for each in lists]))
        yield from measurements(ORACLE, test, np.array([min(each) for each in lists]))


def _tests(data: Data) -> list[Trial]:
    names = ("test_clean", "test_other")
    return [_trial(name, data.json_lines(f"asr_nbest/{name}"), stride=4) for name in names]


def _trial(name: str, rows: Sequence[dict[str, Any]], stride: int) -> Trial:
    inputs = [json.dumps({"hypotheses": row["hypotheses"]}) for row in rows]
    references, metrics = [row["reference"] for row in rows], [ratio("word error, %", "lower")]
    return Trial("speech", f"LibriSpeech {name}", inputs, references, _tally, metrics, stride)


def _tally(_: str, reference: str, output: str) -> tuple[int, int]:
    return edit_distance(reference.split(), output.split()), len(reference.split())
