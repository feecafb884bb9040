"""Punctuation, spacing and a capital for what is left of a shortened sentence."""

from incparse.applications.rules.phrases import PAIRED, Phrase, pairs_among
from incparse.text.tokenized import Sentence


def kept_marks(tags: list[Phrase], words: list[range], kept: set[int]) -> set[int]:
    """The final stop, pairs around something kept, and marks between phrases that both stay."""
    marks, in_words = set(), {token for word in words for token in word}
    for opening, closing in pairs_among(tags):
        if not kept.isdisjoint(range(opening.start, closing.end)):
            marks |= {opening.start, closing.start}
    first, last = min(kept), max(kept)
    opened = False  # whether a mark went with what was dropped since the last kept word
    for tag in tags:
        if tag.start in in_words or tag.label in PAIRED:
            opened = opened and tag.start not in kept
            continue
        final = tag.start >= words[-1].stop and tag.label == "."
        if final or (first < tag.start < last and _separates(tag, in_words, kept, opened)):
            marks.add(tag.start)
        else:
            opened = True
    return marks


def _separates(mark: Phrase, in_words: set[int], kept: set[int], closes_aside: bool) -> bool:
    """In a list, any earlier member will do for the one before the mark."""
    before, after = (
        [
            not kept.isdisjoint(range(sister.start, sister.end))
            for sister in side
            if sister.children or sister.start in in_words
        ]
        for side in (mark.before(), mark.after())
    )
    if mark.parent and mark.parent.among(["CC"]):
        return any(before) and all(after[:1])
    return all(before[:1] + after[:1]) and not closes_aside


def written(sentence: Sentence, places: list[int], first_word: int) -> tuple[str, list[str]]:
    """As text and as tokens. The new first word takes over the old one's capital."""
    tokens = sentence.tokens
    texts = [tokens[place].text for place in places]
    opening = next((at for at, text in enumerate(texts) if any(map(str.isalnum, text))), 0)
    if tokens[first_word].text[0].isupper() and texts[opening].islower():
        texts[opening] = texts[opening][0].upper() + texts[opening][1:]
    parts = texts[:1]
    for before, place, text in zip(places, places[1:], texts[1:], strict=False):
        joined = tokens[place - 1].end == tokens[place].start
        if place > before + 1:
            closes = joined and not text[0].isalnum() and not _opens(sentence, place)
            joined = closes or _opens(sentence, before)
        parts.append(" " * (not joined) + text)
    return "".join(parts), texts


def _opens(sentence: Sentence, place: int) -> bool:
    """Whether the token is a mark at the front of a typed word."""
    end = sentence.tokens[place].end
    so_far = sentence.text[:end].rsplit(maxsplit=1)[-1]
    return bool(sentence.text[end : end + 1].strip()) and not any(map(str.isalnum, so_far))
