"""Train the channel of `disfluency`: assets/applications/repairs.json.

python benchmarks/train_repairs.py DATA

It learns to choose each deleted stretch in the training sets of Disfl-QA and MASC, given the
others.
"""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain, groupby
from pathlib import Path

import numpy as np
import typer
from disfluent_data import cleaned_pair, masc, questions
from scipy.optimize import minimize
from scipy.sparse import csr_array

from incparse.applications.calibration.tuning import assets
from incparse.applications.channels.repairs import Utterance
from incparse.trees.tree import Tree

RAREST, PENALTY = 5, 0.5  # a feature's least count, and the weight of its square in the loss

Example = tuple[Utterance, set[tuple[int, int]]]  # with the stretches to delete


def deletions(said: Utterance, meant: list[str]) -> Iterator[set[tuple[int, int]]]:
    terms = [(it.start, it.end) for it in said.stretches() if it.start == it.middle]
    for first, last in [(len(said.forms), len(said.forms)), *terms]:
        forms = said.forms[:first] + said.forms[last:]
        extra = len(forms) - len(meant)
        for start in range(first - extra + (first == last)):
            if extra > 0 and forms[:start] + forms[start + extra :] == meant:
                yield {(start, start + extra), (first, last)} - {(last, last)}


def from_questions(data: Path) -> Iterator[Example]:
    """Those that lose one stretch and perhaps some later terms, and some fluent originals."""
    for number, pair in enumerate(questions(data, "train")):
        said, meant = Utterance(pair.disfluent), Utterance(pair.fluent)
        if deleted := next(deletions(said, meant.forms), None):
            yield said, deleted
        if number % 3 == 0:
            yield meant, set()


def with_pauses(tree: Tree, mark: str) -> Tree:
    def restyle(leaf: Tree) -> Tree | None:
        if leaf.label not in (",", ":"):
            return leaf
        return leaf._replace(word=mark) if mark else None

    return tree.edit_leaves(restyle) or tree


def from_masc(data: Path) -> Iterator[Example]:
    """Transcribers mark a break with a dash, a comma or nothing, so speech is shown all ways."""
    spoken = masc(data, "train", spoken=True)
    edited = [tree for tree in spoken if any(node.label == "EDITED" for node in tree.nodes())]
    restyled = [with_pauses(tree, mark) for tree in edited for mark in (",", "")]
    for tree in spoken + restyled + masc(data, "train", spoken=False)[::4]:
        text, characters = cleaned_pair(tree)
        said = Utterance(text)
        lengths = (len(part) for pair in zip(said.gaps, said.words, strict=False) for part in pair)
        starts = list(accumulate(lengths))[::2]
        gone = [any(first <= start < last for first, last in characters) for start in starts]
        runs = [
            list(run) for is_gone, run in groupby(range(len(gone)), gone.__getitem__) if is_gone
        ]
        yield said, {(run[0], run[-1] + 1) for run in runs}


def choices(said: Utterance, deleted: set[tuple[int, int]]) -> Iterator[tuple[list, int]]:
    """The features of each option, and which is right. The first option is to delete nothing."""
    features = {(it.start, it.end): said.features(it) for it in said.stretches()}
    for wanted in sorted(deleted & features.keys()) or [None]:
        others = deleted - {wanted}
        free = [it for it in features if all(it[1] < start or end < it[0] for start, end in others)]
        yield [[], *map(features.get, free)], [None, *free].index(wanted)


def main(data: Path) -> None:
    rows, firsts, right = [], [], []
    for said, deleted in (*from_questions(data), *from_masc(data)):
        for options, answer in choices(said, deleted):
            firsts.append(len(rows))
            right.append(len(rows) + answer)
            rows += options
    counts = Counter(feature for row in rows for feature in row)
    names = sorted(feature for feature, count in counts.items() if count >= RAREST)
    numbers = {name: number for number, name in enumerate(names)}
    columns = [[numbers[name] for name in row if name in numbers] for row in rows]
    flat = np.fromiter(chain(*columns), int)
    matrix = csr_array((np.ones(len(flat)), flat, [0, *accumulate(map(len, columns))]))
    sizes = np.diff([*firsts, len(rows)])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        scores -= np.logaddexp.reduceat(scores, firsts).repeat(sizes)
        errors = np.exp(scores)
        errors[right] -= 1
        value = PENALTY * weights @ weights - scores[right].sum()
        return value, errors @ matrix + 2 * PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-5).x
    kept = {
        name: round(each, 2) for name, each in zip(names, fitted, strict=True) if abs(each) > 0.05
    }
    (assets() / "repairs.json").write_text(json.dumps(kept, indent=0) + "\n", "utf-8")
    print(f"{len(firsts):,} choices among {len(rows):,} options; {len(kept):,} weights")


if __name__ == "__main__":
    typer.run(main)
