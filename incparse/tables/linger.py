"""The items file of Linger, a program for self-paced reading:

# experiment 1 ambiguous
While the girl painted the fence collapsed.
? Did the fence collapse? Y
"""

import re
from collections.abc import Iterator

from incparse.tables.cells import most
from incparse.tables.delimited import lines_of
from incparse.tables.region_marks import BAR, with_bars
from incparse.tables.table import Row, Table

_COLUMNS = ("experiment", "item", "condition", "sentence", "question")
_HEADING = re.compile(r"#\s*(\S+)\s+(\d+)(?:\s+(\S+).*)?")
_TAGGED_WORD = re.compile(r"(?<![^\s|])([^\s|@]++)@(\w+)(?=[\s|]|$)")


def is_linger(lines: list[str]) -> bool:
    """Whether most headings in the first lines have a question, or just a line or two of text."""
    return most(_looks_like_item, list(_items("".join(lines))))


def _looks_like_item(item: list[tuple[int, str]]) -> bool:
    heading, *lines = (line for _, line in item)
    has_question = any(line.startswith("?") for line in lines)
    return bool(_HEADING.fullmatch(heading)) and (has_question or 1 <= len(lines) <= 2)


def linger_table(text: str, file: str) -> Table:
    return Table(file, _COLUMNS, lambda: map(_row, _items(text)), ["a Linger file"])


def _items(text: str) -> Iterator[list[tuple[int, str]]]:
    """The numbered lines of each item, from its heading on."""
    item: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.strip, lines_of(text)), 1):
        if line.startswith("#"):
            if item:
                yield item
            item = [(number, line)]
        elif item and line:
            item.append((number, line))
    if item:
        yield item


def _row(item: list[tuple[int, str]]) -> Row:
    (number, first), *rest = item
    heading = _HEADING.fullmatch(first)
    sentence = " ".join(line for _, line in rest if line[0] not in "?!>")
    questions = " ".join(line[1:].strip() for _, line in rest if line[0] == "?")
    labels = heading.groups("") if heading else ("", "", "")
    problem = "" if heading else "an item starts with # experiment number condition"
    return Row(number, (*labels, _without_tags(sentence), questions), problem)


def _without_tags(sentence: str) -> str:
    """A word may be tagged, as in "fence@np". A new tag starts a region, unless bars mark them."""
    plain = with_bars(_TAGGED_WORD.sub(r"\1", sentence))
    if BAR in plain:
        return plain
    last_tag = ""

    def untagged(word: re.Match[str]) -> str:
        nonlocal last_tag
        starts_region, last_tag = word.start() > 0 and word[2] != last_tag, word[2]
        return BAR * starts_region + word[1]

    return _TAGGED_WORD.sub(untagged, sentence)
