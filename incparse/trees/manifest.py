"""The open treebanks: each file's corpus, split, genre, address and hash."""

import csv
from functools import cache
from typing import NamedTuple

from incparse.locations import home

SPLITS = ("train", "dev", "test")


class Corpus(NamedTuple):
    title: str
    credit: str
    licence: str


CORPORA = {
    "masc": Corpus(
        "MASC", "Nancy Ide and the American National Corpus project", "free for any use"
    ),
    "gum": Corpus(
        "GUM",
        "Amir Zeldes and the GUM annotators",
        "annotations CC BY 4.0; texts CC BY, CC BY-SA or public",
    ),
    "craft": Corpus("CRAFT", "University of Colorado", "CC BY 3.0"),
    "wsj_sample": Corpus(
        "WSJ sample", "Marcus, Santorini and Marcinkiewicz", "non-commercial use only, © LDC 1995"
    ),
}


class Listing(NamedTuple):
    file: str  # corpus/split/name
    corpus: str
    split: str
    genre: str
    url: str  # empty for the WSJ sample, which comes through nltk
    sha256: str


@cache
def manifest() -> tuple[Listing, ...]:
    with (home() / "assets" / "manifest.tsv").open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return tuple(Listing(*(row[column] for column in Listing._fields)) for row in rows)


@cache
def genres_by_hash() -> dict[str, str]:
    """A file keeps its genre wherever it is put and whatever it is called."""
    return {listing.sha256: listing.genre for listing in manifest()}
