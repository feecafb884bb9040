"""The sentences of a parser's training files, so that a trigram can be trained on the same."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from incparse.errors import InputError
from incparse.training.plan import hashes_of
from incparse.training.self_training import TEXT_ENDINGS, sentences_in, short_sentences, text_files
from incparse.trees.brackets import Malformed
from incparse.trees.treebank import read_treebank, treebank_files


class TrainingText(NamedTuple):
    sentences: list[list[str]]
    hashes: dict[str, str]
    malformed: list[Malformed]


def read_corpus(paths: Sequence[Path]) -> TrainingText:
    """A .txt or .txt.xz file is running text, read as in self-training. The rest are treebanks."""
    prose = text_files(path for path in paths if path.name.lower().endswith(TEXT_ENDINGS))
    trees = treebank_files(path for path in paths if path not in prose)
    sentences, malformed = [], []
    if trees:
        treebank = read_treebank(trees)
        sentences, malformed = [tree.words() for tree in treebank.trees], treebank.malformed
    for file in prose:
        sentences += (list(map(sys.intern, it.words)) for it in short_sentences(sentences_in(file)))
    if not sentences:
        raise InputError(f"There is no sentence in {', '.join(map(str, paths))}.")
    return TrainingText(sentences, hashes_of([*trees, *prose]), malformed)
