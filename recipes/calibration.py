"""Tune a model's breakdown thresholds and application weights on dev data."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import incparse
from incparse.applications.calibration.weights import CHANNEL_ALONE_CALIBRATION, calibration_of
from incparse.applications.registry import TASKS
from incparse.errors import InputError
from incparse.language.trigram_files import load_trigram
from incparse.models.calibration import CALIBRATION, Calibration, beside_trigram
from incparse.models.kind import Ability
from incparse.models.protocols import BaseParser
from recipes.applications.systems import (
    CHANNEL_ALONE,
    TRIGRAM,
    System,
    shipped_system,
    task_module,
)
from recipes.breakdown import tune_thresholds
from recipes.build import Build, write_file
from recipes.data import Data

BREAKDOWN = "breakdown"
PARTS = (BREAKDOWN, *(task.name for task in TASKS.values() if task.has_weights))
PARTS_FROM_TREES = (BREAKDOWN, "commas", "boundaries")  # these need no data but a treebank
FILES = {  # under assets/
    "default": f"models/default/{CALIBRATION}",
    "large": f"models/large/{CALIBRATION}",
    "paper": f"models/paper/{CALIBRATION}",
    TRIGRAM: f"trigram.{CALIBRATION}",
    CHANNEL_ALONE: f"applications/{CHANNEL_ALONE_CALIBRATION}",
}


def calibration(build: Build) -> None:
    """The calibrations of the installed models, of the trigram, and of the channels alone."""
    files = {name: build.target(f"assets/{file}") for name, file in FILES.items()}
    for name, file in files.items():
        system = shipped_system(name)
        calibrate(system, build.data, possible_parts(system), Calibration(), file)


def calibrate_own(path: Path, data: Data, wanted: Collection[str], strict: bool) -> None:
    """Calibrate a user's model folder or trigram file. The parts not wanted stay as they are.

    If `strict`, it is an error to want a part that does not apply to the model.
    """
    if path.is_file():
        system, file = System(str(path), load_trigram(path)), beside_trigram(path)
    else:
        system, file = System(str(path), incparse.load(path)), path / CALIBRATION
    possible = possible_parts(system)
    parts = [part for part in possible if part in wanted]
    if not parts or (strict and set(wanted) - set(parts)):
        choices = f"only {', '.join(possible)}" if possible else "nothing"
        raise InputError(f"For {path}, {choices} can be calibrated.")
    calibrate(system, data, parts, calibration_of(system.model), file)


def possible_parts(system: System) -> list[str]:
    model, tasks = system.model, [part for part in PARTS if part != BREAKDOWN]
    if model is None:  # for speech, the channel alone is the recogniser's own first choice
        return [task for task in tasks if task != "speech"]
    if not isinstance(model, BaseParser):
        return tasks
    return [BREAKDOWN] * model.can(Ability.STEPS) + tasks * model.can(Ability.SURPRISAL)


def calibrate(
    system: System, data: Data, parts: Collection[str], tuned: Calibration, file: Path
) -> None:
    """Add the parts to `tuned`. The file is written after each, so a failure loses only one."""
    for part in parts:
        if part == BREAKDOWN:
            assert isinstance(system.model, BaseParser)
            trees = [entry.tree for entry in data.dev_treebank()]
            tuned = replace(tuned, breakdown=tune_thresholds(system.model, trees))
        else:
            weights = task_module(part).tune(system, data)
            tuned = replace(tuned, weights=tuned.weights | {part: weights})
        write_file(file, json.dumps(tuned.as_json(), indent=1) + "\n")
