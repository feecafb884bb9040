"""From treebanks to a model folder, for any kind of model."""

import json
import shutil
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from incparse.errors import InputError
from incparse.models.folder import copy_model, load_model, read_card, save_model
from incparse.models.registry import kind_named
from incparse.models.settings import SettingRules, Settings
from incparse.models.trainers import CountTrainer, NetworkTrainer, Setup, TrainingData
from incparse.training import reranker
from incparse.training.plan import Plan, Report

_HELD_OUT = 20  # without dev trees, one training tree in this many is held out for that purpose


def trainer_of(kind: str) -> NetworkTrainer | CountTrainer:
    trainer: NetworkTrainer | CountTrainer = resolve_name(kind_named(kind).trainer)
    return trainer


def has_epochs(kind: str) -> bool:
    return isinstance(trainer_of(kind), NetworkTrainer)


def check_settings(kind: str, changes: Settings, start_from: Path | None) -> None:
    """Refuse a start that this kind cannot use, and any setting that could not take effect."""
    trainer = trainer_of(kind)
    if start_from:
        _check_start(kind, trainer, changes, start_from)
    _setting_rules(trainer).check(changes)


def _check_start(
    kind: str, trainer: NetworkTrainer | CountTrainer, changes: Settings, start_from: Path
) -> None:
    if not isinstance(trainer, NetworkTrainer) or not trainer.starts_from:
        raise InputError(
            f"A model of the kind {kind} is always trained afresh; leave out --start-from."
        )
    start = read_card(start_from)
    if start["kind"] not in trainer.starts_from:
        raise InputError(
            f"A {kind} model can start from the kind {' or '.join(trainer.starts_from)}, but "
            f"{start_from.name} is of the kind {start['kind']}."
        )
    built_in = trainer_of(start["kind"]).settings.defaults.keys() - set(trainer.adjustable)
    for name, value in changes.items():
        if name in built_in and value != (old := start.get("settings", {}).get(name)):
            raise InputError(
                f"The model {start_from.name} was built with {name}={old}, which --start-from "
                f"cannot change. It can change {', '.join(trainer.adjustable)}."
            )


def train(plan: Plan, output: Path, work: Path, jobs: int, report: Report) -> None:
    trainer = trainer_of(plan.kind)
    if isinstance(trainer, NetworkTrainer):
        _train_network(trainer, plan, output, work, report)
    else:
        _count(trainer, plan, output, jobs, report)


def _setting_rules(trainer: NetworkTrainer | CountTrainer) -> SettingRules:
    """A counted model is trained together with its reranker."""
    if isinstance(trainer, CountTrainer):
        return reranker.CROSS_VALIDATION_SETTINGS | trainer.settings
    return trainer.settings


def _train_network(
    trainer: NetworkTrainer, plan: Plan, output: Path, work: Path, report: Report
) -> None:
    """The same plan resumes from its checkpoint in `work`; any other plan starts afresh."""
    import torch

    from incparse.search import recording
    from incparse.training.loop import fit

    epochs = plan.epochs or trainer.epochs
    record = {"seed": plan.seed, "training": {"epochs": epochs, **plan.record()}}
    torch.manual_seed(plan.seed)
    start = load_model(plan.start_from) if plan.start_from else None
    objective = trainer.objective(
        Setup(_data_with_dev(plan), plan.changes, start, plan.seed, plan.device)
    )
    identity = json.dumps([plan.kind, record, objective.network.settings], sort_keys=True)
    checkpoints = work / f"checkpoints-{sha256(identity.encode()).hexdigest()[:12]}"
    if checkpoints.exists():
        report(0, f"Resuming from {checkpoints}")
    objective.network.to(plan.device)
    scores = fit(objective, epochs, plan.seed, checkpoints, report)
    scores |= objective.finish(recording.record)
    save_model(output, objective.network, {**record, "scores": {"dev": scores}})
    shutil.rmtree(checkpoints)


def _data_with_dev(plan: Plan) -> TrainingData:
    gold = plan.gold.trees
    dev = plan.dev.trees if plan.dev else gold[_HELD_OUT - 1 :: _HELD_OUT] or gold
    if plan.dev is None:
        gold = [tree for number, tree in enumerate(gold, 1) if number % _HELD_OUT]
    return TrainingData(gold, dev, plan.silver, plan.gold_weight)


def _count(trainer: CountTrainer, plan: Plan, output: Path, jobs: int, report: Report) -> None:
    """With `lists` at 0, or with a single fold, the model gets no reranker."""
    settings, gold = _setting_rules(trainer).defaults | plan.changes, plan.gold.trees
    count = min(settings["folds"], len(gold))
    folds = [gold[a:b] for a, b in pairwise(len(gold) * n // count for n in range(count + 1))]
    counts = trainer.count(TrainingData(gold, [], plan.silver, plan.gold_weight), folds, settings)
    with TemporaryDirectory() as staging:  # so that an interrupted run leaves `output` as it was
        counts.save(Path(staging), settings, {"training": plan.record()})
        if count > 1 and settings["lists"]:
            report(0, f"Counted the grammar. Parsing each of {count} folds without its own counts.")
            reranker.cross_validate(counts, folds, settings, Path(staging), jobs, report)
        copy_model(Path(staging), output)
