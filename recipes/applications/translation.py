"""The MQM penalty, from human ratings of errors, on translations of five TED talks.

There is no dev set. The stored weights are tuned on all five talks. For a test score, each talk is
scored with weights that were tuned on the other four.
"""

import json
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any

import numpy as np

from incparse.applications.lattice import Weights
from incparse.applications.translation import translation
from recipes.applications.systems import System
from recipes.applications.trials import Measurement, Trial, measurements, ratio
from recipes.applications.tuning import Grid, best_candidates, best_weights
from recipes.data import Data

GRID = Grid(np.linspace(0.04, 1, 25), np.linspace(-2, 14, 17), np.linspace(0, 1.2, 7))
SEGMENTS = "mt_candidates/ted_zhen"


def tune(system: System, data: Data) -> Weights:
    read = _trial(data.json_lines(SEGMENTS)).for_system(system)
    results = translation(read.inputs, system.model, weights=Weights())
    return best_weights(system, read, results, GRID)


def measure(system: System, data: Data) -> Iterator[Measurement]:
    test = _trial(data.json_lines(SEGMENTS))
    read = test.for_system(system)
    results = translation(read.inputs, system.model, weights=Weights())
    talks, weights = [segment["doc"] for segment in read.answers], {}
    for talk in dict.fromkeys(talks):
        others = [index for index, other in enumerate(talks) if other != talk]
        dev = _trial([read.answers[index] for index in others])
        weights[talk] = best_weights(system, dev, [results[index] for index in others], GRID)
    picks = [
        result.candidates[best_candidates(np.array([weights[talk]]), result.candidates)[0]].text
        for talk, result in zip(talks, results, strict=True)
    ]
    return measurements(system.name, test, read.tallies(picks))


def other_baselines(data: Data) -> Iterator[Measurement]:
    test = _trial(data.json_lines(SEGMENTS))
    expected = [(mean(it["mqm"] for it in segment["candidates"]), 1) for segment in test.answers]
    return measurements("random pick", test, np.array(expected))


def _trial(segments: Sequence[dict[str, Any]]) -> Trial:
    texts = ([candidate["text"] for candidate in segment["candidates"]] for segment in segments)
    inputs = [json.dumps({"candidates": candidates}) for candidates in texts]
    name, metrics = "WMT21 TED, Chinese to English", [ratio("MQM penalty", "lower", scale=1)]
    return Trial("translation", name, inputs, segments, _tally, metrics, stride=3)


def _tally(_: str, segment: dict[str, Any], output: str) -> tuple[float, int]:
    """A text that several systems gave has the mean of its ratings."""
    return mean(each["mqm"] for each in segment["candidates"] if each["text"] == output), 1
