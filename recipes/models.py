"""The parsers, the teacher that labels their prose, the rerankers and the trigram.

Each is one `incparse` command. The settings are those in the shipped model's model.json.
"""

from pathlib import Path

from incparse.locations import CARD, RERANKER
from recipes.build import Build, write_file
from recipes.data import TRAINING_SPLITS

# Each model reads the prose of the one before it, and more.
PCFG_PROSE = ("fiction", "wikipedia_gap", "onestop_news", "oanc_nonfiction")
DEFAULT_PROSE = (*PCFG_PROSE, "oanc_911report", "oanc_plos", "state_of_the_union")
RERANKER_PROSE = ("oanc_government", "oanc_travel")  # `default` must not have read these
LARGE_PROSE = (*PCFG_PROSE, "oanc_911report", "oanc_plos", *RERANKER_PROSE)

DEFAULT_SETTINGS = ("--set", "word_vectors=openai-community/gpt2", "--set", "batch_words=4000")


def paper(build: Build) -> None:
    """The network of the paper."""
    arguments = [*build.treebanks(*TRAINING_SPLITS), *_epochs(build, 8)]
    _train(build, "paper", build.output / "assets/models/paper", *arguments, jobs=1)


def teacher(build: Build) -> None:
    """The parser that labels the prose. It does not ship."""
    arguments = [*build.treebanks("masc/train"), *_epochs(build, 2)]
    _train(build, "teacher", build.output / "teacher", *arguments)


def default(build: Build) -> None:
    """The model `default`."""
    arguments = [*build.treebanks(*TRAINING_SPLITS), *_epochs(build, 4), *DEFAULT_SETTINGS]
    arguments += ["--gold-weight", 2, *_self_training(build, DEFAULT_PROSE)]
    _train(build, "default", build.output / "assets/models/default", *arguments)


def gold_only(build: Build) -> None:
    """The network of `default` without self-training. Only its records ship."""
    arguments = [*build.treebanks(*TRAINING_SPLITS), *_epochs(build, 4)]
    _train(build, "default", build.output / "gold-only", *arguments)


def large(build: Build) -> None:
    """The model `large`. It starts from the installed `default`."""
    arguments = [*build.treebanks(*TRAINING_SPLITS), *_epochs(build, 1), "--start-from", "default"]
    arguments += ["--set", "learning_rate=0.0015", "--set", "batch_words=3000"]
    arguments += ["--gold-weight", 2, *_self_training(build, LARGE_PROSE)]
    _train(build, "large", build.output / "assets/models/large", *arguments)


def pcfg(build: Build) -> None:
    """The chart parser, with its reranker."""
    arguments: list[object] = [*build.treebanks(*TRAINING_SPLITS)]
    arguments += ["--gold-weight", 2, *_self_training(build, PCFG_PROSE)]
    _train(build, "pcfg", build.output / "assets/models/pcfg", *arguments)


def reranker(build: Build) -> None:
    """The reranker of the installed `default`."""
    file, copy = build.target(f"assets/models/default/{RERANKER}"), build.work / "reranked"
    arguments = ["--start-from", "default", "--set", "lists=5000", "--set", "beam=25"]
    _train(build, "reranker", copy, *arguments, *_self_training(build, RERANKER_PROSE))
    write_file(file, (copy / RERANKER).read_bytes())


def trigram(build: Build) -> None:
    """The trigram. It has the vocabulary of the installed `default`."""
    file = build.target("assets/trigram.safetensors.xz")
    texts = [*build.treebanks(*TRAINING_SPLITS), *build.prose(*DEFAULT_PROSE)]
    build.incparse("trigram", *texts, "-o", file, *["--overwrite"] * build.overwrite)


def _epochs(build: Build, count: int) -> list[object]:
    """The best of these epochs on masc/dev is kept."""
    return ["--epochs", 1 if build.quick else count, "--dev", *build.treebanks("masc/dev")]


def _self_training(build: Build, prose: tuple[str, ...]) -> list[object]:
    """The teacher is trained first, unless the output folder already has it."""
    files = build.prose(*prose)
    if not (build.output / "teacher" / CARD).exists():
        teacher(build)
    return ["--teacher", build.output / "teacher", "--work", build.work, "--self-train", *files]


def _train(build: Build, kind: str, folder: Path, *arguments: object, jobs: int = 0) -> None:
    options = ["--kind", kind, "-o", folder, "--jobs", jobs or build.jobs, "--device", build.device]
    build.incparse("train", *arguments, *options, *["--overwrite"] * build.overwrite)
