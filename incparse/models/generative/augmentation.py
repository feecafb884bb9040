"""Change some training sentences to look typed in haste: no final stop, or no capitals."""

import numpy as np

from incparse.trees.tree import Tree

_WITHOUT_STOP, _LOWER_CASE, _BOTH = 0.07, 0.03, 0.05  # shares of the training sentences


def without_final_stop(tree: Tree) -> Tree:
    """Without a final full stop, question mark or exclamation mark."""
    last = tree.frontier()[-1]
    if last.word not in (".", "?", "!"):
        return tree
    return tree.edit_leaves(lambda leaf: None if leaf is last else leaf) or tree


def in_lower_case(tree: Tree) -> Tree:
    return tree.edit_leaves(lambda leaf: leaf._replace(word=leaf.word.lower())) or tree


def as_typed(tree: Tree, random: np.random.Generator) -> Tree:
    """Most often this returns the tree itself, unchanged."""
    draw = random.random()
    if draw < _WITHOUT_STOP + _BOTH:
        tree = without_final_stop(tree)
    if _WITHOUT_STOP <= draw < _WITHOUT_STOP + _BOTH + _LOWER_CASE:
        tree = in_lower_case(tree)
    return tree
