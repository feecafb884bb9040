"""A few trees whose words are ambiguous between two tags."""

from incparse.trees.brackets import tree_from_string

TREES = [
    tree_from_string(text)
    for text in (
        "(S (NP (NN we)) (VP (VB saw)))",
        "(S (NP (NN her) (NN saw)) (VP (VB duck) (NP (NP (NN duck)) (VP (VB fly) (NP (NN we))))))",
        "(S (NP (NP (NN her)) (VP (VB fly))) (VP (VP (VB saw)) (NP (NN once)) (NP (NN fly))))",
        "(S (VP (VB duck) (S (NP (NN we)) (VP (VB rare)))))",
    )
]
