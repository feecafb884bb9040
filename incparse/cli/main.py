"""The `incparse` command."""

import os
import sys

import typer

from incparse.cli.app import app
from incparse.cli.apply import apply
from incparse.cli.console import say
from incparse.cli.data import data
from incparse.cli.evaluate import evaluate
from incparse.cli.measure import measure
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
        try:
            program(prog_name="incparse")
        finally:
            _flush_output()
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        sys.exit(1)
    except InputError as error:
        say(f"incparse: {error}")
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"incparse: {place}{error.strerror or error}")
        sys.exit(1)


def _flush_output() -> None:
    """Python also does this at exit, but there it reports a failure as an ignored exception."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # drop what is left
        raise
