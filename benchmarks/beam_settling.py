"""How each measure settles as the beam widens.

    python benchmarks/beam_settling.py TREEBANK [MODEL] [SENTENCES]

Evenly spaced sentences are measured at each beam, and compared with the widest. A cell is the
share of words within half a bit of it; for counts and tags, the share that are equal.
"""

import sys
import time
from pathlib import Path

import pandas as pd

import incparse
from incparse.jobs.workers import limit_threads
from incparse.measures.columns import MEASURES
from incparse.measures.request import SENSITIVE_BITS
from incparse.text.spacing import sentence_from_words
from incparse.trees.treebank import read_treebank

BEAMS = [5, 10, 20, 50, 100, 200]
WIDEST = 1000


def agreement(values: pd.Series, settled: pd.Series) -> float:
    close = (
        (values - settled).abs() <= SENSITIVE_BITS if values.dtype == float else values == settled
    )
    return float(close.fillna(False)[values.notna() | settled.notna()].mean())


def main(treebank: str, model: str = "default", count: str = "150") -> None:
    limit_threads()
    parser, trees = incparse.load(model), read_treebank([Path(treebank)]).trees
    chosen = trees[:: max(1, len(trees) // int(count))][: int(count)]
    sentences = [sentence_from_words(tree.words())[0] for tree in chosen]
    settled = parser.measure(sentences, WIDEST, next_word_entropy=True)
    frames, speeds = [], []
    for beam in BEAMS:
        frames.append(parser.measure(sentences, beam, next_word_entropy=True))
        started = time.process_time()
        parser.measure(sentences, beam)
        speeds.append(len(settled) / (time.process_time() - started))
    print(f"{model} {parser.card['hash']}: {len(settled):,} words, against beam {WIDEST}\n")
    print(f"| Beam | {' | '.join(map(str, BEAMS))} |\n|---|{'---|' * len(BEAMS)}")
    for name in MEASURES:
        if name in settled and name != "unknown" and settled[name].notna().any():
            shares = [f"{100 * agreement(frame[name], settled[name]):.1f}" for frame in frames]
            print(f"| `{name}` | {' | '.join(shares)} |")
    print(f"| words a second | {' | '.join(f'{speed:,.0f}' for speed in speeds)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
