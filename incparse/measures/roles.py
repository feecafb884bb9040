"""The role of each word in a tree: what it does for the words before it.

A role is coarser than a step, and does not depend on the grammar. It is what a linguist would say
of the word: that it starts an object, has a subject, or attaches to a head.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from incparse.measures import word_lists
from incparse.measures.readings import word_class
from incparse.trees import labels
from incparse.trees.heads import head_word, waiting_subject
from incparse.trees.tree import Tree


class Relation(Enum):
    """How a word, or the phrase that it starts, stands to its host."""

    OBJECT = auto()  # of a verb or a preposition
    MAIN_SUBJECT = auto()  # this and the next have no host
    NEW_SUBJECT = auto()
    EMBEDDED_SUBJECT = auto()  # of a clause that depends on the host
    INTRODUCED_SUBJECT = auto()  # of a clause that the host introduces, as "while" or "who" does
    SMALL_CLAUSE_SUBJECT = auto()  # "saw [the man leave]", "wants [the man to leave]"
    PREDICATE = auto()  # the host heads its subject
    BARE_PREDICATE = auto()  # no noun phrase is its subject, so it has no host
    SECOND_PREDICATE = auto()  # the host heads the first, and no conjunction joins them
    CONJUNCT = auto()
    SAME_NOUN_PHRASE = auto()  # the host is the word before
    ATTACHED = auto()


class Role(NamedTuple):
    relation: Relation
    host: int | None = None  # the position of an earlier word


class Roles:
    """The words of one tree, each with its tag and role. Roles are worked out on demand."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.leaves: list[Tree] = []
        # For each word: the highest node that starts at it, as its parent and its place there.
        self._joins: list[tuple[Tree, int]] = [(tree, 0)]
        waiting = [(tree, 0)] if tree.is_tag else []
        waiting += [(tree, place) for place in reversed(range(len(tree.children)))]
        while waiting:
            parent, place = waiting.pop()
            node = parent.children[place] if parent.children else parent
            if place:
                self._joins.append((parent, place))
            if node.is_tag:
                self.leaves.append(node)
            waiting += [(node, place) for place in reversed(range(len(node.children)))]
        self.words = [leaf.word for leaf in self.leaves]
        self._positions = {id(leaf): position for position, leaf in enumerate(self.leaves)}

    def word_class(self, position: int) -> int:
        return word_class(self.leaves[position].label)

    def started(self, position: int) -> list[Tree]:
        """The nodes that start at this word, from the highest down to its tag."""
        parent, place = self._joins[position]
        nodes = [parent.children[place] if position else self.tree]
        while nodes[-1].children:
            nodes.append(nodes[-1].children[0])
        return nodes

    def role(self, position: int) -> Role | None:
        """None for the first word, which has no word before it."""
        if not position:
            return None
        parent, place = self._joins[position]
        earlier, node = Tree(parent.label, parent.children[:place]), parent.children[place]
        host = self._head(earlier)
        if parent.label in labels.NOMINAL_PHRASES and _is_part_of_noun_phrase(node):
            return Role(Relation.SAME_NOUN_PHRASE, position - 1)
        if _is_subject(parent, place, parent is self.tree):
            return Role(Relation.MAIN_SUBJECT if parent is self.tree else Relation.NEW_SUBJECT)
        if node.label == "VP" and (subject := waiting_subject(earlier)):
            return Role(Relation.PREDICATE, self._head(subject))
        started = self.started(position)
        if any(_is_subject(each, 0, False) for each in started):
            relation = _kind_of_subject(earlier, node)
            return Role(relation, None if relation is Relation.NEW_SUBJECT else host)
        if place > 1 and earlier.children[-1].label in labels.CONJUNCTIONS:
            return Role(Relation.CONJUNCT, host)
        sisters = [each.label for each in earlier.children]
        if parent.label == "S" and node.label == "VP" and "VP" in sisters:
            return Role(Relation.SECOND_PREDICATE, host)
        if started[-1].label in labels.FINITE_VERBS:
            if sisters == ["WHNP"] and [each.label for each in started[:2]] == ["S", "VP"]:
                return Role(Relation.PREDICATE, host)
            if parent.label == "S" and node.label == "VP" and "NP" not in sisters:
                return Role(Relation.BARE_PREDICATE)
        return Role(Relation.OBJECT if _is_object(earlier, node) else Relation.ATTACHED, host)

    def _head(self, phrase: Tree) -> int:
        return self._positions[id(head_word(phrase))]


def is_word(token: str) -> bool:
    """False for a punctuation mark."""
    return any(map(str.isalnum, token))


def _is_part_of_noun_phrase(node: Tree) -> bool:
    if node.is_tag:
        return node.label not in labels.PUNCTUATION | labels.CONJUNCTIONS
    return node.label in labels.NOUN_PHRASE_PARTS


def _is_subject(clause: Tree, place: int, is_root: bool) -> bool:
    """Whether this child is the last noun phrase before the verb phrase of a plain clause."""
    if clause.label != "S" or clause.children[place].label != "NP":
        return False
    children = [child.label for child in clause.children]
    if "VP" in children:
        verb = children.index("VP")
        return place < verb and "NP" not in children[place + 1 : verb]
    # In "last year the firm" the subject comes second, and in "found [it a bore]" it comes first.
    others = children[place + 1 :] if is_root else children[:place]
    return "NP" not in others and "S" not in children[:place]


def _kind_of_subject(earlier: Tree, node: Tree) -> Relation:
    """`node` starts with a clause and its subject. `earlier` is its parent without it."""
    if earlier.label in labels.PLAIN_CLAUSES and node.label == "S":
        return Relation.NEW_SUBJECT
    if earlier.label == "SBAR" and node.label == "S":
        return Relation.INTRODUCED_SUBJECT
    after_verb = earlier.label == "VP" and labels.is_verb(earlier.children[-1].label)
    if after_verb and node.label == "S" and head_word(node).label not in labels.FINITE_VERBS:
        return Relation.SMALL_CLAUSE_SUBJECT
    return Relation.EMBEDDED_SUBJECT


def _is_object(earlier: Tree, node: Tree) -> bool:
    if node.label != "NP" or any(
        not child.is_tag and child.label not in labels.ADVERBIALS for child in earlier.children
    ):
        return False
    head = head_word(earlier)
    if earlier.label in labels.PREPOSITIONAL_PHRASES:
        return head.label in labels.PREPOSITIONS
    transitive = labels.is_verb(head.label) and head.word.lower() not in word_lists.BE
    says_when = head_word(node).word.lower() in word_lists.TIME_NOUNS
    return earlier.label == "VP" and transitive and not says_when
