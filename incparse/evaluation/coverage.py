"""How the universe of paths grows with the training set, and how many test words it covers."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from incparse.evaluation.parseval import percent
from incparse.grammar.steps import ConnectionPath, Grammar, steps_from_tree
from incparse.trees.tree import Tree

_FIRST_SIZE = 1_000  # words
_GROWTH = 1.5  # each point of the curve has this many times the words of the one before


def coverage_curve(
    training: Sequence[Tree], test: Sequence[Tree], grammar: Grammar
) -> Iterator[dict[str, float | str]]:
    """Training trees come in a fixed random order. First words need no path, and are left out."""
    needed = Counter(path for tree in test for path in _word_paths(tree, grammar))
    seen: set[ConnectionPath] = set()
    words, next_point = 0, float(_FIRST_SIZE)
    for count, tree in enumerate(random.Random(0).sample(training, len(training)), 1):
        paths = _word_paths(tree, grammar)
        seen.update(paths)
        words += len(paths) + 1
        if words >= next_point or count == len(training):
            covered = sum(uses for path, uses in needed.items() if path in seen)
            yield {
                "grammar": grammar.value,
                "words": words,
                "paths": len(seen),
                "coverage": round(percent(covered, needed.total()), 3),
            }
            next_point = words * _GROWTH


def _word_paths(tree: Tree, grammar: Grammar) -> list[ConnectionPath]:
    return [step.path for step in steps_from_tree(tree, grammar)[1:-1]]
