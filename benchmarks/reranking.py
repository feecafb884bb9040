"""What reranking adds, the oracle F1 of the 50 best parses, and each stage's speed on one core.

    python -m benchmarks.reranking TREEBANK [--model M]... [--beam N] [--every N] [--check]

Speeds are by processor time, and leave out loading. With --check the status is 1 unless pcfg
reaches 80 F1 at 10 sentences a second, and reranking adds 1.5 to that.
"""

import gc
import time
from pathlib import Path
from typing import Annotated

import typer

from incparse.batching import chunks
from incparse.jobs.workers import limit_threads

limit_threads()

import incparse  # noqa: E402
from incparse.evaluation.parseval import tally, total  # noqa: E402
from incparse.search.widths import WIDE  # noqa: E402
from incparse.text.tokenized import sentence_from_tokens  # noqa: E402
from incparse.trees.tree import Tree  # noqa: E402
from incparse.trees.treebank import read_treebank  # noqa: E402

COLUMNS = [
    "F1",
    "Reranked",
    "Gain",
    "Oracle",
    "Parses a list",
    "Sentences a second",
    "With reranking",
]


def figures(model: str, gold: list[Tree], beam: int) -> dict[str, float]:
    parser = incparse.load(model, rerank=True)
    assert parser.reranker
    parser.k_best([sentence_from_tokens(["It", "compiles"])])
    gc.freeze()
    first, reranked, oracle, listed, parsing, reranking = [], [], [], 0, 0.0, 0.0
    for trees in chunks(sorted(gold, key=_length), _length, 2_000):
        began = time.process_time()
        lists = parser.first_stage([sentence_from_tokens(tree.words()) for tree in trees], beam)
        parsed = time.process_time()
        winners = [parser.reranker.rerank(parses)[0] for parses in lists]
        parsing, reranking = parsing + parsed - began, reranking + time.process_time() - parsed
        for tree, parses, winner in zip(trees, lists, winners, strict=True):
            tallies = [tally(tree, parse.tree) for parse in parses]
            first.append(tallies[0])
            oracle.append(max(tallies, key=lambda each: each.f1))
            reranked.append(tally(tree, winner.tree))
            listed += len(parses)
    before, after, best = (total(tallies).f1 for tallies in (first, reranked, oracle))
    speeds = len(gold) / parsing, len(gold) / (parsing + reranking)
    values = before, after, after - before, best, listed / len(gold), *speeds
    return dict(zip(COLUMNS, values, strict=True))


def _length(tree: Tree) -> int:
    return len(tree.leaves())


def main(
    treebank: Path,
    model: Annotated[list[str] | None, typer.Option(show_default="pcfg and default")] = None,
    beam: int = WIDE,
    every: Annotated[int, typer.Option(min=1, help="Take every Nth sentence.")] = 1,
    check: bool = False,
) -> None:
    trees, missed = read_treebank([treebank]).trees[::every], False
    gc.set_threshold(200_000)
    print(f"{len(trees):,} sentences, beam {beam}\n")
    print(f"| Model | {' | '.join(COLUMNS)} |\n|---|{'---:|' * len(COLUMNS)}")
    for name in model or ["pcfg", "default"]:
        row = figures(name, trees, beam)
        cells = [f"{value:.{2 if place < 4 else 0}f}" for place, value in enumerate(row.values())]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
        if name == "pcfg":
            missed = row["F1"] < 80 or row["Sentences a second"] < 10 or row["Gain"] < 1.5
    raise typer.Exit(int(check and missed))


if __name__ == "__main__":
    typer.run(main)
