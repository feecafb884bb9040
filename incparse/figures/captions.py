"""Descriptions in English of words, steps, and the differences between readings.

Two readings are described at the latest word to which they give different roles.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from incparse.figures.glossary import name_with_article
from incparse.grammar.steps import END_TAG, START, ConnectionPath, Step
from incparse.measures.readings import NON_VERB, ReadingGrouper
from incparse.measures.roles import Relation, Roles, is_word
from incparse.trees.labels import NOUN_GROUPS, S_AND_SBAR
from incparse.trees.tree import Label, Tree

_LONGEST_QUOTED = 24
_LONGEST_PHRASE = 3  # words; a longer phrase is abbreviated, or named by its first word
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
# What the noun phrase that a word starts is.
_FUNCTIONS = {
    Relation.OBJECT: "the object of {}",
    Relation.MAIN_SUBJECT: "the subject of the main clause",
    Relation.NEW_SUBJECT: "the subject of a new clause",
    Relation.EMBEDDED_SUBJECT: "the subject of a clause attached to {}",
    Relation.INTRODUCED_SUBJECT: "the subject of a clause introduced by {}",
    Relation.SMALL_CLAUSE_SUBJECT: "the subject of a non-finite clause after {}",
}
# What the word itself does.
_ACTIONS = {
    Relation.PREDICATE: "starts the predicate of {}",
    Relation.BARE_PREDICATE: "has no noun phrase as its subject",
    Relation.SECOND_PREDICATE: "starts a second predicate beside {}",
    Relation.CONJUNCT: "starts a phrase coordinated with {}",
    Relation.SAME_NOUN_PHRASE: "is in one noun phrase with {}",
    Relation.ATTACHED: "attaches to {}",
}


class Contrast(NamedTuple):
    """How two readings differ, as one statement about each."""

    position: int  # of the word that the statements are about, or where their phrase starts
    first: str  # as in: “with” attaches to “man”
    second: str


def quoted(word: str) -> str:
    return f"“{word if len(word) <= _LONGEST_QUOTED else word[:_LONGEST_QUOTED] + '…'}”"


def describe_word(words: list[str], position: int) -> str:
    """Name the word at this position. A repeated word is counted: the second “the”."""
    if position == len(words):
        return "the end of the sentence"
    word = words[position]
    same = [at for at, other in enumerate(words) if quoted(other).lower() == quoted(word).lower()]
    if len(same) == 1:
        return quoted(word)
    if same.index(position) < len(_ORDINALS):
        return f"the {_ORDINALS[same.index(position)]} {quoted(word)}"
    return f"{quoted(word)} (word {position + 1})"


def describe_phrase(words: list[str], start: int, end: int) -> str:
    """Name a stretch of words: by quoting it if it is short and occurs once, or by its ends."""
    lower, length = [word.lower() for word in words], end - start
    if length == 1:
        return describe_word(words, start)
    occurrences = sum(lower[at : at + length] == lower[start:end] for at in range(len(words)))
    text = " ".join(words[start:end]).replace(" 's", "'s")
    if length <= _LONGEST_PHRASE and occurrences == 1 and len(text) <= _LONGEST_QUOTED:
        return quoted(text)
    return f"the string from {describe_word(words, start)} to {describe_word(words, end - 1)}"


def percentage(probability: float) -> str:
    """A probability as a percentage that is never rounded to 0% or up to 100%."""
    if probability < 0.001:
        return "under 0.1%"
    if 0.995 <= probability < 1:
        return "over 99%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"


def abbreviated(words: list[str]) -> str:
    """The words of a short phrase, or the first and last word of a long one."""
    return " ".join(words) if len(words) <= _LONGEST_PHRASE else f"{words[0]} … {words[-1]}"


def describe_step(before: Tree, step: Step) -> str:
    """Describe a step by its anchor and new nodes: the VP “saw the man”, adding PP › IN."""
    path = step.path
    if path.anchor == START:
        return f"the tag {path.foot}"
    words = before.frontier()[step.depth].words()
    return f"the {path.anchor} “{abbreviated(words)}”, adding {new_nodes(path)}"


def new_nodes(path: ConnectionPath) -> str:
    chains = [f"{' › '.join(path.wrap[::-1])} above"] if path.wrap else []
    if path.foot != END_TAG:
        foot = path.foot if any(map(str.isalpha, path.foot)) else quoted(path.foot)
        chains.append(" › ".join([*path.descent, foot]))
    return " and ".join(chains) or "nothing"


def describe_role(roles: Roles, position: int) -> str:
    """Say what this word does in its tree. The first word has only a tag to speak of."""
    words, role = roles.words, roles.role(position)
    if role is None:
        return _describe_tag(roles, position)
    word = describe_word(words, position)
    host = "" if role.host is None else describe_word(words, role.host)
    if role.relation is Relation.PREDICATE and roles.word_class(position) != NON_VERB:
        return f"{word} has {host} as its subject"
    if role.relation in _ACTIONS:
        return f"{word} {_ACTIONS[role.relation].format(host)}"
    function = _FUNCTIONS[role.relation].format(host)
    noun_phrase = next(node for node in roles.started(position) if node.label == "NP")
    phrase = describe_phrase(words, position, position + len(noun_phrase.leaves()))
    if phrase.startswith("“") and phrase != word:
        return f"{phrase} is {function}"
    return f"{word} starts {function}"


def contrast_of_trees(first: Tree, second: Tree) -> Contrast | None:
    """How two trees over the same words differ. None if they have the same reading."""
    readings = ReadingGrouper()
    if readings.key(first) == readings.key(second):
        return None
    return contrast_of_readings(Roles(first), Roles(second))


def contrast_of_readings(first: Roles, second: Roles) -> Contrast:
    """The trees must have different readings. Words are compared first, then marks, then labels."""
    latest_first = list(enumerate(first.words))[::-1]
    for position, _ in sorted(latest_first, key=lambda each: not is_word(each[1])):
        if contrast := contrast_at(position, first, second):
            return contrast
    return _contrast_of_phrases(first, second)


def contrast_at(position: int, first: Roles, second: Roles) -> Contrast | None:
    """How the trees differ in this word's class or role, if they do."""
    if first.word_class(position) != second.word_class(position):
        return Contrast(position, _describe_tag(first, position), _describe_tag(second, position))
    if first.role(position) != second.role(position):
        return Contrast(position, describe_role(first, position), describe_role(second, position))
    return None


def _describe_tag(roles: Roles, position: int) -> str:
    tag = roles.leaves[position].label
    return f"{describe_word(roles.words, position)} is {name_with_article(tag)}"


def _contrast_of_phrases(first: Roles, second: Roles) -> Contrast:
    """Describe the last and shortest string of words that the trees label differently."""
    ours, theirs = _labels_by_span(first.tree), _labels_by_span(second.tree)
    differing = [
        span
        for span in ours.keys() | theirs.keys()
        if _in_reading(ours[span], span) != _in_reading(theirs[span], span)
    ]
    span = start, end = max(differing, key=lambda span: (span[0], -span[1]))
    chains = ours[span], theirs[span]
    is_a = "is" if end - start > 1 else "starts"
    is_none = "is not a phrase" if end - start > 1 else "has no phrase of its own"
    if chains[0][:1] == chains[1][:1]:  # the highest labels agree, so give all of them
        said = [f"is labelled {' › '.join(chain)}" for chain in chains]
    else:
        said = [f"{is_a} {name_with_article(chain[0])}" if chain else is_none for chain in chains]
    phrase = describe_phrase(first.words, start, end)
    return Contrast(start, f"{phrase} {said[0]}", f"{phrase} {said[1]}")


def _labels_by_span(tree: Tree) -> defaultdict[tuple[int, int], list[Label]]:
    """The labels of the phrases over each span, highest first."""
    found = defaultdict(list)
    for label, start, end in reversed(tree.spans()):
        found[start, end].append(label)
    return found


def _in_reading(chain: list[Label], span: tuple[int, int]) -> list[Label]:
    """The labels that tell readings apart: clauses, and the one that branches."""
    kept = [label for label in chain if label not in NOUN_GROUPS]
    branching = len(kept) - 1 if span[1] - span[0] > 1 else None
    return [label for at, label in enumerate(kept) if label in S_AND_SBAR or at == branching]
