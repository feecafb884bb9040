"""`incparse suite`: score SyntaxGym suites."""

import json
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from incparse.cli.console import progress, say
from incparse.cli.inputs import input_bytes, model_files, source_name
from incparse.cli.options import Beam, Device, Jobs, Model, load_parser
from incparse.errors import InputError
from incparse.inputs.folders import files_under
from incparse.jobs.outputs import STANDARD_STREAM, refuse_replacing
from incparse.jobs.workers import ordered_map
from incparse.search.widths import WIDE


def suite(
    files: Annotated[list[Path], typer.Argument(help="SyntaxGym JSON files, or folders of them.")],
    model: Model = "default",
    beam: Beam = WIDE,
    jobs: Jobs = 1,
    device: Device = "cpu",
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Score SyntaxGym test suites: the share of items whose predictions hold."""
    files = [file for path in files for file in _suite_files(path)]
    refuse_replacing([STANDARD_STREAM], [*files, *model_files(model)])
    parser = load_parser(model, device)
    from incparse.evaluation.suites import check_suite, score_suite
    from incparse.tables.syntaxgym import read_suite
    from incparse.tables.table import distinct_names

    suites = [read_suite(input_bytes(file), source_name(file)) for file in files]
    for each in suites:
        check_suite(each)
    scores = {}
    with progress("Scoring suites", len(suites)) as show:
        results = ordered_map(partial(score_suite, parser, beam), suites, jobs)
        for name, score in zip(distinct_names(each.name for each in suites), results, strict=True):
            scores[name] = score
            show(len(scores))
            if score.unmeasured:
                say(f"{name}: {score.unmeasured} items count as wrong, as no path fitted a word")
    mean = fmean(score.accuracy for score in scores.values())
    if as_json:
        report = {
            "mean": mean,
            "suites": {name: score.accuracy for name, score in scores.items()},
            "predictions": {name: score.by_prediction for name, score in scores.items()},
            "items": {name: score.items for name, score in scores.items()},
            "model_hash": parser.card["hash"],
            "beam": beam,
        }
        print(json.dumps(report, indent=1))
        return
    width = max(map(len, [*scores, "mean"]))
    for name, score in scores.items():
        each_one = ", ".join(f"{share:.3f}" for share in score.by_prediction)
        detail = f"; by prediction {each_one}" if len(score.by_prediction) > 1 else ""
        items = f"{score.items} item{'s' * (score.items != 1)}"
        print(f"{name:{width}}  {score.accuracy:.3f}  ({items}{detail})")
    print(f"{'mean':{width}}  {mean:.3f}")


def _suite_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := [file for file in files_under(path, (".json",)) if file.parent == path]:
        return files
    raise InputError(f"{path} holds no .json file")
