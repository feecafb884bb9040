"""Stored scores of one model on one corpus. They hold counts by genre, and no corpus text."""

import gzip
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from incparse.evaluation.cases import Run
from incparse.evaluation.parseval import Tally, total
from incparse.evaluation.ranks import count_ranks
from incparse.evaluation.report import groups
from incparse.jobs.files import whole_file
from incparse.locations import home, shipped_folders
from incparse.models.folder import read_card
from incparse.trees.manifest import CORPORA

NATURAL_STORIES = "naturalstories"
TITLES = {name: corpus.title for name, corpus in CORPORA.items()} | {
    NATURAL_STORIES: "Natural Stories"
}
COVERAGE = "coverage.json"


@dataclass(frozen=True)
class Record:
    model: str  # a shipped model's name, or any title for another
    model_hash: str
    corpus: str
    beam: int
    sampled_from: int  # for a sample, the number of sentences in the whole corpus; else 0
    tallies: dict[str, list[int]]  # by genre, like the next two
    gold_tag_tallies: dict[str, list[int]]  # empty unless it was also run with gold tags
    ranks: dict[str, dict[str, list[int]]]  # the columns of count_ranks; empty if not incremental

    def tally(self, genre: str | None = None, gold_tags: bool = False) -> Tally:
        tallies = self.gold_tag_tallies if gold_tags else self.tallies
        return total(Tally(*counts) for name, counts in tallies.items() if genre in (None, name))

    def rank_counts(self, genre: str | None = None) -> pd.DataFrame:
        parts = [pd.DataFrame(each) for name, each in self.ranks.items() if genre in (None, name)]
        return pd.concat(parts).groupby("forest").sum()


def records_folder() -> Path:
    return home() / "assets" / "records"


def record_from_run(name: str, corpus: str, run: Run, with_gold_tags: Run | None = None) -> Record:
    genres = groups(run.cases, "genre")

    def tallies(scored: Run) -> dict[str, list[int]]:
        return {
            genre: list(total(scored.cases[place].tally for place in places))
            for genre, places in genres.items()
        }

    ranks: dict[str, Any] = {
        genre: count_ranks(words).reset_index().to_dict("list")
        for genre, places in genres.items()
        if (words := [rank for place in places for rank in run.cases[place].ranks])
    }
    gold_tag_tallies = tallies(with_gold_tags) if with_gold_tags else {}
    return Record(
        name,
        run.model_hash,
        corpus,
        run.beam,
        run.sampled_from,
        tallies(run),
        gold_tag_tallies,
        ranks,
    )


def write_record(record: Record, folder: Path) -> Path:
    stem = re.sub(r"\W+", "-", record.model.lower()).strip("-")
    content = json.dumps(asdict(record), separators=(",", ":")).encode()
    return _write(folder / f"{stem}.{record.corpus}.json.gz", gzip.compress(content, mtime=0))


def read_records(folder: Path) -> list[Record]:
    """By model, and then in the order of TITLES."""
    records = [
        Record(**json.loads(gzip.decompress(file.read_bytes())))
        for file in folder.glob("*.json.gz")
    ]
    return sorted(records, key=lambda record: (record.model, list(TITLES).index(record.corpus)))


def fresh_and_stale(records: Sequence[Record]) -> tuple[list[Record], list[Record]]:
    """A record is stale if it names a shipped model whose weights have changed since."""
    hashes = {name: read_card(folder)["hash"] for name, folder in shipped_folders().items()}
    fresh = [each for each in records if hashes.get(each.model, each.model_hash) == each.model_hash]
    return fresh, [each for each in records if each not in fresh]


def write_coverage(points: Iterable[dict[str, float | str]], folder: Path) -> Path:
    lines = ",\n".join(map(json.dumps, points))
    return _write(folder / COVERAGE, f"[\n{lines}\n]\n".encode())


def read_coverage(folder: Path) -> pd.DataFrame:
    return pd.DataFrame(json.loads((folder / COVERAGE).read_bytes()))


def _write(file: Path, content: bytes) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(file) as partial:
        partial.write_bytes(content)
    return file


def genre_scores(records: Sequence[Record]) -> pd.DataFrame:
    """One row for each model on each corpus, and on each genre of MASC."""
    rows = []
    for record in sorted(records, key=lambda record: list(TITLES).index(record.corpus)):
        for genre in [None, *(record.tallies if record.corpus == "masc" else ())]:
            tally = record.tally(genre)
            among = f" of {record.sampled_from:,}" if record.sampled_from and not genre else ""
            text = f"{TITLES[record.corpus]}{f': {genre}' if genre else ''}"
            rows.append((text, record.model, tally.f1, f"{tally.sentences:,}{among}"))
    return pd.DataFrame(rows, columns=["Text", "Model", "F1", "Sentences"])


def genre_table(records: Sequence[Record]) -> pd.DataFrame:
    """F1 with one column for each model. If their samples differ in size, all sizes are given."""
    scores = genre_scores(records)
    counts = scores.groupby("Text", sort=False)["Sentences"].agg(
        lambda each: " / ".join(each.unique())
    )
    by_model = scores.pivot(index="Text", columns="Model", values="F1")
    return pd.concat([counts, by_model], axis=1).reset_index()


def markdown_from_table(table: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "" if pd.isna(value) else f"{value:.1f}"
        return str(value).replace("|", "\\|")

    rule = ["---", *["---:"] * (len(table.columns) - 1)]
    rows: list[Iterable[object]] = [table.columns, rule, *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in rows)
