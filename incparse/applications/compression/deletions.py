"""The likeliest ways to shorten a parsed sentence to a given number of words.

Each dependent is dropped with the probability that it is optional, and kept otherwise. A head is
dropped only with its whole phrase. A word is what was typed between spaces, so "didn't" and
"well-known" are each kept or dropped whole.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from math import log
from typing import NamedTuple

from incparse.applications.channels.sources import is_word
from incparse.applications.compression.optionality import (
    COMPLEMENT,
    Dependent,
    Optionality,
    dependents,
)
from incparse.applications.rules.phrases import Phrase
from incparse.text.abbreviations import word_set
from incparse.text.tokenized import Sentence
from incparse.trees.labels import (
    BETWEEN_SUBJECT_AND_VERB,
    CONJUNCTIONS,
    MAIN_CLAUSES,
    NEVER_OPTIONAL,
    PROPER_NOUNS,
    PUNCTUATION_AND_HYPHENS,
)

_NEGATIONS = word_set("not n't never no neither nor hardly")
_REPORTING_VERBS = word_set(
    "say says said report reports reported announce announces announced tell tells told add adds "
    "added confirm confirms confirmed reveal reveals revealed state states stated declare declares "
    "declared note notes noted explain explains explained write writes wrote"
)


class Shortening(NamedTuple):
    log_probability: float
    kept: int  # bit n is set if word n is kept


def typed_words(sentence: Sentence, tags: list[Phrase]) -> list[range]:
    """The tokens of each word. Punctuation belongs to no word, except a hyphen inside one."""
    tokens, words = sentence.tokens, list[range]()
    for place, tag in enumerate(tags):
        if tag.label in PUNCTUATION_AND_HYPHENS and not is_word(tag.word):
            continue
        end = words[-1].stop if words else 0
        between = sentence.text[tokens[end - 1].end : tokens[place].start]
        if words and between in ("", "-", "/"):
            words[-1] = range(words[-1].start, place + 1)
        else:
            words.append(range(place, place + 1))
    return words


def shortenings(
    root: Phrase, words: list[range], length: int, count: int, optionality: Optionality
) -> list[Shortening]:
    """The best `count` shortenings to `length` words.

    If there are none, the nearest shorter length is used, or else the nearest longer one.
    """
    by_length: dict[int, list[Shortening]] = defaultdict(list)
    clauses = [root, *filter(None, [reported_clause(root)])]
    for clause in clauses:
        of_clause = _shortenings_by_length(clause, words, length, count, optionality)
        for size, found in of_clause.items():
            by_length[size] += [Shortening(score - log(len(clauses)), it) for score, it in found]
    sizes = [size for size in by_length if size] or [0]
    nearest = min(sizes, key=lambda size: (size > length, abs(size - length)))
    best = {each.kept: each for each in sorted(by_length[nearest])}
    return nlargest(count, best.values())


def reported_clause(root: Phrase) -> Phrase | None:
    """What was said in "She said that ..." or "..., she said", which can stand for the whole."""
    verb = root
    while verb.children and (lower := verb.children_labelled(["VP"])):
        if any(child.word in _NEGATIONS for child in verb.children):
            return None
        verb = lower[0]
    if verb is root or verb.head_word.word not in _REPORTING_VERBS:
        return None
    complements = verb.children_labelled(["SBAR", *MAIN_CLAUSES])
    for clause in complements or root.children_labelled(MAIN_CLAUSES):
        if clause.label == "SBAR" and (len(clause.children) == 1 or clause.head.word == "that"):
            clause = clause.children[-1]
        is_complete = clause.children_labelled(["NP"]) and clause.children_labelled(["VP"])
        if clause.label in MAIN_CLAUSES and is_complete:
            return clause
    return None


def _shortenings_by_length(
    clause: Phrase, words: list[range], length: int, count: int, optionality: Optionality
) -> dict[int, list[tuple[float, int]]]:
    """The best shortenings of one clause, by their number of words. A Viterbi search over words."""
    word_of = {token: number for number, word in enumerate(words) for token in word}

    def covered(start: int, end: int) -> range:
        """The words of these tokens. It is empty if they hold no word, or only part of one."""
        inside = [word_of[token] for token in range(start, end) if token in word_of]
        whole = inside and words[inside[0]].start >= start and words[inside[-1]].stop <= end
        return range(inside[0], inside[-1] + 1) if whole else range(0)

    keeping, drops = [0.0] * len(words), defaultdict(list)
    for dependent, start, end in _droppable(clause):
        head = word_of.get(dependent.phrase.head_word.start)
        if (dropped := covered(start, end)) and head is not None:
            optional = optionality.of(dependent)
            keeping[head] += log(1 - optional)
            drops[dropped.start].append((dropped.stop, log(optional)))

    span = covered(clause.start, clause.end)
    paths: dict[int, dict[int, list[tuple[float, int]]]] = defaultdict(lambda: defaultdict(list))
    paths[span.start][0] = [(0.0, 0)]
    for word in span:
        here = paths.pop(word)
        for size in [size for size in here if size <= length] or [min(here)]:
            best = sorted(here[size], reverse=True)[:count]
            paths[word + 1][size + 1] += [(at + keeping[word], it | 1 << word) for at, it in best]
            for end, score in drops[word]:
                paths[end][size] += [(at + score, kept) for at, kept in best]
    return paths[span.stop]


def _droppable(clause: Phrase) -> Iterator[tuple[Dependent, int, int]]:
    """Each optional dependent, with the tokens dropped. A conjunct takes its conjunction along."""
    quotation = reported_clause(clause)
    for dependent in dependents(clause):
        phrase = dependent.phrase
        if phrase is quotation or _is_needed(dependent):
            continue
        follows = phrase.start > dependent.head.start
        neighbour = (phrase.before() if follows else phrase.after())[0]
        ends = [phrase, neighbour] if neighbour.label in CONJUNCTIONS else [phrase]
        yield dependent, min(each.start for each in ends), max(each.end for each in ends)


def _is_needed(dependent: Dependent) -> bool:
    """Subjects, objects of prepositions, negation, particles, determiners, parts of names."""
    phrase, parent = dependent.phrase, dependent.phrase.parent
    assert parent is not None
    following = [it.label for it in phrase.after() if it.label not in BETWEEN_SUBJECT_AND_VERB]
    return (
        (parent.label in MAIN_CLAUSES and phrase.label == "NP" and following[:1] in (["VP"], []))
        or (dependent.slot == COMPLEMENT and (parent.label != "VP" or phrase.label == "VP"))
        or (phrase.end - phrase.start == 1 and phrase.head_word.word in _NEGATIONS)
        or (phrase.label in CONJUNCTIONS and phrase.place > 0)
        or phrase.label in NEVER_OPTIONAL
        or parent.label == "QP"
        or (phrase.label in PROPER_NOUNS and dependent.head.label in PROPER_NOUNS)
    )
