"""MQM penalty on five TED talks, each scored with weights from the other four.

The weights that ship are tuned on all five. See applications.py.
"""

import json
from pathlib import Path
from statistics import mean

import numpy as np
from application_trials import Trial, best_weights, ratio, report, systems
from disfluent_data import json_lines

from incparse.applications.calibration.tuning import store
from incparse.applications.channels.sources import CHANNEL_ALONE
from incparse.applications.lattice import Weights
from incparse.applications.translation import translation
from incparse.parser import Parser

GRID = np.linspace(0.04, 1, 25), np.linspace(-2, 14, 17), np.linspace(0, 1.2, 7)


def tally(_: str, segment: dict, output: str) -> tuple[float, int]:
    """A text that several systems gave has the mean of its ratings."""
    return mean(each["mqm"] for each in segment["candidates"] if each["text"] == output), 1


def trial(segments: list[dict]) -> Trial:
    inputs = [
        json.dumps({"candidates": [it["text"] for it in row["candidates"]]}) for row in segments
    ]
    metrics = [ratio("MQM penalty", "lower", scale=1)]
    return Trial("WMT21 TED, Chinese to English", inputs, segments, tally, metrics, stride=3)


def run(parser: Parser, data: Path) -> None:
    test = trial(json_lines(data / "mt_candidates" / "ted_zhen.jsonl.gz"))
    for name, model in systems(parser).items():
        read = test.for_system(name)
        results = translation(read.inputs, model, weights=Weights())
        tuned = {}
        for talk in {row["doc"] for row in read.answers}:
            others = [at for at, row in enumerate(read.answers) if row["doc"] != talk]
            dev = trial([read.answers[at] for at in others])
            tuned[talk] = best_weights(dev, [results[at] for at in others], GRID, name)
        picks = [
            max(result.candidates, key=tuned[row["doc"]].score).text
            for row, result in zip(read.answers, results, strict=True)
        ]
        report("translation", name, test, read.tallies(picks))
        store("translation", weights={name: best_weights(read, results, GRID, name)})
        if name == CHANNEL_ALONE:
            chance = [(mean(it["mqm"] for it in row["candidates"]), 1) for row in test.answers]
            report("translation", "random pick", test, np.array(chance))
