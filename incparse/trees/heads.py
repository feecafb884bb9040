"""Which child heads a phrase: syntactic heads, in the manner of Magerman's and Collins's tables."""

from incparse.trees.labels import NOMINAL_PHRASES, VERBS, is_mark
from incparse.trees.tree import Label, Tree

_VERBS = " ".join(sorted(VERBS))
_NOMINAL = "<NN NNS NNP NNPS NML NX POS PRP EX, >NP WHNP, <WP WDT JJR $ ADJP, <CD, <JJ JJS RB QP"
# Groups of labels, tried in order; each is sought from the left (>) or from the right (<).
_RULES = {
    "S": ">VP, >S SINV, >SBAR, >ADJP, >UCP, <NP",
    "SBAR": ">WHNP WHPP WHADVP WHADJP, >IN DT, >S SQ SINV SBAR FRAG",
    "SBARQ": ">SQ, >S SINV SBARQ FRAG",
    "SINV": f">{_VERBS}, >VP, >S SINV, >ADJP NP",
    "SQ": f">{_VERBS}, >VP, >SQ",
    "VP": f">TO {_VERBS}, >VP, >ADJP JJ, >NN NNS NP",
    "PP": ">IN TO, >VBG VBN RP, >PP",
    "WHPP": ">IN TO",
    "ADJP": "<JJ JJR JJS VBN VBG, >ADJP, <NN NNS QP $, <RB ADVP",
    "WHADJP": "<JJ ADJP, >WRB",
    "ADVP": "<RB RBR RBS, >ADVP, <IN JJ JJR",
    "WHADVP": "<WRB",
    "QP": ">$, <CD, <NN NNS",
    "CONJP": "<CC RB IN",
    "RRC": ">VP NP ADJP PP ADVP",
    **dict.fromkeys(NOMINAL_PHRASES - {"QP"}, _NOMINAL),
}
_SEARCHES = {
    label: [(group[0] == "<", frozenset(group[1:].split())) for group in rule.split(", ")]
    for label, rule in _RULES.items()
}


def head_child(label: Label, children: list[Label]) -> int:
    """The index of the head. If no rule applies, it is the first child that is not punctuation."""
    places = range(len(children))
    for from_right, wanted in _SEARCHES.get(label, ()):
        for place in reversed(places) if from_right else places:
            if children[place] in wanted:
                return place
    return next((place for place in places if not is_mark(children[place])), 0)


def head_word(tree: Tree) -> Tree:
    """The tag, with its word, that heads the tree."""
    while tree.children:
        tree = tree.children[head_child(tree.label, [child.label for child in tree.children])]
    return tree


def waiting_subject(clause: Tree) -> Tree | None:
    """The subject of a clause whose verb phrase has not begun."""
    if clause.label != "S" or any(child.label == "VP" for child in clause.children):
        return None
    return next((child for child in clause.children[::-1] if child.label == "NP"), None)
