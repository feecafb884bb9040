"""Find the subject of a verb phrase. It may be far away, or in another clause."""

from enum import StrEnum
from typing import NamedTuple

from incparse.applications.rules.noun_phrases import Words, words_of
from incparse.applications.rules.phrases import Phrase
from incparse.text.abbreviations import word_set
from incparse.trees.labels import (
    MAIN_CLAUSES,
    RELATIVE_PHRASES,
    S_AND_SBAR,
    SHARE_A_SUBJECT,
    VERBS_AND_TO,
)

# Stems of object-control verbs. Bob leaves in "Ann told Bob to leave", but Ann leaves in
# "Ann promised Bob to leave" and "Ann took a taxi to leave".
_OBJECT_CONTROL = tuple(
    word_set(
        "advis allow ask authori begg begs caus challeng command compel convinc direct enabl "
        "encourag forbad forbid forc help hir inspir instruct invit lead led order permit persuad "
        "press prompt push remind requir send sent taught teach tell told urg warn"
    )
)


class Construction(StrEnum):
    PASSIVE = "passive"
    COORDINATION = "coordination"
    RELATIVE = "relative clause"
    CONTROL = "control"
    PARTICIPLE = "participle"
    APPOSITION = "apposition"


class Subject(NamedTuple):
    phrase: Phrase
    construction: Construction | None = None  # how it was found, if not as its own clause's subject
    possessed: Words = ()  # "whose dog": the phrase is then the owner


def subject_of(verb_phrase: Phrase) -> Subject | None:
    """If its clause has no subject, look in the clauses above for the phrase that controls it."""
    node, construction = verb_phrase, None
    while parent := node.parent:
        if parent.label == "NP":
            noun = antecedent(node) if node.label == "VP" else None
            return Subject(noun, construction or Construction.PARTICIPLE) if noun else None
        if parent.label in MAIN_CLAUSES and (subject := _own_subject(parent, node)):
            return Subject(subject, construction)
        if parent.label == "SBARQ" and (asked := parent.children_labelled(["WHNP"])):
            return Subject(asked[0], construction)
        if parent.label == "SBAR" and (relative := parent.children_labelled(["WHNP"])):
            noun = antecedent(parent)
            construction = construction or Construction.RELATIVE
            return Subject(noun, construction, possessed(relative[0])) if noun else None
        if node.label == "S" and not construction:
            infinitive = node.head_word.label == "TO"
            construction = Construction.CONTROL if infinitive else Construction.PARTICIPLE
        if node.label == "S" and parent.label == "VP" and (controller := _controlling_object(node)):
            return Subject(controller, construction)
        if parent.label not in SHARE_A_SUBJECT:
            return None
        node = parent
    return None


def antecedent(clause: Phrase) -> Phrase | None:
    """The noun phrase that a relative clause is about. After a comma, they need not be sisters."""
    sisters = clause.before()
    if clause.parent and clause.parent.label == "NP":
        return next((sister for sister in sisters if sister.label == "NP"), None)
    if len(sisters) < 2 or sisters[0].label != ",":
        return None
    node = sisters[1]
    while node.children and node.label != "NP":
        node = node.children[-1]
    return node if node.children else None


def possessed(relative: Phrase) -> Words:
    """What follows the antecedent: "'s dog" for "whose dog", and nothing for "who"."""
    return ("'s", *words_of(relative)[1:]) if relative.first_word.label == "WP$" else ()


def gap_filler(clause: Phrase) -> tuple[Phrase, Phrase] | None:
    """For a relative clause with a subject of its own: the relative phrase and its antecedent.

    In a question, the wh-phrase is both.
    """
    if clause.label == "SQ" and clause.children_labelled(["NP"]):
        asked = [sister for sister in clause.before() if sister.label in RELATIVE_PHRASES]
        return (asked[0], asked[0]) if asked else None
    if not clause.parent or clause.parent.label != "SBAR":
        return None
    relative = clause.parent.children_labelled(RELATIVE_PHRASES)
    in_noun = clause.parent.parent is not None and clause.parent.parent.label == "NP"
    if not relative and not in_noun:
        return None
    noun = antecedent(clause.parent)
    if noun is None or (not relative and clause.before()):  # as in "the fact that he left"
        return None
    return relative[0] if relative else clause.parent, noun


def _own_subject(clause: Phrase, inside: Phrase) -> Phrase | None:
    """`inside` is the clause's verb phrase, or an adjunct whose subject is understood."""
    verb = next(iter(clause.children_labelled(["VP"])), None)
    if verb is None:
        return None
    before = (inside if inside.label == "VP" else verb).before()
    sisters = [*before, *(verb.after() if clause.label == "SINV" else [])]
    nouns = [sister for sister in sisters if sister.label == "NP"]
    clauses = [sister for sister in before[:1] if sister.label in S_AND_SBAR]
    return next((each for each in (*nouns, *clauses) if each is not inside), None)


def _controlling_object(clause: Phrase) -> Phrase | None:
    sisters = clause.before()
    controls = any(
        it.label in VERBS_AND_TO and it.word.startswith(_OBJECT_CONTROL) for it in sisters
    )
    if controls and clause.head_word.label == "TO":
        return next((sister for sister in sisters if sister.label == "NP"), None)
    return None
