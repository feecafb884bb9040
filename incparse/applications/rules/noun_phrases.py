"""Noun phrases: their words as an argument, their conjuncts and their appositions."""

from collections.abc import Iterator

from incparse.applications.rules.phrases import Phrase, pairs_among
from incparse.trees.labels import (
    ASIDES,
    BETWEEN_CONJUNCTS,
    CONJUNCTIONS,
    NOUNS_AND_PRONOUNS,
    PAIRED_PUNCTUATION,
    PROPER_NOUNS,
    PUNCTUATION_AND_HYPHENS,
    SEPARATORS,
)

Words = tuple[int | str, ...]  # token indices, and strings for implied words such as "be"


def words_of(phrase: Phrase) -> Words:
    """Its words, without punctuation at the edges, and without asides, which give other tuples."""
    tags, waiting = [], [phrase]
    while waiting:
        node = waiting.pop()
        if not node.children:
            tags.append(node)
        waiting.extend(_without_asides(node)[::-1])
    return _trimmed(tags)


def conjuncts(phrase: Phrase) -> list[Phrase]:
    """The members of a noun phrase joined by "and". Any other phrase is its own only conjunct."""
    members = phrase.children_labelled(["NP"]) or phrase.children_labelled(NOUNS_AND_PRONOUNS)
    joined = any(conjunction.word == "and" for conjunction in phrase.children_labelled(["CC"]))
    links = phrase.children_labelled(BETWEEN_CONJUNCTS)
    apart = all(member.after()[0] in links for member in members[:-1])
    plain = apart and len(members) + len(links) == len(phrase.children)
    return members if phrase.label == "NP" and joined and plain and len(members) > 1 else [phrase]


def appositions(phrase: Phrase) -> Iterator[tuple[Words, Words]]:
    """A thing and what it is: "Ada, a pilot", "the pilot Ada", "Paris, famous for its food"."""
    if phrase.label != "NP" or len(phrase.children) < 2 or phrase.children_labelled(CONJUNCTIONS):
        return
    first, *others = phrase.children
    described = [child for child in others if child.label in ("NP", "ADJP")]
    if first.label == "NP" and len(described) == 1 and described[0].before()[0].label != "PP":
        (second,) = described
        if _is_name(second) and not _is_name(first):
            yield words_of(second), words_of(first)
        elif second.head_word.label != "CD" and second.before()[0].label in SEPARATORS:
            yield words_of(first), (*["in"] * _is_name(second), *words_of(second))
    elif (
        first.label == "NML" and len(others) > 1 and all(it.label in PROPER_NOUNS for it in others)
    ):
        yield tuple(range(first.end, phrase.end)), words_of(first)


def _is_name(phrase: Phrase) -> bool:
    return phrase.head_word.label in PROPER_NOUNS and phrase.first_word.label != "DT"


def _without_asides(phrase: Phrase) -> list[Phrase]:
    children = [child for child in phrase.children if child.label != "PRN"]
    if phrase.label == "NP" and not phrase.children_labelled(CONJUNCTIONS):
        for place in range(1, len(children) - 1):
            follows_noun = children[0].label == "NP" and children[place].label in SEPARATORS
            if follows_noun and children[place + 1].label in ASIDES:
                return children[:place]
    return children


def _trimmed(tags: list[Phrase]) -> Words:
    """Remove punctuation from the edges. A quotation mark or bracket is kept only in a pair."""
    inner = [place for place, tag in enumerate(tags) if tag.label not in PUNCTUATION_AND_HYPHENS]
    if not inner:
        return ()
    first, last = tags[inner[0]].start, tags[inner[-1]].start
    kept = {tag for tag in tags[inner[0] : inner[-1] + 1] if tag.label not in PAIRED_PUNCTUATION}
    for opening, closing in pairs_among(tags):
        if any(first < mark.start < last for mark in (opening, closing)):
            kept |= {opening, closing}
    return tuple(tag.start for tag in tags if tag in kept)
