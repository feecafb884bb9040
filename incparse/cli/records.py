"""`incparse records`: rebuild the figures that the Ranks and Grammar pages open with."""

from pathlib import Path
from typing import Annotated

import typer

from incparse.cli.console import say
from incparse.cli.data import DataFolder
from incparse.cli.evaluate import Sample, read_gold, run_model
from incparse.cli.options import Beam, Jobs, load_parser
from incparse.errors import InputError
from incparse.jobs.outputs import reserved_folders
from incparse.jobs.resuming import Job
from incparse.jobs.workers import limit_threads
from incparse.locations import shipped_folders
from incparse.search.widths import WIDE

CRAFT_SAMPLE = 1_000  # sentences; all of its test split is seven times the size of MASC's


def records(
    model: Annotated[
        list[str] | None, typer.Option(help="Only this model or model folder; may be repeated.")
    ] = None,
    corpus: Annotated[
        list[str] | None,
        typer.Option(help="Only masc, gum, craft, wsj_sample or naturalstories; may be repeated."),
    ] = None,
    name: Annotated[str, typer.Option(help="What the pages call one model folder.")] = "",
    data: DataFolder = None,
    natural_stories: Annotated[
        Path | None, typer.Option(help="That corpus's all-parses.txt.penn.")
    ] = None,
    sample: Sample = None,
    beam: Beam = WIDE,
    jobs: Jobs = 1,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="[default: assets/records]")
    ] = None,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="Only coverage against training size.")
    ] = False,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Measure nothing; print the table of genres.")
    ] = False,
) -> None:
    """Measure the shipped models on the test splits, for the Ranks and Grammar pages."""
    limit_threads()
    from incparse.evaluation import records as store
    from incparse.trees.download import data_folder

    data, output = data or data_folder(), output or store.records_folder()
    if markdown:
        fresh, stale = store.fresh_and_stale(store.read_records(output))
        for record in stale:
            say(f"incparse: left out {record.model} on {record.corpus}: the model has changed")
        if not fresh:
            raise InputError(f"{output} holds no current record. Make some with incparse records.")
        print(store.markdown_from_table(store.genre_table(fresh)))
        return
    if name and len(model or []) != 1:
        raise InputError("--name names one model, so give --model once.")
    sources = {} if coverage else _sources(corpus, data, natural_stories)
    with reserved_folders(output):
        if coverage or not (model or corpus):
            _measure_coverage(data, output)
        for corpus_name, source in sources.items():
            size = sample or (CRAFT_SAMPLE if corpus_name == "craft" else None)
            for each in model or shipped_folders():
                _measure(each, name, corpus_name, source, size, beam, jobs, output)


def _sources(asked: list[str] | None, data: Path, natural_stories: Path | None) -> dict[str, Path]:
    from incparse.evaluation.records import NATURAL_STORIES, TITLES

    sources = {}
    for corpus in [each.lower() for each in asked or TITLES]:
        if corpus not in TITLES:
            raise InputError(f"There is no corpus {corpus}. Name one of {', '.join(TITLES)}.")
        if corpus != NATURAL_STORIES:
            sources[corpus] = _split(data, f"{corpus}/test")
        elif natural_stories:
            sources[corpus] = natural_stories
        elif asked:
            raise InputError("Natural Stories needs --natural-stories FILE.")
        else:
            say("Natural Stories is left as it is; to measure it, give --natural-stories FILE.")
    return sources


def _split(data: Path, split: str) -> Path:
    from incparse.trees.download import listings

    if not all((data / listing.file).is_file() for listing in listings([split])):
        raise InputError(f"{data / split} is absent or incomplete. Run: incparse data {split}")
    return data / split


def _measure(
    model: str,
    name: str,
    corpus: str,
    source: Path,
    size: int | None,
    beam: int,
    jobs: int,
    output: Path,
) -> None:
    from incparse.evaluation.cases import sampled
    from incparse.evaluation.ranks import PAPER_BEAM
    from incparse.evaluation.records import record_from_run, write_record
    from incparse.models.kind import Ability

    parser = load_parser(model)
    name = name or Path(parser.name).name
    if name in shipped_folders() and name != parser.name:
        raise InputError(f"{name} is a shipped model's name; give this one another with --name.")
    gold = sampled(read_gold([source]), size)
    run = run_model(parser, gold, beam, False, Job(jobs))
    like_the_paper = None
    if parser.incremental and not parser.can(Ability.SURPRISAL):  # it sees only tags
        like_the_paper = run_model(parser, gold, PAPER_BEAM, gold_tags=True, job=Job(jobs))
    record = record_from_run(name, corpus, run, like_the_paper)
    say(f"{write_record(record, output)}: F1 {record.tally().f1:.2f}, {len(run.cases):,} sentences")


def _measure_coverage(data: Path, output: Path) -> None:
    from incparse.evaluation.coverage import coverage_curve
    from incparse.evaluation.records import write_coverage
    from incparse.grammar.steps import Grammar
    from incparse.trees.treebank import read_treebank

    training = read_treebank([_split(data, "masc/train"), _split(data, "gum/train")]).trees
    test = read_treebank([_split(data, "masc/test")]).trees
    curves = [point for grammar in Grammar for point in coverage_curve(training, test, grammar)]
    say(str(write_coverage(curves, output)))
