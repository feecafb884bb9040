"""What every parser gives, incremental or not."""

from typing import NamedTuple

from incparse.trees.tree import Tree


class Parse(NamedTuple):
    tree: Tree
    log_probability: float
    fallback: bool  # whether the grammar failed it: a fallback step, or pieces joined under X
