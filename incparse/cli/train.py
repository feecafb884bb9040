"""`incparse train`: treebanks in, a model folder out."""

import gc
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from incparse.cli.console import progress, say
from incparse.cli.jobs import job_for
from incparse.cli.options import Device, Jobs, Scheduler
from incparse.errors import InputError
from incparse.jobs.outputs import reserved_folders
from incparse.jobs.workers import limit_threads
from incparse.locations import CARD
from incparse.models.kind import Ability
from incparse.models.registry import KINDS, kind_named

if TYPE_CHECKING:
    from incparse.parser import Parser
    from incparse.trees.tree import Tree
    from incparse.trees.treebank import Treebank

RERANKER_KIND = "reranker"  # for --kind: it is not a model, but is added to one
GOLD_WEIGHT = 3
SEED = 1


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
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    treebanks: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders of bracketed trees.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            help=f"One of {', '.join(KINDS)}, or {RERANKER_KIND}.",
            show_default="default, or the kind of --start-from",
        ),
    ] = None,
    dev: Annotated[
        list[Path] | None,
        typer.Option(help="Trees that choose the epoch; otherwise one in 20 is held out."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, show_default="by kind")] = None,
    seed: Annotated[int | None, typer.Option(min=0, show_default=str(SEED))] = None,
    self_train: Annotated[
        list[Path] | None,
        typer.Option(metavar="TEXT...", help="Plain text for the teacher to parse."),
    ] = None,
    teacher: Annotated[str | None, typer.Option(help="The model that parses that text.")] = None,
    gold_weight: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="In self-training, how often an epoch sees each gold tree.",
            show_default=str(GOLD_WEIGHT),
        ),
    ] = None,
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
    """Train a model. If it is interrupted, the same command resumes where it stopped."""
    limit_threads(jobs)
    from incparse.models.devices import check_device
    from incparse.models.folder import read_card
    from incparse.parser import load, model_folder
    from incparse.training import reranker, run
    from incparse.training.plan import Plan, hashes_of
    from incparse.training.self_training import text_files
    from incparse.trees.treebank import Treebank

    start = model_folder(start_from) if start_from else None
    kind = (kind or (read_card(start)["kind"] if start else "default")).lower()
    if kind not in (*KINDS, RERANKER_KIND):
        raise InputError(f"There is no kind {kind}. Name {', '.join(KINDS)}, or {RERANKER_KIND}.")
    is_reranker, changes = kind == RERANKER_KIND, _changes(setting or [])
    if bool(self_train) != bool(teacher):
        raise InputError("Self-training needs both --self-train TEXT... and --teacher MODEL.")
    if not treebanks and not (is_reranker and self_train):
        raise InputError("Name the files or folders of trees to train on.")
    if not self_train:
        _refuse("Without --self-train", gold_weight=gold_weight, scheduler=scheduler)
    if is_reranker or not run.has_epochs(kind):
        _refuse(f"For a {kind}", dev=dev, epochs=epochs, seed=seed)
        _refuse(f"For a {kind} without --self-train", work=None if self_train else work)

    first_stage = None  # the parser whose lists a reranker is to learn from
    if is_reranker:
        if start is None:
            raise InputError("Name the model whose parses are to be reranked: --start-from MODEL.")
        _refuse(
            "For a reranker", gold_weight=gold_weight, device=None if device == "cpu" else device
        )
        reranker.SETTINGS.check(changes)
        first_stage = load(start)
        first_stage.require(Ability.K_BEST)
    else:
        check_device(device, kind, kind_named(kind).abilities)
        run.check_settings(kind, changes, start)

    work, teacher_parser = work or output / "work", load(teacher) if teacher else None
    # A reranker only adds a file to its model, so it may be written into that model's folder.
    inputs = [teacher_parser.folder if teacher_parser else None, None if is_reranker else start]
    context.with_resource(reserved_folders(output, work, inputs=inputs))
    if (output / CARD).exists() and not overwrite:
        raise InputError(f"{output} holds a model. Name another folder, or add --overwrite.")

    gc.set_threshold(1_000_000)  # millions of tree nodes are about to be made, none in a cycle
    gold, held_out = _read(treebanks) or Treebank(), _read(dev)
    say(f"Read {len(gold.entries):,} trees; {len(gold.malformed):,} malformed.")
    texts = text_files(self_train or [])
    text_hashes = hashes_of(texts)
    if first_stage:
        reranker.check_unseen(first_stage, gold.hashes | text_hashes)

    plan = Plan(
        kind, gold, held_out, epochs, SEED if seed is None else seed, changes, start, device=device
    )
    if teacher_parser:
        if device != "cpu" and not scheduler and teacher_parser.can(Ability.GPU):
            teacher_parser = load(teacher_parser.name, device)
        silver = _label(texts, teacher_parser, work / "labelled", jobs, scheduler)
        record = {"teacher": teacher_parser.card["hash"], "files": text_hashes}
        plan = replace(
            plan, silver=silver, silver_record=record, gold_weight=gold_weight or GOLD_WEIGHT
        )
    with progress("Training", total=1) as show:

        def report(done: float, message: str) -> None:
            show(done)
            if message:
                say(message)

        if first_stage:
            reranker.add_reranker(first_stage, plan, output, jobs, report)
        else:
            run.train(plan, output, work, jobs, report)
    say(f"Wrote {output}. Try: incparse parse --model {output}{' --rerank' * is_reranker}")


def _refuse(when: str, **options: object) -> None:
    """Refuse any of these options that was given, as it would have no effect."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{when}, --{name.replace('_', '-')} has no effect; leave it out.")


def _changes(assignments: list[str]) -> dict[str, Any]:
    """The settings given by --set. A value is read as JSON if it can be, and otherwise as text."""
    changes: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {assignment}.")
        try:
            value = json.loads(text)
        except ValueError:
            value = text
        if name in changes and changes[name] != value:
            raise InputError(f"--set gives {name} two values, {changes[name]} and {value}.")
        changes[name] = value
    return changes


def _read(paths: list[Path] | None) -> "Treebank | None":
    from incparse.trees.treebank import read_treebank

    if not paths:
        return None
    treebank = read_treebank(paths)
    for malformed in treebank.malformed:
        say(f"Skipped {malformed}")
    return treebank


def _label(
    texts: list[Path], teacher: "Parser", folder: Path, jobs: int, scheduler: str | None
) -> "list[Tree]":
    from incparse.training import self_training

    with job_for(jobs, scheduler) as job, progress("The teacher is parsing sentences") as show:
        parts = self_training.label(texts, teacher, folder, job.workers, show)
    trees = list(self_training.trees_in(parts))
    if not trees:
        raise InputError(
            f"The teacher parsed no sentence of {', '.join(map(str, texts))}. Self-training needs "
            f"running text, with sentences of up to {self_training.LONGEST_SENTENCE} tokens."
        )
    say(f"The teacher labelled {len(trees):,} sentences, kept in {folder}.")
    return trees
