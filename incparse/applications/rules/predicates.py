"""Predicates with their arguments, read off a tree."""

from collections.abc import Iterator
from itertools import islice, pairwise, product, takewhile
from typing import NamedTuple

from incparse.applications.rules.noun_phrases import Words, appositions, conjuncts, words_of
from incparse.applications.rules.phrases import Phrase, phrase_from_tree
from incparse.applications.rules.subjects import (
    Construction,
    Subject,
    gap_filler,
    possessed,
    subject_of,
)
from incparse.text.abbreviations import word_set
from incparse.trees.labels import (
    ADVERBIALS,
    COMPLEMENTS,
    CONJUNCTIONS,
    MAIN_CLAUSES,
    PARTICIPLES,
    PARTICLES,
    PREPOSITIONS,
    PUNCTUATION_AND_HYPHENS,
    S_AND_SBAR,
    VERBS_AND_TO,
)
from incparse.trees.tree import Tree

BE = "be"  # the copula that an apposition or a participle implies

_PASSIVE_AUXILIARIES = word_set(
    "be am is are was were been being 'm 're get gets got gotten getting"
)
_MOST_COMBINATIONS = 30  # of conjoined subjects and objects, for one verb


class Predication(NamedTuple):
    subject: Words
    predicate: Words
    arguments: tuple[Words, ...]
    constructions: tuple[Construction, ...] = ()
    agent: Words = ()  # of a passive, from its "by" phrase


class _Chain(NamedTuple):
    """The verbs from the top of a verb phrase down to one main verb: "has not been read"."""

    phrase: Phrase
    verbs: tuple[Phrase, ...] = ()  # with the adverbs between them
    shared: tuple[Phrase, ...] = ()  # arguments attached higher in the verb phrase
    constructions: tuple[Construction, ...] = ()


def predications(tree: Tree) -> list[Predication]:
    found: list[Predication] = []
    for node in phrase_from_tree(tree).nodes():
        if _starts_chain(node) and (subject := subject_of(node)):
            for chain in _chains(node):
                found += islice(_predications_of(node, subject, chain), _MOST_COMBINATIONS)
        for thing, description in appositions(node):
            found.append(Predication(thing, (BE,), (description,), (Construction.APPOSITION,)))
    return [each for each in dict.fromkeys(found) if each.subject]


def _starts_chain(phrase: Phrase) -> bool:
    parent = phrase.parent
    if phrase.label != "VP" or parent is None:
        return False
    return parent.label != "VP" and not _continues_verb(parent)


def _continues_verb(clause: Phrase) -> bool:
    """Whether it is a subjectless infinitive or gerund right after its verb: "tried to go"."""
    if clause.label != "S" or not clause.children or not clause.parent:
        return False
    sisters = [
        sister.label in VERBS_AND_TO for sister in clause.before() if sister.label not in ADVERBIALS
    ]
    return clause.children[0].label == clause.parent.label == "VP" and sisters == [True]


def _chains(top: Phrase) -> Iterator[_Chain]:
    """One chain for each main verb, found through auxiliaries, subject control and conjuncts."""
    adverbs = set(takewhile(lambda sister: sister.label in ADVERBIALS, top.before()))
    opening = [
        it for it in top.before()[::-1] if it.label in (*VERBS_AND_TO, "RB") or it in adverbs
    ]
    waiting = [_Chain(top, tuple(opening))]
    while waiting:
        phrase, verbs, shared, constructions = waiting.pop()
        own, lower = phrase.children_labelled(VERBS_AND_TO), phrase.children_labelled(["VP"])
        if not lower and (controlled := next(filter(_continues_verb, phrase.children), None)):
            lower = controlled.children_labelled(["VP"])
            constructions = (*constructions, Construction.CONTROL)
        joined = not lower and len(own) > 1 and phrase.children_labelled(CONJUNCTIONS)
        if len(lower) > 1 or joined:
            constructions = (*constructions, Construction.COORDINATION)
        if not (lower or own):
            continue
        start, end = (lower[0].start, lower[-1].end) if lower else (own[-1].end, own[-1].end)
        verbal = phrase.children_labelled([*VERBS_AND_TO, *ADVERBIALS])
        leading = [each for each in verbal if each.start < start]
        shared = (*(each for each in phrase.children if each.start >= end), *shared)
        for each in reversed(lower):
            so_far = (*verbs, *leading, *_negation_before(each))
            waiting.append(_Chain(each, so_far, shared, constructions))
        if joined:
            common = (*verbs, *(each for each in leading if each.start < own[0].start))
            for verb in own:
                so_far = (*common, *_negation_before(verb), verb)
                yield _Chain(phrase, so_far, shared, constructions)
        elif not lower:
            yield _Chain(phrase, (*verbs, *leading), shared, constructions)


def _negation_before(conjunct: Phrase) -> list[Phrase]:
    """The "neither", "nor" or "not" before it, without which it would say the opposite."""
    sisters = conjunct.before()
    later = len(sisters) > 1 and sisters[1].label in ("CC", ",")
    negations = ("neither", "nor", "not") if later else ("neither", "nor")
    return [sister for sister in sisters[:1] if sister.word in negations]


def _predications_of(top: Phrase, subject: Subject, chain: _Chain) -> Iterator[Predication]:
    """One for each combination of a conjunct of the subject and one of the first complement."""
    predicate, complements = _predicate(chain)
    constructions = [*filter(None, [subject.construction]), *chain.constructions]
    tags = [verb for verb in chain.verbs if verb.label in VERBS_AND_TO]
    passives = [it for before, it in pairwise(tags) if before.word in _PASSIVE_AUXILIARIES]
    if subject.construction is Construction.PARTICIPLE and tags[0].label in PARTICIPLES:
        passives.insert(0, tags[0])
        predicate = predicate if _is_gerund(top) else (BE, *predicate)
    passives = [verb for verb in passives if verb.label == "VBN"]
    constructions += [Construction.PASSIVE] * bool(passives)
    by_phrases = [
        each for each in complements if tags[-1] in passives and each.first_word.word == "by"
    ]
    agent = words_of(by_phrases[0])[1:] if by_phrases else ()

    adjuncts = [words_of(each) for each in _fronted(top, subject.phrase, bool(complements))]
    owned: Words = ()
    has_own_subject = top.parent is subject.phrase.parent
    if has_own_subject and top.parent and (filler := gap_filler(top.parent)):
        relative, noun = filler
        constructions += [Construction.RELATIVE] * (relative is not noun)
        if relative.label in ("WHNP", "SBAR"):
            stranded = [it for it in complements if it.label == "PP" and len(it.children) == 1]
            if stranded:
                complements.remove(stranded[0])
                predicate = (*predicate, stranded[0].start)
            complements.insert(0, noun)
            owned = possessed(relative) if relative is not noun else ()
        else:
            preposition = words_of(relative)[:1] if relative.label == "WHPP" else ()
            adjuncts.append((*preposition * (relative is not noun), *words_of(noun)))
    if complements and _has_object(complements[0]):
        predicate = (*predicate, complements[0].start)
        complements[0] = complements[0].children[1]

    subjects = [(*words_of(each), *subject.possessed) for each in conjuncts(subject.phrase)]
    objects = [(*words_of(it), *owned) for it in conjuncts(complements[0])] if complements else [()]
    constructions += [Construction.COORDINATION] * (len(subjects) * len(objects) > 1)
    others = [*map(words_of, complements[1:]), *adjuncts]
    distinct = tuple(dict.fromkeys(constructions))
    for one_subject, first in product(subjects, objects):
        arguments = tuple(filter(None, [first, *others]))
        own_agent = first if agent and by_phrases[0].children[-1] is complements[0] else agent
        if arguments or subject.construction is not Construction.PARTICIPLE:
            yield Predication(one_subject, predicate, arguments, distinct, own_agent)


def _predicate(chain: _Chain) -> tuple[Words, list[Phrase]]:
    """The verbs with their particles and negation, and the phrases that follow them."""
    rest = [each for each in chain.shared if each.label not in PUNCTUATION_AND_HYPHENS]
    verbs = [*chain.verbs, *(each for each in rest if each.label in (*PARTICLES, "RB"))]
    if len(rest) > 1 and rest[0].label == "ADVP":
        verbs.append(rest.pop(0))
    predicate = tuple(place for verb in verbs for place in range(verb.start, verb.end))
    complements = [it for it in rest if it.label in COMPLEMENTS and not _is_separate_statement(it)]
    return predicate, complements


def _is_gerund(top: Phrase) -> bool:
    return bool(top.parent and top.parent.parent and top.parent.parent.label == "PP")


def _has_object(phrase: Phrase) -> bool:
    """Whether it is a preposition, which then joins the predicate, and one phrase."""
    labels = [child.label for child in phrase.children]
    return phrase.label == "PP" and len(labels) == 2 and labels[0] in PREPOSITIONS


def _is_separate_statement(phrase: Phrase) -> bool:
    """A clause after a complement and a comma is a statement of its own."""
    sisters = phrase.before()
    return phrase.label in S_AND_SBAR and len(sisters) > 2 and sisters[0].label == ","


def _fronted(top: Phrase, subject: Phrase, has_complement: bool) -> list[Phrase]:
    """The clause's other phrases: adjuncts, or what was said in "..., she said"."""
    if top.parent is None or top.parent.label not in MAIN_CLAUSES:
        return []
    wanted = ["PP", "NP", *([] if has_complement else ["ADJP", *MAIN_CLAUSES])]
    return [each for each in top.parent.children_labelled(wanted) if each is not subject]
