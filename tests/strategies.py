"""Random trees for Hypothesis."""

from hypothesis import strategies as st

from incparse.grammar.steps import Grammar
from incparse.trees.tree import Tree

grammars = st.sampled_from(Grammar)


def trees(max_leaves=8, words=("a", "b")):
    """Few labels, so that unary chains and adjunctions are common. As in real treebanks, a
    phrase's label can also sit directly on a word."""
    leaves = st.builds(
        Tree, st.sampled_from(["NN", "VB", "NP"]), st.just(()), st.sampled_from(words)
    )

    def phrases(children):
        siblings = st.lists(children, min_size=1, max_size=3).map(tuple)
        return st.builds(Tree, st.sampled_from(["NP", "VP", "S"]), siblings, st.just(""))

    return st.recursive(leaves, phrases, max_leaves=max_leaves)


def treebanks(max_trees=4, max_leaves=8):
    return st.lists(trees(max_leaves), min_size=1, max_size=max_trees)
