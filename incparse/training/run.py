"""From treebanks to a model folder."""

import json
import math
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import file_digest, sha256
from pathlib import Path

import torch

from incparse.errors import InputError
from incparse.locations import RERANKER
from incparse.models.folder import Card, load_model, read_card, save_model
from incparse.models.generative.large import SETTINGS as LARGE_SETTINGS
from incparse.models.generative.network import SETTINGS as GENERATIVE_SETTINGS
from incparse.models.network import Settings
from incparse.models.paper.network import SETTINGS as PAPER_SETTINGS
from incparse.models.spans.network import SETTINGS as TEACHER_SETTINGS
from incparse.tables.table import distinct_names
from incparse.training import counting, generative, large, reranking
from incparse.training.generative import Material
from incparse.training.loop import Course, Scores, fit
from incparse.training.paper import PaperCourse
from incparse.training.teacher import TeacherCourse
from incparse.trees.tree import Tree
from incparse.trees.treebank import Treebank

EPOCHS = {"paper": 8, "default": 10, "large": 4, "teacher": 2}
_SETTINGS = {
    "paper": PAPER_SETTINGS,
    "default": GENERATIVE_SETTINGS | generative.TRAINING,
    "large": GENERATIVE_SETTINGS | generative.TRAINING | LARGE_SETTINGS,
    "teacher": TEACHER_SETTINGS,
    "pcfg": reranking.SETTINGS | counting.SETTINGS,
    "reranker": reranking.SETTINGS,
}
_HELD_OUT = 20  # without a dev set, one tree in this many serves as one


@dataclass(frozen=True)
class Recipe:
    kind: str
    train: Treebank
    dev: Treebank | None = None
    epochs: int | None = None
    seed: int = 1
    settings: Settings = field(default_factory=dict)
    start_from: Path | None = None  # a `default` or `large` folder, whose vocabulary is kept
    silver: Sequence[Tree] = ()  # a teacher's trees
    silver_record: Card = field(default_factory=dict)  # where they came from
    gold_weight: int = 1
    device: str = "cpu"


def train(
    recipe: Recipe,
    output: Path,
    work: Path,
    report: Callable[[float, str], None] = lambda done, message: None,
) -> Scores:
    """The same recipe goes on from its checkpoint in `work`; another starts afresh."""
    epochs = recipe.epochs or EPOCHS[recipe.kind]
    record = {"seed": recipe.seed, "training": {"epochs": epochs, **sources_of(recipe)}}
    torch.manual_seed(recipe.seed)
    course = _course(recipe)
    identity = json.dumps([recipe.kind, record, course.network.settings], sort_keys=True)
    checkpoints = work / f"checkpoints-{sha256(identity.encode()).hexdigest()[:12]}"
    if checkpoints.exists():
        report(0, f"Going on from {checkpoints}")
    course.network.to(recipe.device)
    scores = fit(course, epochs, recipe.seed, checkpoints, report)
    if isinstance(course, large.LargeCourse):
        scores |= course.finish()
    (output / RERANKER).unlink(missing_ok=True)  # it was fitted to the model that is replaced
    save_model(output, course.network, {**record, "scores": {"dev": scores}})
    shutil.rmtree(checkpoints)
    return scores


def checked_settings(kind: str, settings: Settings) -> Settings:
    """Each must exist for this kind, and have a possible value of its default's type."""
    defaults = _SETTINGS[kind]
    for name, value in settings.items():
        if name not in defaults:
            raise InputError(
                f"The kind {kind} has no setting {name}. It has {', '.join(defaults)}."
            )
        types = (int, float) if isinstance(defaults[name], float) else (type(defaults[name]),)
        least, most = int(name.endswith("width")), 1 if name.endswith("dropout") else math.inf
        if type(value) not in types or not (isinstance(value, str) or least <= value <= most):
            raise InputError(f"The setting {name} takes a value like {defaults[name]!r}.")
    return settings


def hashes_of(files: Sequence[Path]) -> dict[str, str]:
    hashes = {}
    for file in files:
        with file.open("rb") as content:
            hashes[str(file)] = file_digest(content, "sha256").hexdigest()
    return _unplaced(hashes)


def _unplaced(hashes: Mapping[str, str]) -> dict[str, str]:
    """With no more of each path than corpus/split/file, so that it names nobody's folders."""
    paths = (Path(file.removeprefix(f"{Path.home()}{os.sep}")) for file in hashes)
    names = distinct_names("/".join(path.parts[-3:]) for path in paths)
    return dict(zip(names, hashes.values(), strict=True))


def sources_of(recipe: Recipe) -> Card:
    sources: Card = {
        "trees": len(recipe.train.entries),
        "malformed_trees": len(recipe.train.malformed),
        "files": _unplaced(recipe.train.hashes),
        "dev_files": _unplaced(recipe.dev.hashes) if recipe.dev else {},
        "gold_weight": recipe.gold_weight,
    }
    if recipe.silver:
        sources["self_training"] = {"trees": len(recipe.silver), **recipe.silver_record}
    if recipe.start_from:
        sources["started_from"] = read_card(recipe.start_from)["hash"]
    return sources


def _course(recipe: Recipe) -> Course:
    gold = recipe.train.trees
    dev = recipe.dev.trees if recipe.dev else gold[_HELD_OUT - 1 :: _HELD_OUT] or gold
    if recipe.dev is None:
        gold = [tree for number, tree in enumerate(gold, 1) if number % _HELD_OUT]
    if recipe.kind in ("paper", "teacher"):
        if recipe.start_from:
            raise InputError("--start-from is for the kinds default and large.")
        mixed = [*gold * recipe.gold_weight, *recipe.silver]
        course = PaperCourse if recipe.kind == "paper" else TeacherCourse
        return course(mixed, dev, recipe.settings)

    material = Material(gold, dev, recipe.silver, recipe.gold_weight)
    if recipe.start_from:
        network = generative.continued(load_model(recipe.start_from), recipe.settings)
    else:
        network = generative.new_network(material, recipe.settings)
    if recipe.kind == "large":
        return large.LargeCourse(network, material, recipe.seed, recipe.device)
    if network.kind != "default":
        raise InputError(f"{recipe.start_from} is a large model; train it with --kind large.")
    return generative.GenerativeCourse(network, material, recipe.seed)
