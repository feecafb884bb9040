"""The likeliest ways to shorten a parsed sentence to a given number of words.

Each dependent is dropped with the probability that it is optional, and kept otherwise. A head goes
only with its phrase. Words are kept or dropped as they were typed: "didn't" and "well-known" whole.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from math import log
from typing import NamedTuple

from incparse.applications.compression.optionality import (
    COMPLEMENT,
    Dependent,
    Optionality,
    dependents,
)
from incparse.applications.rules.phrases import CLAUSES, PUNCTUATION, Phrase
from incparse.text.abbreviations import word_set
from incparse.text.tokenized import Sentence

_DENIALS = word_set("not n't never no neither nor hardly")
_NAMES = ("NNP", "NNPS")
_CONJUNCTIONS = ("CC", "CONJP")
_REPORTING = word_set(
    "say says said report reports reported announce announces announced tell tells told add adds "
    "added confirm confirms confirmed reveal reveals revealed state states stated declare declares "
    "declared note notes noted explain explains explained write writes wrote"
)


class Shortening(NamedTuple):
    log_probability: float
    kept: int  # a bit for each word, the first word lowest


def typed_words(sentence: Sentence, tags: list[Phrase]) -> list[range]:
    """The tokens of each word. Punctuation belongs to none, but for a hyphen inside a word."""
    tokens, words = sentence.tokens, list[range]()
    for place, tag in enumerate(tags):
        if tag.label in PUNCTUATION and not any(map(str.isalnum, tag.word)):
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
    """The best `count` of that length; failing any, of the nearest shorter, then longer, length."""
    by_length: dict[int, list[Shortening]] = defaultdict(list)
    clauses = [root, *filter(None, [reported_clause(root)])]
    for clause in clauses:
        for size, found in _within(clause, words, length, count, optionality).items():
            by_length[size] += [Shortening(score - log(len(clauses)), it) for score, it in found]
    sizes = [size for size in by_length if size] or [0]
    nearest = min(sizes, key=lambda size: (size > length, abs(size - length)))
    best = {each.kept: each for each in sorted(by_length[nearest])}
    return nlargest(count, best.values())


def reported_clause(root: Phrase) -> Phrase | None:
    """What was said in "She said that ..." or "..., she said", which can stand for the whole."""
    verb = root
    while verb.children and (lower := verb.among(["VP"])):
        if any(child.word in _DENIALS for child in verb.children):
            return None
        verb = lower[0]
    if verb is root or verb.head_word.word not in _REPORTING:
        return None
    for clause in verb.among(["SBAR", *CLAUSES]) or root.among(CLAUSES):
        if clause.label == "SBAR" and (len(clause.children) == 1 or clause.head.word == "that"):
            clause = clause.children[-1]
        if clause.label in CLAUSES and clause.among(["NP"]) and clause.among(["VP"]):
            return clause
    return None


def _within(
    clause: Phrase, words: list[range], length: int, count: int, optionality: Optionality
) -> dict[int, list[tuple[float, int]]]:
    """Word by word, the best scores and their kept words, for each number of words kept."""
    word_of = {token: number for number, word in enumerate(words) for token in word}

    def covered(start: int, end: int) -> range:
        """Empty if there is no word, or a word would be cut."""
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
    """With the tokens that go: a conjunct takes its conjunction along."""
    quotation = reported_clause(clause)
    for dependent in dependents(clause):
        phrase = dependent.phrase
        if phrase is quotation or _is_needed(dependent):
            continue
        follows = phrase.start > dependent.head.start
        link = (phrase.before() if follows else phrase.after())[0]
        ends = [phrase, link] if link.label in _CONJUNCTIONS else [phrase]
        yield dependent, min(each.start for each in ends), max(each.end for each in ends)


def _is_needed(dependent: Dependent) -> bool:
    """Subjects, objects of prepositions, negation, particles, determiners, parts of names."""
    phrase, parent = dependent.phrase, dependent.phrase.parent
    assert parent is not None
    following = [it.label for it in phrase.after() if it.label not in (*PUNCTUATION, "ADVP", "PRN")]
    return (
        (parent.label in CLAUSES and phrase.label == "NP" and following[:1] in (["VP"], []))
        or (dependent.slot == COMPLEMENT and (parent.label != "VP" or phrase.label == "VP"))
        or (phrase.end - phrase.start == 1 and phrase.head_word.word in _DENIALS)
        or (phrase.label in _CONJUNCTIONS and phrase.place > 0)
        or phrase.label in ("PRT", "DT", "PRP$", "WP$")
        or parent.label == "QP"
        or (phrase.label in _NAMES and dependent.head.label in _NAMES)
    )
