"""Random trees, mostly nonsense, with the labels and words that the tree rules look for."""

from hypothesis import strategies as st

from incparse.trees.tree import Tree

_LEAVES = (
    "NN dog|NNP Ann|DT the|JJ old|VBD said|VBD was|VBN told|VBG going|TO to|IN by|CC and|RB not|"
    "WP$ whose|WP who|, ,|. .|`` \"|'' \"|-LRB- (|-RRB- )|HYPH -|VP odd|S odd|NP odd|PP odd"
)
_PHRASES = "S S VP VP VP NP NP NP PP SBAR WHNP WHPP SQ SBARQ SINV ADVP ADJP PRN NML"


def english_trees():
    leaves = [Tree(tag, (), word) for tag, word in map(str.split, _LEAVES.split("|"))]

    def phrases(children):
        siblings = st.lists(children, min_size=1, max_size=4).map(tuple)
        return st.builds(Tree, st.sampled_from(_PHRASES.split()), siblings, st.just(""))

    return phrases(st.recursive(st.sampled_from(leaves), phrases, max_leaves=6))
