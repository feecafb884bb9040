"""Rebuild the channel of `compress`: python benchmarks/train_optionality.py TREEBANK..."""

import sys
from pathlib import Path

from incparse.applications.compression.optionality import count_optionality, optionality_file
from incparse.trees.treebank import read_treebank

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    count_optionality(read_treebank(map(Path, sys.argv[1:])).trees).save(optionality_file())
