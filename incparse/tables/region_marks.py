"""The mark that divides a sentence into regions, as in "While she dressed|the baby|cried"."""

import re
from collections.abc import Sequence

from incparse.tables.checks import without_addresses
from incparse.tables.layout import NONE, SPACE, AmbiguityError

BAR = "|"

_RARE = 0.1  # a character that is in fewer of the sentences is taken for text
_ORDINARY = re.compile(r"(?i)\d/\d|\b(?:and/or|s/he|he/she|his/her|him/her|w/o?)\b|__+")
# For each mark: where it could divide regions, and where it can hardly be anything else.
_USES = {
    "*": (re.compile(r"[^*]\*+[^*]"), re.compile(r"\D\*\D.*\D\*\D|[^\W\d] ?\* ?[^\W\d]")),
    "/": (re.compile(r"./."), re.compile(r"\D /|/ \D|//|/[^/]*/[^/]*/|^[^ ]*/[^ ]*$")),
    "_": (re.compile(r"._."), re.compile(r" _ |^[^ ]*$")),
}


def find_region_mark(sentences: Sequence[str], name: str) -> str:
    """The mark that these sentences use. A bar is a mark even if no sentence has one."""
    if any(BAR in sentence for sentence in sentences):
        return BAR
    texts = [_ORDINARY.sub("", without_addresses(sentence[:1_000])) for sentence in sentences]
    used = {mark: list(filter(possible.search, texts)) for mark, (possible, _) in _USES.items()}
    mark = max(used, key=lambda mark: len(used[mark]))
    marked = used[mark]
    sure = list(filter(_USES[mark][1].search, marked))
    if sure and 2 * len(sure) >= len(texts):
        is_doubled = not any(mark in text.replace(2 * mark, "") for text in marked)
        return 2 * mark if is_doubled else mark
    # One mark in a sentence, as in "on/off", is suspect only if most sentences have one.
    is_suspect = sure or any(text.count(mark) > 1 for text in marked)
    if len(marked) <= max(1, (_RARE if is_suspect else 0.5) * len(texts)):
        return BAR
    joins = f"; if it joins the words of a region, --region-mark {SPACE}" * (mark == "_")
    raise AmbiguityError(
        f"{name}: is the {mark} in “{marked[0][:80]}” a region mark?",
        f"If it divides regions, give --region-mark '{mark}'{joins}; "
        f"if readers saw it, --region-mark {NONE}.",
    )


def split_regions(text: str, mark: str) -> list[str]:
    if mark == NONE:
        return [text]
    if mark == SPACE:
        return [region.replace("_", " ") for region in text.split()] or [""]
    return text.split(mark)


def mark_notes(mark: str, sentences: Sequence[str]) -> list[str]:
    if mark == SPACE:
        return ["regions divided by spaces, with _ between their words"]
    is_used = mark != NONE and any(mark in sentence for sentence in sentences)
    return [f"regions divided by {mark}"] if is_used else []


def with_bars(sentence: str) -> str:
    """Linger and Ibex show "The_old_man left" in two steps. This gives "The old man|left"."""
    if not re.search(r"[^\s_]_[^\s_]", sentence):
        return sentence
    if BAR in sentence:
        return sentence.replace("_", " ")
    return BAR.join(split_regions(sentence, SPACE))
