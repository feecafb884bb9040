"""Where each file of prose comes from. LICENSE gives the credits and terms."""

import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from incparse.errors import InputError
from recipes.prose import reading


class Repository(NamedTuple):
    name: str  # on GitHub
    commit: str


class Source(NamedTuple):
    repositories: tuple[Repository, ...]
    pattern: str  # the documents' paths in each repository
    read: Callable[[str], Iterable[str]]  # from a document to its paragraphs
    left_out: tuple[str, ...] = ()  # patterns of paths
    every: int = 1  # one document in this many is used
    one_document_a_file: bool = True  # if not, each paragraph is a document of its own

    def documents(self, checkouts: Path) -> list[Path]:
        files = [
            file
            for repository in self.repositories
            for file in sorted(checkout(repository, checkouts).glob(self.pattern))
            if not any(map(file.match, self.left_out))
        ]
        if not files:
            raise InputError(f"{checkouts / self.repositories[0].name} has no {self.pattern}.")
        return files[:: self.every]


def checkout(repository: Repository, checkouts: Path) -> Path:
    """The repository's files. They are downloaded with git, unless the folder is already there."""
    folder, url = checkouts / repository.name, f"https://github.com/{repository.name}.git"
    if not folder.is_dir():
        print(f"Downloading {url}", file=sys.stderr)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            for step in (
                ["init", "-q", "files"],
                ["-C", "files", "fetch", "-q", "--depth=1", url, repository.commit],
                ["-C", "files", "checkout", "-q", repository.commit],
            ):
                if subprocess.run(["git", *step], cwd=scratch).returncode:
                    raise InputError(f"Git could not get {url} at commit {repository.commit}.")
            Path(scratch, "files").rename(folder)
    return folder


_OANC_WRITTEN = (
    Repository("ucsd-cse15l-w23/skill-demo1-data", "590801d0eef26c9d333c066e7a2b3cc31e985e3a"),
)
_OANC_TECHNICAL = (
    Repository("ucsd-cse15l-f22/docsearch", "199942693961d3b467c35b581639ffd610680932"),
)
_SPEECHES = (Repository("stdlib-js/datasets-sotu", "3fe128bad40ad366f8696b7ca25f825ca36869ef"),)
_GAP = (
    Repository(
        "google-research-datasets/gap-coreference", "83135f26025cdd705c04f77e940d0c9201116b80"
    ),
)
_ONESTOP = (
    Repository("nishkalavallabhi/OneStopEnglishCorpus", "37f8db3945cd2f3cc0caafe45674147b224349be"),
)
_BOOKS = tuple(
    Repository(f"standardebooks/{name}", commit)
    for name, commit in {
        "edith-wharton_the-age-of-innocence": "9fbd80b68215649c8c673190f349c22a6934abc1",
        "f-scott-fitzgerald_the-great-gatsby": "194dc118c0f998da3bc5443d97370e16781b899a",
        "h-beam-piper_short-fiction": "9cc9fa4e901236f70e677856a86718830fdca117",
        "mack-reynolds_short-fiction": "f746e49254599aca04d09aa55c30f7c9b90ff894",
        "philip-k-dick_short-fiction": "e423075ad1322ec9cbeee71c8e9034fbe1003b36",
        "sherwood-anderson_winesburg-ohio": "047be295b73f24ba3fe39efc723c757aa70060ae",
        "sinclair-lewis_babbitt": "6ea7c30d6e2c9d1cd4a49d86f30d6d06ee74ba2c",
        "willa-cather_my-antonia": "515020190f4cfb4e3239edf70146ee4d36fc4d7c",
    }.items()
)
_NOT_STORIES = tuple(
    f"*{name}.xhtml"
    for name in (
        "colophon",
        "dedication",
        "endnotes",
        "epigraph",
        "imprint",
        "titlepage",
        "uncopyright",
    )
)

SOURCES = {
    "fiction": Source(_BOOKS, "src/epub/text/*.xhtml", reading.xhtml_paragraphs, _NOT_STORIES),
    "oanc_911report": Source(  # chapter 13 is the endnotes
        _OANC_TECHNICAL, "technical/911report/*.txt", reading.unwrapped, ("chapter-13*",)
    ),
    "oanc_biomed": Source(_OANC_TECHNICAL, "technical/biomed/*.txt", reading.unwrapped, every=4),
    "oanc_government": Source(  # Media holds newspaper clippings
        _OANC_TECHNICAL, "technical/government/*/*.txt", reading.unwrapped, ("Media/*",)
    ),
    "oanc_nonfiction": Source(_OANC_WRITTEN, "written_2/non-fiction/*/*/*.txt", str.splitlines),
    "oanc_plos": Source(_OANC_TECHNICAL, "technical/plos/*.txt", reading.unwrapped),
    "oanc_travel": Source(  # HandR are lists of hotels and restaurants
        _OANC_WRITTEN, "written_2/travel_guides/*/*.txt", reading.unwrapped, ("HandR*",)
    ),
    "onestop_news": Source(_ONESTOP, "Texts-SeparatedByReadingLevel/Adv-Txt/*.txt", str.splitlines),
    "state_of_the_union": Source(  # from 1930 on
        _SPEECHES, "data/*.txt", reading.sentences, ("1[78]*", "19[012]*")
    ),
    "wikipedia_gap": Source(_GAP, "gap-*.tsv", reading.gap_passages, one_document_a_file=False),
}
