"""python -m recipes ASSET DATA -o OUTPUT, and python -m recipes calibrate MODEL."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from incparse.errors import InputError
from incparse.jobs.workers import limit_threads
from recipes import models
from recipes.applications.scores import application_scores
from recipes.build import QUICK_ITEMS, Build
from recipes.calibration import PARTS, PARTS_FROM_TREES, calibrate_own, calibration
from recipes.channels.marks import marks
from recipes.channels.optionality import optionality
from recipes.channels.repairs import repairs
from recipes.data import Data
from recipes.prose.corpus import prose
from recipes.records import records

Recipe = Callable[[Build], None]

RECIPES: list[Recipe] = [  # in an order in which each needs only earlier ones
    prose,
    models.paper,
    models.teacher,
    models.pcfg,
    models.default,
    models.large,
    models.reranker,
    models.trigram,
    models.gold_only,
    records,
    marks,
    repairs,
    optionality,
    calibration,
    application_scores,
]

app = typer.Typer(
    help="Rebuild a shipped asset, or calibrate your own model. See docs/recipes.md.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _add_command(recipe: Recipe) -> None:
    @app.command(recipe.__name__.replace("_", "-"), help=recipe.__doc__)
    def command(
        data: Annotated[Path, typer.Argument(help="The folder of data sets.")],
        output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
        jobs: Annotated[int, typer.Option(min=1, help="Cores for training and records.")] = 2,
        device: Annotated[str, typer.Option(help="For training a network: cpu or cuda.")] = "cpu",
        overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the asset.")] = False,
        quick: Annotated[
            bool, typer.Option("--quick", help="Only check that it runs, on very little data.")
        ] = False,
    ) -> None:
        recipe(Build(Data(data, QUICK_ITEMS if quick else None), output, jobs, device, overwrite))


for each in RECIPES:
    _add_command(each)


@app.command()
def calibrate(
    model: Annotated[Path, typer.Argument(exists=True, help="A model folder or a trigram file.")],
    dev: Annotated[
        Path | None,
        typer.Option(help=f"Trees that it was not trained on, for {', '.join(PARTS_FROM_TREES)}."),
    ] = None,
    data: Annotated[Path | None, typer.Option(help="The folder of data sets, for all.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(help=f"One of {', '.join(PARTS)}; may be repeated.")
    ] = None,
) -> None:
    """Tune your own model's breakdown thresholds and application weights."""
    if not (dev or data):
        raise InputError("Give dev trees with --dev, or the folder of data sets with --data.")
    available = PARTS if data else PARTS_FROM_TREES
    if stray := [part for part in only or [] if part not in available]:
        raise InputError(
            f"The part {stray[0]} needs --data."
            if stray[0] in PARTS
            else f"There is no part {stray[0]}. Choose among {', '.join(PARTS)}."
        )
    calibrate_own(model, Data(data or Path(), own_dev_trees=dev), only or available, bool(only))


if __name__ == "__main__":
    limit_threads()
    try:
        app(prog_name="python -m recipes")
    except (InputError, OSError) as error:
        sys.exit(f"recipes: {error}")
