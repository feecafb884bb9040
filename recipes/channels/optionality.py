"""The channel of `compress`."""

from incparse.applications.compression.optionality import OPTIONALITY, count_optionality
from recipes.build import Build
from recipes.data import TRAINING_SPLITS


def optionality(build: Build) -> None:
    """How often each head word has each kind of dependent, for `compress`."""
    file = build.target(f"assets/applications/{OPTIONALITY}")
    count_optionality(entry.tree for entry in build.data.treebank(*TRAINING_SPLITS)).save(file)
