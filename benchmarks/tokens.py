"""How often the tokeniser and the sentence splitter agree with a treebank.

    python benchmarks/tokens.py TREEBANK...

Treebanks do not keep their raw text, so each tree's words are typed out again by
`respaced`. The figures therefore show wrong cuts, but not the surprises of real typing.
"""

import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

from incparse.text.sentences import split
from incparse.text.tokenized import respaced
from incparse.text.tokens import tokenize
from incparse.trees.treebank import read_treebank


def ends(sentences: list[str]) -> set[int]:
    return set(accumulate(len(sentence.split()) for sentence in sentences))


def report(path: Path) -> None:
    typed = [respaced(tree.words()) for tree in read_treebank([path]).trees]
    missed = Counter(token.text for it in typed for token in {*it.tokens} - {*tokenize(it.text)})
    words = sum(len(it.tokens) for it in typed)
    print(f"{path}: {1 - missed.total() / words:.2%} of {words:,} words come back as one token")
    print("  most often missed:", " ".join(word for word, _ in missed.most_common(25)))

    closed = [it.text for it in typed if it.text.rstrip("\"'”’)").endswith(tuple(".?!"))]
    gold_ends, found_ends = ends(closed), ends(split(" ".join(closed)))
    right = len(gold_ends & found_ends)
    print(
        f"  ends of {len(closed):,} sentences with a closing mark: "
        f"precision {right / len(found_ends):.1%}, recall {right / len(gold_ends):.1%}"
    )


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        report(Path(argument))
