"""The `incparse` command."""

import sys

import typer

from incparse.cli.app import app
from incparse.cli.apply import apply
from incparse.cli.data import data
from incparse.cli.evaluate import evaluate
from incparse.cli.measure import measure
from incparse.cli.options import say
from incparse.cli.parse import parse
from incparse.cli.records import records
from incparse.cli.suite import suite
from incparse.cli.train import TrainCommand, train
from incparse.cli.trigram import trigram
from incparse.errors import InputError

program = typer.Typer(
    help="An incremental parser of English, and pages that show it think.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (app, parse, measure, evaluate, suite, apply, data, records, trigram):
    program.command()(command)
program.command(cls=TrainCommand)(train)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        program(prog_name="incparse")
    except (InputError, OSError) as error:
        say(f"incparse: {error}")
        sys.exit(1)
