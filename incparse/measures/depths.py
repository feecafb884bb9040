"""How deep each word lies in a full parse."""

from typing import NamedTuple

from incparse.trees.labels import PUNCTUATION
from incparse.trees.tree import Tree


class Depth(NamedTuple):
    phrases: int  # above the word
    embeddings: int  # centre-embeddings: the stack depth of a left-corner parser, minus one


def depths(tree: Tree) -> list[Depth]:
    """The depth of each word.

    A phrase is centre-embedded if it has a sister to its right, and either has one to its left too
    or is the first child of a last child. One-child phrases are passed over. Punctuation is
    ignored, or a full stop would embed every verb phrase.
    """
    found = []
    waiting = [(tree, Depth(0, 0), False)]
    while waiting:
        node, depth, went_right = waiting.pop()
        if node.is_tag:
            found.append(depth)
            continue
        places = [at for at, child in enumerate(node.children) if child.label not in PUNCTUATION]
        first, last = (places[0], places[-1]) if places else (0, 0)
        for place, child in reversed(list(enumerate(node.children))):
            has_left, has_right = went_right or place > first, place < last
            is_embedded = has_left and has_right and not child.is_tag
            below = Depth(depth.phrases + 1, depth.embeddings + is_embedded)
            waiting.append((child, below, has_left and not has_right))
    return found
