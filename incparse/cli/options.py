"""The options that several commands share, and the parser that they select."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from incparse.jobs.workers import limit_threads
from incparse.search.widths import WIDEST

if TYPE_CHECKING:
    from incparse.parser import Parser

Model = Annotated[str, typer.Option(help="default, large, paper, pcfg, or a model folder.")]
Beam = Annotated[int, typer.Option(min=1, max=WIDEST, help="The most trees kept at each word.")]
Jobs = Annotated[int, typer.Option(min=1, max=256, help="How many cores to use.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead of on --jobs cores."),
]
Device = Annotated[str, typer.Option(help="cpu, or a GPU: cuda, cuda:1 and so on.")]
Encoding = Annotated[
    str, typer.Option(help="Of the input, if it is guessed wrongly: cp1252, mac-roman and so on.")
]
Rerank = Annotated[
    bool, typer.Option("--rerank", help="Let the model's reranker choose among its 50 best parses.")
]


def load_parser(
    model: str, device: str = "cpu", scheduler: str | None = None, rerank: bool = False
) -> Parser:
    """The parser uses one thread, because the processes of --jobs scale better than threads."""
    limit_threads()
    from incparse.parser import load

    parser = load(model, "cpu" if scheduler else device, rerank=rerank)
    parser.device = device  # with a cluster, only the workers need to have this device
    return parser
