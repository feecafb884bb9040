"""The systems that are tuned and scored: parsers, the trigram, and a channel with no model."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import incparse
from incparse.applications.channels.sources import Model
from incparse.language.trigram_files import shipped_trigram

CHANNEL_ALONE, TRIGRAM = "channel alone", "trigram"


class System(NamedTuple):
    name: str
    model: Model
    slow: bool = False  # it reads only a sample of the larger sets, and has one round of tuning


def shipped_system(name: str) -> System:
    if name == CHANNEL_ALONE:
        return System(name, None)
    if name == TRIGRAM:
        return System(name, shipped_trigram())
    return System(name, incparse.load(name), slow=name == "large")


def task_module(task: str) -> ModuleType:
    return import_module(f"recipes.applications.{task}")
