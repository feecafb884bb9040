"""The attachments that Frazier's two parsing principles pick for a word.

The principles choose among *grammatical* attachments. A treebank's grammar allows almost anything,
such as a verb phrase inside "chased", or closing a clause straight after "that". So this module
has its own small textbook grammar, which is the same for every model. It sees tags, and
knows only the few words in `word_lists`. Any other verb may take an object or a clause.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from incparse.grammar.steps import ConnectionPath, Step, extend
from incparse.measures import word_lists
from incparse.trees import labels
from incparse.trees.heads import waiting_subject
from incparse.trees.tree import Label, Tree

if TYPE_CHECKING:
    from incparse.search.timeline import Forest

Descent = tuple[Label, ...]

_CAN_BE_WRAPPED = frozenset({"NP", "VP", "S"})  # in a larger phrase with the same label
_COMMON_NOUNS = labels.NOUNS - labels.PROPER_NOUNS
_BEFORE_NOUN = labels.DETERMINERS | labels.ADJECTIVES | {"CD"}
_STARTS_NOUN_PHRASE = _BEFORE_NOUN | labels.NOUNS_AND_PRONOUNS


class Attachment(NamedTuple):
    step: Step  # under the adjunction grammar
    tree: Tree  # after the step

    @property
    def cost(self) -> int:
        """Its new phrases. A sentence needs an S in the end, so one that is still owed counts."""
        path = self.step.path
        return len(path.wrap) + len(path.descent) + (self.tree.label != "S")


class Principles(NamedTuple):
    minimal_attachment: Attachment  # the fewest new phrases; Late Closure breaks ties
    late_closure: Attachment  # the lowest anchor; Minimal Attachment breaks ties
    attachments: list[Attachment]  # all that they choose from


def principles_for(
    before: Tree, word: str, taken: Step, other_tags: Iterable[Label] = ()
) -> Principles | None:
    """What the principles pick for a word with the tag of the step `taken`, or any of `other_tags`.

    The result is None if the textbook grammar lacks that step. It then does not cover this
    construction, and its picks would mislead.
    """
    tags = dict.fromkeys([taken.path.foot, *other_tags])
    tree = without_guesses(before)
    found = [each for tag in tags for each in _attachments(tree, Tree(tag, (), word))]
    if without_guesses(extend(before, taken, word)) not in [each.tree for each in found]:
        return None
    return Principles(
        min(found, key=lambda each: (each.cost, -each.step.depth)),
        min(found, key=lambda each: (-each.step.depth, each.cost)),
        found,
    )


def candidate_for(attachment: Attachment, before: Tree, forest: Forest) -> Step | None:
    """The step of a model's own forest that makes this attachment, if it has one."""
    wanted, word = attachment.step.path, attachment.tree.frontier()[-1].word
    for depth, number in zip(forest.depths.tolist(), forest.paths.tolist(), strict=True):
        step = Step(depth, path := forest.universe.paths[number])
        alike = (path.descent, path.foot) == (wanted.descent, wanted.foot)
        if alike and without_guesses(extend(before, step, word)) == attachment.tree:
            return step
    return None


def without_guesses(tree: Tree) -> Tree:
    """Remove what the eager grammar builds in advance, such as the outer NP of [NP [NP ...]]."""

    def rebuild(node: Tree, children: list[Tree]) -> Tree:
        guessed = len(children) == 1 and children[0].label == node.label
        return children[0] if guessed else node._replace(children=tuple(children))

    return tree.fold(rebuild)


def _attachments(tree: Tree, leaf: Tree) -> Iterator[Attachment]:
    """Climb the right frontier, but not past an unfinished phrase, which cannot be closed."""
    frontier = tree.frontier()
    # A first word has no phrase above it yet. It gets one together with the second word.
    own = _phrase_of_first_word(tree) if tree.is_tag else ()
    phrases = [Tree(label, (tree,)) for label in own] or frontier[:-1]
    for depth, node in reversed(list(enumerate(phrases))):
        sites: list[tuple[Descent, Tree]] = [((), node)]
        if finished := _is_finished(node):
            above = {node.label} & _CAN_BE_WRAPPED | ({"S"} if depth == 0 else set())
            sites += [((label,), Tree(label, (node,))) for label in sorted(above)]
        for wrap, parent in sites:
            for descent in _descents(parent, leaf):
                anchor = frontier[depth].label
                path = ConnectionPath(anchor, depth == 0, own + wrap, descent, leaf.label)
                step = Step(depth, path)
                yield Attachment(step, extend(tree, step, leaf.word))
        if not finished:
            return


def _phrase_of_first_word(leaf: Tree) -> tuple[Label, ...]:
    if leaf.label in labels.PREPOSITIONS:
        return ("SBAR",) if leaf.word.lower() in word_lists.SUBORDINATORS else ("PP",)
    return ("NP",) if leaf.label in _STARTS_NOUN_PHRASE else ()


def _is_finished(phrase: Tree) -> bool:
    children = [child.label for child in phrase.children if child.label not in labels.PUNCTUATION]
    if not children or children[-1] in labels.CONJUNCTIONS:
        return False
    match phrase.label:
        case "S" | "SBAR":
            return bool({"VP", "S"} & set(children))
        case "PP":
            return len(children) > 1
        case "VP":
            return children[0] not in {"TO", "MD"} or "VP" in children
        case "NP":  # "the old" is a whole noun phrase, but "the" and "old" are not
            generic = phrase.children[0].word.lower() == "the" and children[1:] == ["JJ"]
            return generic or children[-1] not in labels.DETERMINERS | labels.ADJECTIVES
    return True


def _descents(parent: Tree, leaf: Tree) -> Iterator[Descent]:
    """The phrases by which this word can start the next child of `parent`."""
    children = [child.label for child in parent.children if child.label not in labels.PUNCTUATION]
    nominal, finite = leaf.label in _STARTS_NOUN_PHRASE, leaf.label in labels.FINITE_VERBS
    if leaf.label == "CC":
        if children == [parent.label] and parent.label in _CAN_BE_WRAPPED:
            yield ()
    elif children[-1:] == ["CC"]:
        if nominal and parent.label in {"NP", "S"}:
            yield ("NP",) if parent.label == "NP" else ("S", "NP")
        if leaf.label in labels.VERBS and parent.label == "VP":
            yield ("VP",)
    elif parent.label == "NP":
        yield from _in_noun_phrase(parent, leaf)
    elif parent.label == "VP" and "VP" not in children:
        yield from _in_verb_phrase(parent, leaf)
    elif parent.label == "PP" and nominal and not _is_finished(parent):
        yield ("NP",)
    elif parent.label == "SBAR" and not {"S", "SBAR"} & set(children):
        if nominal:
            yield ("S", "NP")
        if finite and children == ["WHNP"]:
            yield ("S", "VP")
    elif parent.label == "S" and not _is_finished(parent):
        subject = waiting_subject(parent)
        if nominal and not subject:
            yield ("NP",)
        if subject and (finite or leaf.label == "RB"):
            yield ("VP",) if finite else ("ADVP",)


def _in_noun_phrase(parent: Tree, leaf: Tree) -> Iterator[Descent]:
    first, last = parent.children[0], parent.children[-1]
    possessor = not last.is_tag and last.children[-1].label == "POS"
    if last.is_tag or possessor:
        before_noun = possessor or last.label in _BEFORE_NOUN
        compound = last.label in {"NN", "NNP"} and leaf.label in labels.NOUNS | {"POS"}
        if compound or (before_noun and leaf.label in labels.NOUNS | labels.ADJECTIVES):
            yield ()
    elif first.label == "NP" and first.children[-1].label in _COMMON_NOUNS:  # not "him with ..."
        if _is_preposition(leaf) and last.label in {"NP", "PP"}:
            yield ("PP",)
        if leaf.label in {"WDT", "WP"}:
            yield ("SBAR", "WHNP")
        if last is first and leaf.label in labels.PARTICIPLES:
            yield ("VP",)  # a reduced relative
        if last is first and leaf.label in _STARTS_NOUN_PHRASE:
            yield ("SBAR", "S", "NP")  # a relative clause with no pronoun


def _in_verb_phrase(parent: Tree, leaf: Tree) -> Iterator[Descent]:
    verb, word = parent.children[0], leaf.word.lower()
    form = verb.word.lower()
    rest = [child.label for child in parent.children[1:] if child.label not in labels.ADVERBIALS]
    if not rest and leaf.label in _selected_verbs(verb):
        yield ("VP",)
    if not labels.is_verb(verb.label):
        return
    if not rest or (rest == ["NP"] and form in word_lists.VERBS_WITH_TWO_OBJECTS):
        if leaf.label in _STARTS_NOUN_PHRASE:
            yield ("SBAR", "S", "NP")
        if leaf.label in _STARTS_NOUN_PHRASE and form not in word_lists.VERBS_WITH_NO_OBJECT:
            yield ("NP",)
        if leaf.label in labels.ADJECTIVES and form in word_lists.BE:
            yield ("ADJP",)
        if leaf.label == "IN" and word in word_lists.COMPLEMENTIZERS:
            yield ("SBAR",)
    if _is_preposition(leaf):
        yield ("PP",)
    if leaf.label == "IN" and word in word_lists.SUBORDINATORS:
        yield ("SBAR",)
    if leaf.label == "TO":
        yield ("S", "VP")
    if leaf.label == "RB" and word not in word_lists.NEGATIONS:
        yield ("ADVP",)


def _selected_verbs(auxiliary: Tree) -> frozenset[Label]:
    """The tags of the verbs that can follow this word, if it is an auxiliary."""
    form = auxiliary.word.lower()
    if auxiliary.label in {"TO", "MD"} or form in word_lists.DO:
        return frozenset({"VB"})
    if form in word_lists.BE:
        return labels.PARTICIPLES
    return frozenset({"VBN"} if form in word_lists.HAVE else ())


def _is_preposition(leaf: Tree) -> bool:
    starts_clause = leaf.word.lower() in word_lists.COMPLEMENTIZERS | word_lists.SUBORDINATORS
    return leaf.label in labels.PREPOSITIONS and not starts_clause
