"""`incparse evaluate`: Table 1, PARSEVAL and the errors of a parser on a treebank."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from incparse.cli.console import progress, say
from incparse.cli.inputs import model_files
from incparse.cli.jobs import job_for
from incparse.cli.options import Beam, Device, Jobs, Model, Rerank, Scheduler, load_parser
from incparse.errors import InputError
from incparse.jobs.files import whole_file
from incparse.jobs.outputs import refuse_replacing, reserved_file
from incparse.jobs.resuming import Job
from incparse.jobs.workers import limit_threads
from incparse.models.kind import Ability
from incparse.search.widths import WIDE, WIDEST

if TYPE_CHECKING:
    from incparse.evaluation.cases import Run
    from incparse.parser import Parser

Sample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Only N sentences, evenly spaced.")
]


def evaluate(
    context: typer.Context,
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
    from incparse.evaluation.cases import sampled
    from incparse.evaluation.comparison import compare
    from incparse.evaluation.report import report
    from incparse.evaluation.saving import is_saved_run, json_from_run
    from incparse.trees.treebank import treebank_files

    if save and not is_saved_run(save):
        raise InputError(f"--save needs a name ending in .json: {save}")
    against_file = Path(against) if against and Path(against).is_file() else None
    inputs = [*treebank_files(treebank), parses, against_file, *model_files(model, against)]
    context.with_resource(reserved_file(save, inputs))
    whole = read_gold(treebank)
    refuse_replacing([save] if save else [], model_files(whole.parser))
    gold = sampled(whole, sample)

    first = _read_parses(parses, whole, sample) if parses else gold
    second = _read_parses(against_file, whole, sample) if against_file else None
    parse_second = not second and bool(against or against_beam)
    _check_options(context, first, parse_second)
    with job_for(jobs, scheduler, save) as job:
        parser = None if first.parser else load_parser(model, device, scheduler, rerank)
        if parse_second:
            name = against or gold.parser or model
            other = load_parser(name, device, scheduler, rerank and not against)
            tagged = gold_tags or (first.gold_tags and not against)  # only the beam is to differ
            second = run_model(other, gold, against_beam or beam, tagged, job)
        if parser:
            first = run_model(parser, gold, beam, gold_tags, job)
        if save:
            with whole_file(save) as partial:
                partial.write_text(json_from_run(first), encoding="utf-8")

    totals = report(first, bins) | ({"comparison": compare(first, second)} if second else {})
    if _is_given(context, "bins") and not totals["bins"]:
        say("incparse: --bins has no effect, because this parser gives no ranks.")
    if as_json:
        print(json.dumps(totals, indent=1, ensure_ascii=False))
        return
    print_report(first.title, totals)
    if second:
        print_comparison(totals["comparison"])


def _is_given(context: typer.Context, option: str) -> bool:
    source = context.get_parameter_source(option)
    return source is not None and source.name != "DEFAULT"


def _check_options(context: typer.Context, first: Run, parse_second: bool) -> None:
    """Refuse an option that asks for other parses than those that will be scored.

    `first` has a parser's name if it is already parsed. `parse_second` is true if a model will be
    run for the comparison.
    """
    from incparse.evaluation.saving import is_saved_run

    options = context.params
    against, against_beam = options["against"], options["against_beam"]
    if against_beam and not parse_second:
        raise InputError(f"--against-beam is for running a model, but {against} is already parsed.")
    if not first.parser:
        return
    names_second = parse_second and not (against or is_saved_run(options["treebank"][0]))
    is_used = {
        "model": options["model"] == first.parser or names_second,
        "beam": options["beam"] == first.beam or (parse_second and not against_beam),
        "gold_tags": parse_second,
        "rerank": False,
    }
    advice = {
        "model": f" To compare, use --against {options['model']}.",
        "beam": f" To compare, use --against-beam {options['beam']}." if first.beam else "",
    }
    for option, used in is_used.items():
        if _is_given(context, option) and not used:
            raise InputError(
                f"--{option.replace('_', '-')} is for running a model, but these trees are "
                f"already parsed ({first.title}).{advice.get(option, '')}"
            )
    for option in ("jobs", "scheduler", "device"):  # these cannot change a score
        if _is_given(context, option) and not parse_second:
            say(f"incparse: --{option} has no effect, because the trees are already parsed.")


def _read_parses(file: Path, gold: Run, sample: int | None) -> Run:
    """A saved run or a file of parses, for the sampled sentences of `gold`."""
    from incparse.evaluation.cases import sampled
    from incparse.evaluation.pairing import in_order_of, with_parses
    from incparse.evaluation.saving import is_saved_run

    if not is_saved_run(file):
        return sampled(with_parses(gold, str(file), file.read_bytes()), sample)
    run = read_gold([file])
    if len(run.cases) == len(gold.cases):
        return sampled(in_order_of(gold, run), sample)
    return in_order_of(sampled(gold, sample), sampled(run, sample))  # one may be a sample already


def read_gold(paths: list[Path]) -> Run:
    from incparse.evaluation.cases import unparsed_run
    from incparse.evaluation.saving import is_saved_run, run_from_json
    from incparse.trees.treebank import read_treebank

    if len(paths) == 1 and is_saved_run(paths[0]):
        return run_from_json(str(paths[0]), paths[0].read_bytes())
    if saved := next(filter(is_saved_run, paths), None):
        raise InputError(f"The saved run {saved} must be named alone. To compare, use --against.")
    gold = unparsed_run(read_treebank(paths))
    for malformed in gold.malformed:
        say(f"incparse: left out {malformed}")
    return gold


def run_model(parser: Parser, gold: Run, beam: int, gold_tags: bool, job: Job) -> Run:
    from incparse.evaluation.running import run_parser

    if (used := parser.beam_used(beam)) != beam:
        say(f"incparse: the beam is widened from {beam} to {used}, which the reranker needs.")
    if beam != WIDE and not parser.can(Ability.K_BEST):
        say(f"incparse: the beam has no effect on {parser.name}, which finds only one parse.")
    with progress(f"Parsing with {parser.folder.name}", len(gold.cases)) as show:
        return run_parser(parser, parser.name, gold, beam, gold_tags, job, show)
