"""Timing the Python API with the model loaded. Each call is forked, to find its own peak memory."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from typing import NamedTuple

import incparse
from benchmarks.timing.inputs import usual_size
from benchmarks.timing.results import Cost, Timing, forget_peak, peak_megabytes
from incparse.applications.registry import TASKS

WARM_UP = "The first call imports what it needs."


class Call(NamedTuple):
    use: Callable  # called with a parser and the input
    input: str  # the name of an attribute of Inputs
    model: str = "default"
    order: int = 1


def _parse(parser, text):
    return list(parser.parse(incparse.split(text)))


def _draw(parser, text):
    figure = parser.read(text, beam=5).figure()
    return [figure.render(format) for format in ("svg", "dot", "tikz", "png", "pdf")]


def _apply(task, parser, inputs):
    return task.run(inputs, parser)


FEATURES = {
    "parse": Call(_parse, "text"),
    "split": Call(lambda _, text: incparse.split(text), "text"),
    "read": Call(lambda parser, text: parser.read(text).tree, "sentence"),
    "figures": Call(_draw, "sentence"),
    "player": Call(lambda parser, text: parser.read(text)._repr_html_(), "sentence"),
    "paper": Call(_parse, "page", "paper"),
    "large": Call(_parse, "page", "large"),
    "pcfg": Call(_parse, "page", "pcfg"),
    "rerank": Call(_parse, "page", "default+rerank"),
    "measure": Call(lambda parser, file: parser.measure(file), "stimuli"),
    "probability": Call(
        lambda parser, text: parser.log_probability(incparse.split(text), beam=5), "page"
    ),
    **{name: Call(partial(_apply, task), "lines") for name, task in TASKS.items()},
}

_parser = cache(incparse.load)


def _input(inputs, name):
    if name in TASKS:
        return inputs.for_task(name)
    file = getattr(inputs, FEATURES[name].input)
    return file.read_text("utf-8") if file.suffix == ".txt" else file


def _cost(name, given):
    call = FEATURES[name]
    forget_peak(os.getpid())
    began, cpu = time.perf_counter(), time.process_time()
    call.use(_parser(call.model), given)
    return Cost(time.perf_counter() - began, time.process_time() - cpu, peak_megabytes(os.getpid()))


def _costs(name, inputs):
    FEATURES[name].use(_parser(FEATURES[name].model), [WARM_UP] if name in TASKS else WARM_UP)
    return [_cost(name, given) for given in inputs]


def timings(name, sizes):
    _parser("default")
    with ProcessPoolExecutor(1, get_context("fork")) as fork:
        costs = fork.submit(_costs, name, [_input(inputs, name) for inputs in sizes]).result()
    yield Timing(name, usual_size(FEATURES[name].input), *costs, order=FEATURES[name].order)
