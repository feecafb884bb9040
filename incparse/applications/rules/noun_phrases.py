"""What noun phrases say without a verb, and which of their words make an argument."""

from collections.abc import Iterator

from incparse.applications.rules.phrases import PAIRED, PUNCTUATION, Phrase, pairs_among

Words = tuple[int | str, ...]  # places of tokens, and words that the sentence leaves unsaid

_ASIDES = ("SBAR", "VP", "NP", "ADJP", "RRC", "S")
_NAMES = ("NNP", "NNPS")
_NOUNS = ("NN", "NNS", "PRP", *_NAMES)


def words_of(phrase: Phrase) -> Words:
    """Without asides, which say something of their own, or punctuation at the edges."""
    tags, waiting = [], [phrase]
    while waiting:
        node = waiting.pop()
        if not node.children:
            tags.append(node)
        waiting.extend(_without_asides(node)[::-1])
    return _trimmed(tags)


def conjuncts(phrase: Phrase) -> list[Phrase]:
    """Of a noun phrase joined by "and". Any other phrase is its own only conjunct."""
    members = phrase.among(["NP"]) or phrase.among(_NOUNS)
    joined = any(conjunction.word == "and" for conjunction in phrase.among(["CC"]))
    links = phrase.among(["CC", "ADVP", *PUNCTUATION])
    apart = all(member.after()[0] in links for member in members[:-1])
    plain = apart and len(members) + len(links) == len(phrase.children)
    return members if phrase.label == "NP" and joined and plain and len(members) > 1 else [phrase]


def appositions(phrase: Phrase) -> Iterator[tuple[Words, Words]]:
    """A thing and what it is: "Ada, a pilot", "the pilot Ada", "Paris, famous for its food"."""
    if phrase.label != "NP" or len(phrase.children) < 2 or phrase.among(["CC", "CONJP"]):
        return
    first, *others = phrase.children
    described = [child for child in others if child.label in ("NP", "ADJP")]
    if first.label == "NP" and len(described) == 1 and described[0].before()[0].label != "PP":
        (second,) = described
        if _is_name(second) and not _is_name(first):
            yield words_of(second), words_of(first)
        elif second.head_word.label != "CD" and second.before()[0].label in (",", ":"):
            yield words_of(first), (*["in"] * _is_name(second), *words_of(second))
    elif first.label == "NML" and len(others) > 1 and all(it.label in _NAMES for it in others):
        yield tuple(range(first.end, phrase.end)), words_of(first)


def _is_name(phrase: Phrase) -> bool:
    return phrase.head_word.label in _NAMES and phrase.first_word.label != "DT"


def _without_asides(phrase: Phrase) -> list[Phrase]:
    children = [child for child in phrase.children if child.label != "PRN"]
    if phrase.label == "NP" and not phrase.among(["CC", "CONJP"]):
        for place in range(1, len(children) - 1):
            follows_noun = children[0].label == "NP" and children[place].label in (",", ":")
            if follows_noun and children[place + 1].label in _ASIDES:
                return children[:place]
    return children


def _trimmed(tags: list[Phrase]) -> Words:
    """A quotation mark or bracket stays only with its partner."""
    inner = [place for place, tag in enumerate(tags) if tag.label not in PUNCTUATION]
    if not inner:
        return ()
    first, last = tags[inner[0]].start, tags[inner[-1]].start
    kept = {tag for tag in tags[inner[0] : inner[-1] + 1] if tag.label not in PAIRED}
    for opening, closing in pairs_among(tags):
        if any(first < mark.start < last for mark in (opening, closing)):
            kept |= {opening, closing}
    return tuple(tag.start for tag in tags if tag in kept)
