"""`incparse train`: treebanks in, a model folder out."""

import gc
import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from incparse.cli.options import Device, Jobs, Scheduler, job_for, progress, say
from incparse.errors import InputError
from incparse.jobs.workers import limit_threads

GOLD_WEIGHT = 3


class Kind(StrEnum):
    PAPER = "paper"
    DEFAULT = "default"
    LARGE = "large"
    TEACHER = "teacher"
    PCFG = "pcfg"
    RERANKER = "reranker"


class TrainCommand(typer.core.TyperCommand):
    """Lets one --self-train take several paths, as a shell's wildcard gives them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled_out: list[str] = []
        for argument in args:
            if spelled_out[-2:-1] == ["--self-train"] and not argument.startswith("-"):
                spelled_out.append("--self-train")
            spelled_out.append(argument)
        return super().parse_args(ctx, spelled_out)


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    treebanks: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders of bracketed trees.")
    ] = None,
    kind: Annotated[Kind, typer.Option(case_sensitive=False)] = Kind.DEFAULT,
    dev: Annotated[
        list[Path] | None,
        typer.Option(help="Trees that choose the epoch; otherwise one in 20 is held out."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, show_default="by kind")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    self_train: Annotated[
        list[Path] | None,
        typer.Option(metavar="TEXT...", help="Plain text for the teacher to parse."),
    ] = None,
    teacher: Annotated[str | None, typer.Option(help="The model that parses that text.")] = None,
    gold_weight: Annotated[
        int, typer.Option(min=1, help="In self-training, how often an epoch sees each gold tree.")
    ] = GOLD_WEIGHT,
    start_from: Annotated[
        str | None,
        typer.Option(help="Adapt this model, keeping its vocabulary and universe; or rerank it."),
    ] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")
    ] = None,
    work: Annotated[
        Path | None,
        typer.Option(help="For checkpoints and the teacher's trees.", show_default="OUTPUT/work"),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a model.")] = False,
    device: Device = "cpu",
    jobs: Jobs = 2,
    scheduler: Scheduler = None,
) -> None:
    """Train a model. If it is interrupted, the same command goes on from where it stopped."""
    if bool(self_train) != bool(teacher):
        raise InputError("Self-training needs both --self-train TEXT... and --teacher MODEL.")
    if not treebanks and not (kind is Kind.RERANKER and self_train):
        raise InputError("Name the files or folders of trees to train on.")
    if kind is Kind.RERANKER and not start_from:
        raise InputError("Name the model whose parses are to be reranked: --start-from MODEL.")
    if kind in (Kind.PCFG, Kind.RERANKER) and (dev or epochs):
        raise InputError(f"A {kind} has no epochs to choose among; leave out --dev and --epochs.")
    if kind is Kind.PCFG and start_from:
        raise InputError("A pcfg is counted afresh; leave out --start-from.")
    if scheduler and not teacher:
        raise InputError("--scheduler shares out the teacher's parsing; it needs --self-train.")
    if output.is_file():
        raise InputError(f"{output} is a file; name a folder for the model.")
    if (output / "model.json").exists() and not overwrite:
        raise InputError(f"{output} holds a model. Name another folder, or add --overwrite.")
    limit_threads(jobs)
    from incparse.models.devices import check_device
    from incparse.models.kind import Ability
    from incparse.models.registry import kind_named
    from incparse.parser import load, model_folder
    from incparse.training import hindsight, run, self_training
    from incparse.trees.treebank import Treebank, read_treebank

    check_device(device, kind, Ability(0) if kind is Kind.RERANKER else kind_named(kind).abilities)
    settings = run.checked_settings(kind.value, dict(map(_setting, setting or [])))
    work = work or output / "work"
    gc.set_threshold(1_000_000)  # millions of tree nodes are about to be made, none in a cycle
    gold = read_treebank(treebanks) if treebanks else Treebank()
    held_out = read_treebank(dev) if dev else None
    for malformed in gold.malformed + (held_out.malformed if held_out else []):
        say(f"Skipped {malformed}")
    say(f"Read {len(gold.entries):,} trees; {len(gold.malformed):,} malformed.")

    first_stage = load(model_folder(start_from)) if start_from and kind is Kind.RERANKER else None
    if first_stage:
        texts = run.hashes_of(self_training.text_files(self_train or []))
        hindsight.check_unseen(first_stage.card, gold.hashes | texts)

    silver, record = [], {}
    if self_train and teacher:
        files, labeller = self_training.text_files(self_train), load(teacher)
        if device != "cpu" and not scheduler and labeller.can(Ability.GPU):
            labeller = load(teacher, device)
        with job_for(jobs, scheduler) as job, progress("The teacher is parsing sentences") as show:
            parts = self_training.label(files, labeller, work / "labelled", job.workers, show)
        silver = list(self_training.trees_in(parts))
        record = {"teacher": labeller.card["hash"], "files": run.hashes_of(files)}
        say(f"The teacher labelled {len(silver):,} sentences, kept in {work / 'labelled'}.")

    recipe = run.Recipe(
        kind.value,
        gold,
        held_out,
        epochs,
        seed,
        settings,
        start_from=model_folder(start_from) if start_from else None,
        silver=silver,
        silver_record=record,
        gold_weight=gold_weight if silver else 1,
        device=device,
    )
    with progress("Training", total=1) as show:

        def report(done: float, message: str) -> None:
            show(done)
            if message:
                say(message)

        if first_stage:
            hindsight.train_reranker(first_stage, recipe, output, jobs, report)
        elif kind is Kind.PCFG:
            hindsight.train_pcfg(recipe, output, jobs, report)
        else:
            run.train(recipe, output, work, report)
    if work.exists() and not any(work.iterdir()):
        work.rmdir()
    say(f"Wrote {output}. Try: incparse parse --model {output}{' --rerank' * bool(first_stage)}")


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
