"""Write each source as one file with one paragraph a line."""

import lzma
from collections.abc import Iterator
from itertools import groupby

from recipes.build import Build, write_file
from recipes.data import Data
from recipes.prose.overlap import held_out_ngrams, without_overlap
from recipes.prose.reading import cleaned, is_prose
from recipes.prose.sources import SOURCES


def prose(build: Build) -> None:
    """The prose for self-training. It downloads its sources with git."""
    files = {name: build.target(f"prose/{name}.txt.xz") for name in SOURCES}
    held_out = held_out_ngrams(_held_out_texts(build.data))
    for name, source in SOURCES.items():
        lines: dict[str, None] = {}  # in order, without duplicates
        for file in build.data.sample(source.documents(build.work / "sources")):
            paragraphs = map(cleaned, source.read(file.read_text("utf-8-sig", errors="replace")))
            document = list(filter(is_prose, paragraphs))
            if source.one_document_a_file:
                lines |= dict.fromkeys(without_overlap(document, held_out))
            else:
                lines |= {kept: None for it in document for kept in without_overlap([it], held_out)}
        write_file(files[name], lzma.compress("".join(f"{line}\n" for line in lines).encode()))


def _held_out_texts(data: Data) -> Iterator[str]:
    """Each document of MASC, GUM and Natural Stories, and each sentence of CaRB."""
    treebanks = ("treebanks/masc", "treebanks/gum", "naturalstories/all-parses.txt.penn")
    for _, document in groupby(data.entries(map(data.path, treebanks)), lambda entry: entry.file):
        yield " ".join(word for entry in document for word in entry.tree.words())
    for split in ("dev", "test"):
        yield from data.path(f"carb/{split}_sentences.txt").read_text("utf-8").splitlines()
