"""Train the channel of `disfluency`, a log-linear model.

It learns to choose each disfluency in the training sets of Disfl-QA and MASC among all possible
deletions, given the sentence's other disfluencies.
"""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain, groupby

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from incparse.applications.channels.repairs import REPAIRS, Utterance
from incparse.trees.labels import SEPARATORS
from incparse.trees.tree import Tree
from recipes.build import Build, write_file
from recipes.data import Data
from recipes.disfluent_data import disfluent_offsets, masc, questions

LEAST_COUNT = 5  # of a feature
L2_PENALTY = 0.5
LEAST_WEIGHT = 0.05  # smaller ones are not stored

Example = tuple[Utterance, set[tuple[int, int]]]  # with the start and end of each deletion


def explanations(said: Utterance, meant: list[str]) -> Iterator[set[tuple[int, int]]]:
    """Each way to get `meant` by deleting one run of words, and perhaps later editing terms."""
    terms = [(it.start, it.end) for it in said.deletions() if it.start == it.middle]
    for first, last in [(len(said.forms), len(said.forms)), *terms]:
        forms = said.forms[:first] + said.forms[last:]
        extra = len(forms) - len(meant)
        for start in range(first - extra + (first == last)):
            if extra > 0 and forms[:start] + forms[start + extra :] == meant:
                yield {(start, start + extra), (first, last)} - {(last, last)}


def from_questions(data: Data) -> Iterator[Example]:
    """The questions that such deletions explain, and a third of the fluent originals."""
    for number, pair in enumerate(questions(data, "train")):
        said, meant = Utterance(pair.disfluent), Utterance(pair.fluent)
        if deleted := next(explanations(said, meant.forms), None):
            yield said, deleted
        if number % 3 == 0:
            yield meant, set()


def with_pauses(tree: Tree, mark: str) -> Tree:
    def restyle(leaf: Tree) -> Tree | None:
        if leaf.label not in SEPARATORS:
            return leaf
        return leaf._replace(word=mark) if mark else None

    return tree.edit_leaves(restyle) or tree


def from_masc(data: Data) -> Iterator[Example]:
    """Transcribers mark a break with a dash, a comma or nothing, so all three forms are used."""
    spoken = masc(data, "train", spoken=True)
    edited = [tree for tree in spoken if any(node.label == "EDITED" for node in tree.nodes())]
    restyled = [with_pauses(tree, mark) for tree in edited for mark in (",", "")]
    for tree in spoken + restyled + masc(data, "train", spoken=False)[::4]:
        text, characters = disfluent_offsets(tree)
        said = Utterance(text)
        lengths = (len(part) for pair in zip(said.gaps, said.words, strict=False) for part in pair)
        starts = list(accumulate(lengths))[::2]
        gone = [any(first <= start < last for first, last in characters) for start in starts]
        runs = [
            list(run) for is_gone, run in groupby(range(len(gone)), gone.__getitem__) if is_gone
        ]
        yield said, {(run[0], run[-1] + 1) for run in runs}


def choices(
    said: Utterance, deleted: set[tuple[int, int]]
) -> Iterator[tuple[list[list[str]], int]]:
    """The features of each option, and which is right. The first option is to delete nothing."""
    features = {(it.start, it.end): said.features(it) for it in said.deletions()}
    answers: list[tuple[int, int] | None] = [*sorted(deleted & features.keys())]
    for wanted in answers or [None]:
        others = deleted - {wanted}
        free = [it for it in features if all(it[1] < start or end < it[0] for start, end in others)]
        yield [[], *(features[it] for it in free)], [None, *free].index(wanted)


def repairs(build: Build) -> None:
    """The channel of `disfluency`."""
    file, data = build.target(f"assets/applications/{REPAIRS}"), build.data
    rows: list[list[str]] = []  # the features of every option of every choice
    firsts, right = [], []  # for each choice, the rows of its first option and of its right one
    for said, deleted in (*from_questions(data), *from_masc(data)):
        for options, answer in choices(said, deleted):
            firsts.append(len(rows))
            right.append(len(rows) + answer)
            rows += options
    counts = Counter(feature for row in rows for feature in row)
    names = sorted(feature for feature, count in counts.items() if count >= LEAST_COUNT)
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
        value = L2_PENALTY * weights @ weights - scores[right].sum()
        return value, errors @ matrix + 2 * L2_PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-5).x
    kept = {
        name: round(each, 2)
        for name, each in zip(names, fitted, strict=True)
        if abs(each) > LEAST_WEIGHT
    }
    write_file(file, json.dumps(kept, indent=0) + "\n")
