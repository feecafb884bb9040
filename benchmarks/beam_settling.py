"""How each measure settles as the beam widens.

    python benchmarks/beam_settling.py TREEBANK [MODEL] [SENTENCES]

Evenly spaced sentences are measured at each beam, and compared with the widest. A cell is the
share of words within half a bit of it; for counts and tags, the share that are equal.
"""

import sys
from pathlib import Path

import pandas as pd

import incparse
from incparse.jobs.workers import limit_threads
from incparse.measures.columns import MEASURES
from incparse.measures.request import SENSITIVE_BITS
from incparse.text.tokenized import respaced
from incparse.trees.treebank import read_treebank

BEAMS = [5, 10, 20, 30, 50, 100]
WIDEST = 500


def agreement(values: pd.Series, settled: pd.Series) -> float:
    close = (
        (values - settled).abs() <= SENSITIVE_BITS if values.dtype == float else values == settled
    )
    return float(close.fillna(False)[values.notna() | settled.notna()].mean())


def main(treebank: str, model: str = "default", count: str = "150") -> None:
    limit_threads()
    parser, trees = incparse.load(model), read_treebank([Path(treebank)]).trees
    chosen = trees[:: max(1, len(trees) // int(count))][: int(count)]
    sentences = [respaced(tree.words()).text for tree in chosen]
    settled = parser.measure(sentences, WIDEST, next_word_entropy=True)
    frames = [parser.measure(sentences, beam, next_word_entropy=True) for beam in BEAMS]
    print(f"{model} {parser.card['hash']}: {len(settled):,} words, against beam {WIDEST}\n")
    print(f"| Beam | {' | '.join(map(str, BEAMS))} |\n|---|{'---|' * len(BEAMS)}")
    for name in MEASURES:
        if name in settled and name != "unknown" and settled[name].notna().any():
            shares = [f"{100 * agreement(frame[name], settled[name]):.1f}" for frame in frames]
            print(f"| `{name}` | {' | '.join(shares)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
