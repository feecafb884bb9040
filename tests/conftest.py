"""Fixtures for any test."""

import io
import sys
from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import incparse
from incparse.cli.main import main
from incparse.jobs.workers import limit_threads
from incparse.locations import home, shipped_models
from incparse.trees.treebank import read_treebank

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")
limit_threads()

_load = cache(incparse.load)


@pytest.fixture(autouse=True)
def _main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as __main__, which a later test's workers would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def paper():
    """The shipped `paper` parser."""
    return _load("paper")


@pytest.fixture(scope="session", params=list(shipped_models()))
def shipped(request):
    """Each shipped parser in turn. `large` downloads its language model the first time."""
    return _load(request.param)


@pytest.fixture(scope="session")
def textbook():
    """Short, cleaned trees."""
    return read_treebank([home() / "assets" / "sentences" / "textbook_dev.mrg"]).trees


@pytest.fixture(scope="session")
def reranking():
    return _load("pcfg", rerank=True)


@pytest.fixture(scope="session")
def small_settings():
    """A generative network that trains in seconds."""
    return {
        "form_width": 8,
        "clue_width": 4,
        "lstm_width": 8,
        "subtree_width": 6,
        "node_width": 10,
        "path_width": 4,
    }


class Outcome(NamedTuple):
    status: int
    output: str
    messages: str


@pytest.fixture
def command(monkeypatch):
    """command("parse", file) runs `incparse parse FILE` in this process, and gives an Outcome."""

    def run(*arguments):
        output, messages = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.setattr(sys, "argv", ["incparse", *map(str, arguments)])
            patch.setattr(sys, "stdout", output)
            patch.setattr(sys, "stderr", messages)
            main()
        output.seek(0), messages.seek(0)
        return Outcome(ending.value.code or 0, output.read(), messages.read())

    return run
