"""Whether a verb has a subject. A treebank's grammar allows many trees in which one has none."""

from incparse.grammar.steps import EMPTY, Grammar, extend, steps_from_tree
from incparse.trees import labels
from incparse.trees.tree import Tree

# A clause that starts with one of these can be a subject: "That he left surprised us".
_SUBJECT_OPENERS = frozenset({"that", "whether", "how", "why", "where", "for"})
_PREDICATES = labels.VERBS | {"VP"}
_JOINERS = labels.CONJUNCTIONS | labels.SEPARATORS
_INVERTED = labels.PLAIN_CLAUSES - {"S"}


def verbs_without_subject(parse: Tree) -> list[int]:
    """The positions of the finite verbs of a full parse that have no subject, before or after."""
    tree, found = EMPTY, []
    waiting: dict[int, int] = {}  # by the depth of an inverted clause, the position of its verb
    steps = steps_from_tree(parse, Grammar.EAGER)
    for position, (step, word) in enumerate(zip(steps, parse.words(), strict=False)):
        tree = extend(tree, step, word)
        if lacks_subject(tree):
            found.append(position)
            if subject_may_follow(tree):
                waiting[_clause_depth(tree)] = position
        elif step.path.descent[:1] == ("NP",) and step.depth in waiting:
            found.remove(waiting.pop(step.depth))
    return found


def subject_may_follow(tree: Tree) -> bool:
    """True if the last word is the verb of an inverted clause, as in "What did" or "So said"."""
    return tree.frontier()[_clause_depth(tree)].label in _INVERTED


def _clause_depth(tree: Tree) -> int:
    phrases = tree.frontier()[:-1]
    return max((depth for depth, each in enumerate(phrases) if each.label != "VP"), default=0)


def lacks_subject(tree: Tree) -> bool:
    """True if the last word of an incremental tree is a finite verb with no subject before it.

    The search goes up from the verb, through its verb phrases and its clause. It goes on above a
    clause that starts with the verb, to find a word such as "who".
    """
    *phrases, word = tree.frontier()
    if word.label not in labels.FINITE_VERBS or not phrases:
        return False
    for phrase in reversed(phrases):
        joined = False
        for sister in phrase.children[-2::-1]:
            if sister.label in _PREDICATES:
                return not joined  # coordinated verbs share a subject
            if phrase.label != "VP" and _can_be_subject(sister):
                return False
            joined = joined or sister.label in _JOINERS
        if phrase.label not in labels.PLAIN_CLAUSES | {"VP"}:
            break
    return True


def _can_be_subject(phrase: Tree) -> bool:
    if phrase.label == "SBAR":
        opener = phrase.words()[0].casefold()
        return phrase.children[0].label == "WHNP" or opener in _SUBJECT_OPENERS
    return phrase.label in labels.NOUN_PHRASES | {"S"}
