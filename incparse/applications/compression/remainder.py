"""Punctuation, spacing and a capital for what is left of a shortened sentence."""

from incparse.applications.channels.sources import is_word
from incparse.applications.rules.phrases import Phrase, pairs_among
from incparse.text.tokenized import Sentence
from incparse.trees.labels import PAIRED_PUNCTUATION


def kept_marks(tags: list[Phrase], words: list[range], kept: set[int]) -> set[int]:
    """The punctuation to keep, as token indices.

    That is the final stop, quotes and brackets around a kept word, and marks between kept phrases.
    """
    marks, in_words = set(), {token for word in words for token in word}
    for opening, closing in pairs_among(tags):
        if not kept.isdisjoint(range(opening.start, closing.end)):
            marks |= {opening.start, closing.start}
    first, last = min(kept), max(kept)
    mark_dropped = False  # whether a mark has been dropped since the last kept word
    for tag in tags:
        if tag.start in in_words or tag.label in PAIRED_PUNCTUATION:
            mark_dropped = mark_dropped and tag.start not in kept
            continue
        final = tag.start >= words[-1].stop and tag.label == "."
        if final or (first < tag.start < last and _separates(tag, in_words, kept, mark_dropped)):
            marks.add(tag.start)
        else:
            mark_dropped = True
    return marks


def _separates(mark: Phrase, in_words: set[int], kept: set[int], closes_aside: bool) -> bool:
    """Whether the phrases on both sides of the mark are kept.

    In a list, it is enough that any earlier member is kept.
    """
    before, after = (
        [
            not kept.isdisjoint(range(sister.start, sister.end))
            for sister in side
            if sister.children or sister.start in in_words
        ]
        for side in (mark.before(), mark.after())
    )
    if mark.parent and mark.parent.children_labelled(["CC"]):
        return any(before) and all(after[:1])
    return all(before[:1] + after[:1]) and not closes_aside


def written(sentence: Sentence, places: list[int], first_word: int) -> tuple[str, list[str]]:
    """The kept tokens as text and as a list. The first word is capitalised if the old one was."""
    tokens = sentence.tokens
    texts = [tokens[place].text for place in places]
    opening = next((at for at, text in enumerate(texts) if is_word(text)), 0)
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
    return bool(sentence.text[end : end + 1].strip()) and not is_word(so_far)
