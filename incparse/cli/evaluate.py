"""`incparse evaluate`: Table 1, PARSEVAL and the errors of a parser on a treebank."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from incparse.cli.options import (
    Beam,
    Device,
    Jobs,
    Model,
    Rerank,
    Scheduler,
    check_apart,
    job_for,
    load_parser,
    progress,
    say,
)
from incparse.errors import InputError
from incparse.jobs.files import whole_file
from incparse.jobs.resuming import Job
from incparse.jobs.workers import limit_threads
from incparse.search.widths import WIDE, WIDEST

if TYPE_CHECKING:
    from incparse.evaluation.cases import Run
    from incparse.parser import Parser

Sample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Only N sentences, evenly spaced.")
]


def evaluate(
    treebank: Annotated[
        list[Path], typer.Argument(help="Files, folders or zips of gold trees, or one saved run.")
    ],
    model: Model = "default",
    beam: Beam = WIDE,
    rerank: Rerank = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    device: Device = "cpu",
    gold_tags: Annotated[
        bool, typer.Option("--gold-tags", help="Give the parser the right tags.")
    ] = False,
    parses: Annotated[
        Path | None, typer.Option(help="Score this file of another parser's trees instead.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(help="Compare with a model, a file of parses or a saved run.")
    ] = None,
    against_beam: Annotated[
        int | None, typer.Option(min=1, max=WIDEST, help="Compare with this beam.")
    ] = None,
    sample: Sample = None,
    bins: Annotated[int, typer.Option(min=1, help="How many bins Table 1 has.")] = 18,
    save: Annotated[
        Path | None,
        typer.Option(help="Save the run as .json, for the Errors page; it also lets a job resume."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Score a parser against gold trees, and say where and why it went wrong."""
    limit_threads()
    from incparse.cli.printing import print_comparison, print_report
    from incparse.evaluation.cases import sampled, with_parses
    from incparse.evaluation.comparison import check_same_gold, compare
    from incparse.evaluation.report import report
    from incparse.evaluation.saving import is_saved_run, json_from_run

    if save and not is_saved_run(save):
        raise InputError(f"--save needs a name ending in .json: {save}")
    check_apart(treebank[0], save)
    if gold_tags and (parses or is_saved_run(treebank[0])) and not (against or against_beam):
        raise InputError("--gold-tags is for running a model; these trees are already parsed.")
    if rerank and (parses or is_saved_run(treebank[0])):
        raise InputError("--rerank is for running a model; these trees are already parsed.")
    whole = read_gold(treebank)
    gold = sampled(whole, sample)
    if gold.parser and model not in ("default", gold.parser):
        raise InputError(f"This run is parsed by {gold.parser}. To compare, use --against {model}.")

    def from_file(file: Path) -> Run:
        if is_saved_run(file):
            return sampled(read_gold([file]), sample)
        return sampled(with_parses(whole, str(file), file.read_bytes()), sample)

    with job_for(jobs, scheduler, save) as job:
        parser = None if parses or gold.parser else load_parser(model, device, scheduler, rerank)
        run, rival = from_file(parses) if parses else gold, None
        if against and Path(against).is_file():
            rival = from_file(Path(against))
            check_same_gold(gold, rival)
        elif against or against_beam:
            other = load_parser(
                against or gold.parser or model, device, scheduler, rerank and not against
            )
            tagged = gold_tags or (run.gold_tags and not against)  # only the beam is to differ
            rival = run_model(other, gold, against_beam or beam, tagged, job)
        if parser:
            run = run_model(parser, gold, beam, gold_tags, job)
        if save:
            with whole_file(save) as partial:
                partial.write_text(json_from_run(run), encoding="utf-8")
    totals = report(run, bins) | ({"comparison": compare(run, rival)} if rival else {})
    if as_json:
        print(json.dumps(totals, indent=1, ensure_ascii=False))
        return
    print_report(run.title, totals)
    if rival:
        print_comparison(totals["comparison"])


def read_gold(paths: list[Path]) -> Run:
    from incparse.evaluation.cases import unparsed_run
    from incparse.evaluation.saving import is_saved_run, run_from_json
    from incparse.trees.treebank import read_treebank

    if len(paths) == 1 and is_saved_run(paths[0]):
        return run_from_json(str(paths[0]), paths[0].read_bytes())
    gold = unparsed_run(read_treebank(paths))
    for malformed in gold.malformed:
        say(f"incparse: left out {malformed}")
    return gold


def run_model(parser: Parser, gold: Run, beam: int, gold_tags: bool, job: Job) -> Run:
    from incparse.evaluation.running import run_parser

    with progress(f"Parsing with {parser.folder.name}", len(gold.cases)) as show:
        return run_parser(parser, parser.name, gold, beam, gold_tags, job, show)
