"""The test results behind the Ranks and Grammar pages."""

from incparse.locations import CARD, shipped_folders
from recipes.build import Build
from recipes.models import gold_only

SAMPLE = 300  # sentences of each corpus but MASC, whose test split is read whole
SAMPLED_CORPORA = ("gum", "craft", "wsj_sample", "naturalstories")


def records(build: Build) -> None:
    """The records of the installed models, and of `default` without self-training."""
    common: list[object] = ["records", "--data", build.data.path("treebanks")]
    common += ["--natural-stories", build.data.path("naturalstories/all-parses.txt.penn")]
    common += ["-o", build.target("assets/records"), "--jobs", build.jobs]
    masc: list[object] = ["--corpus", "masc", *["--sample", 2] * build.quick]
    others = [*_repeated("--corpus", *SAMPLED_CORPORA), "--sample", 2 if build.quick else SAMPLE]

    if not (build.output / "gold-only" / CARD).exists():
        gold_only(build)
    gold_only_model = ["--model", build.output / "gold-only", "--name", "default, gold trees only"]
    for models in (_repeated("--model", *shipped_folders()), gold_only_model):
        for corpora in (masc, others):
            build.incparse(*common, *models, *corpora)
    build.incparse(*common, "--coverage")


def _repeated(option: str, *values: str) -> list[object]:
    return [word for value in values for word in (option, value)]
