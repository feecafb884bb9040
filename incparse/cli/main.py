"""The `incparse` command."""

import errno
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
    closed = _replace_closed_streams()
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
        if closed and error.errno == errno.EBADF:
            say(f"incparse: the command cannot run with {' and '.join(closed)} closed.")
        else:
            place = f"{error.filename}: " if error.filename else ""
            say(f"incparse: {place}{error.strerror or error}")
        sys.exit(1)


def _replace_closed_streams() -> list[str]:
    """Python sets a stream that the caller closed, as with `>&-`, to None. Returns their names.

    Each gets the null device instead. For input and output, it is opened in the wrong direction,
    so a command fails only if it needs that stream. Messages are simply dropped.
    """
    closed = []
    for stream, name, direction, mode in (
        ("stdin", "standard input", os.O_WRONLY, "r"),
        ("stdout", "standard output", os.O_RDONLY, "w"),
        ("stderr", "standard error", os.O_WRONLY, "w"),
    ):
        if getattr(sys, stream) is None:
            descriptor = os.open(os.devnull, direction)  # the lowest free number: the stream's own
            os.set_inheritable(descriptor, True)
            setattr(sys, stream, os.fdopen(descriptor, mode, errors="backslashreplace"))
            closed.append(name)
    return closed


def _flush_output() -> None:
    """Python also does this at exit, but there it reports a failure as an ignored exception."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # drop what is left
        raise
