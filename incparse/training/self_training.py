"""A teacher's trees for plain text. They are saved in parts, so the work can be resumed."""

import lzma
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from incparse.batching import chunks
from incparse.errors import InputError
from incparse.inputs.folders import files_under
from incparse.jobs.resuming import ResultFolder
from incparse.jobs.workers import Workers
from incparse.models.protocols import BaseParser
from incparse.search.widths import WIDE
from incparse.text.sentences import sentences_from_lines
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Tree

LONGEST_SENTENCE = 70  # tokens; a longer one is usually a list or a failure to split
TEXT_ENDINGS = (".txt", ".txt.xz")
_PART_CHARACTERS = 100_000


def text_files(paths: Iterable[Path]) -> list[Path]:
    """Named files as they are; from a folder, its .txt and .txt.xz files at any depth."""
    files = []
    for path in paths:
        found = files_under(path, TEXT_ENDINGS) if path.is_dir() else []
        if not found and not path.is_file():
            raise InputError(f"{path} is neither a file nor a folder with .txt or .txt.xz files")
        files += found or [path]
    return files


def label(
    files: Sequence[Path],
    teacher: BaseParser,
    folder: Path,
    workers: Workers = 1,
    report: Callable[[float], None] = lambda sentences: None,
) -> list[Path]:
    """Parse the text into files of trees in `folder`, and return those files in order.

    A part that this teacher has already parsed is reused.
    """

    def key_of(texts: list[str]) -> str:
        return sha256("\n".join([teacher.card["hash"], *texts]).encode()).hexdigest()[:24]

    work = (part for file in files for part in chunks(sentences_in(file), len, _PART_CHARACTERS))
    results, parts, done = ResultFolder(folder, ".mrg"), [], 0
    for part in results.map(partial(_labelled, teacher), work, key_of, workers):
        parts.append(part)
        done += part.read_bytes().count(b"\n")
        report(done)
    return parts


def trees_in(parts: Iterable[Path]) -> Iterator[Tree]:
    for part in parts:
        with part.open(encoding="utf-8") as lines:
            yield from map(tree_from_string, lines)


def sentences_in(file: Path) -> Iterator[str]:
    opener = lzma.open if file.suffix.lower() == ".xz" else open
    try:
        with opener(file, "rt", encoding="utf-8-sig") as lines:
            yield from (sentence for _, sentence in sentences_from_lines(lines))
    except (UnicodeDecodeError, lzma.LZMAError, EOFError) as error:
        raise InputError(f"{file} is not UTF-8 text, plain or xz-compressed: {error}") from error


def short_sentences(texts: Iterable[str]) -> Iterator[Sentence]:
    """Tokenise the sentences, and leave out those that are too long to be worth parsing."""
    for text in texts:
        with suppress(InputError):  # it is over the limit for any sentence
            if len((sentence := sentence_from_text(text)).tokens) <= LONGEST_SENTENCE:
                yield sentence


def _labelled(teacher: BaseParser, texts: list[str]) -> bytes:
    parses = teacher.k_best(list(short_sentences(texts)), WIDE)
    return "".join(f"{best.tree}\n" for best, *_ in parses if not best.fallback).encode()
