"""A teacher's trees for plain text. They are kept in parts, so an interrupted job goes on."""

import lzma
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from incparse.errors import InputError
from incparse.inputs.folders import files_under
from incparse.jobs.batching import chunks
from incparse.jobs.resuming import kept_files
from incparse.jobs.workers import Workers
from incparse.models.folder import Card
from incparse.search.beam import Parse
from incparse.search.widths import WIDE
from incparse.text.sentences import sentences_from_lines
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Tree

LONGEST = 70  # tokens; a longer sentence is usually a list or a failure to split, and is skipped
TEXT_ENDINGS = (".txt", ".txt.xz")
_PART_CHARACTERS = 100_000


class Labeller(Protocol):
    """Any parser, incremental or not."""

    card: Card

    def k_best(self, sentences: Sequence[Sentence], beam: int) -> list[list[Parse]]: ...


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
    teacher: Labeller,
    folder: Path,
    workers: Workers = 1,
    report: Callable[[float], None] = lambda sentences: None,
) -> list[Path]:
    """The files of trees in `folder`, in order. Each is named after its teacher and its text."""
    folder.mkdir(parents=True, exist_ok=True)

    def part_of(texts: list[str]) -> Path:
        name = sha256("\n".join([teacher.card["hash"], *texts]).encode()).hexdigest()[:24]
        return folder / f"{name}.mrg"

    work = (part for file in files for part in chunks(sentences_in(file), len, _PART_CHARACTERS))
    parts, done = [], 0
    for part in kept_files(partial(_labelled, teacher), work, part_of, workers):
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
    """Those that are worth labelling, tokenised."""
    for text in texts:
        with suppress(InputError):  # far over LONGEST
            if len((sentence := sentence_from_text(text)).tokens) <= LONGEST:
                yield sentence


def _labelled(teacher: Labeller, texts: list[str]) -> bytes:
    parses = teacher.k_best(list(short_sentences(texts)), WIDE)
    return "".join(f"{best.tree}\n" for best, *_ in parses if not best.fallback).encode()
