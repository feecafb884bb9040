"""The items of an Ibex experiment, as A-maze also writes them. The script is never run.

[["ambiguous", 1], "DashedSentence", {s: "While the girl painted the fence collapsed."}]
"""

import re
from collections.abc import Iterator

import json5

from incparse.tables.region_marks import BAR, with_bars
from incparse.tables.table import Row, Table

_COLUMNS = ("condition", "item", "sentence")
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_ITEM = rf"""
    \[\s*+ (?: \[\s*+ (?P<label>{_STRING}) \s*+,\s*+ (?P<group>{_STRING}|\w++|\[[^\[\]]*+\]) \s*+\]
             | (?P<lone_label>{_STRING}) )
    \s*+,\s*+ (?:{_STRING}|\w++) \s*+,\s*+ \{{
"""
_SENTENCE = rf"""
    (?P<key> (?:\bs|"s"|'s') \s*+:\s*+ (?:\{{\s*+html\s*+:\s*+)? )
    (?: (?P<text> {_STRING} | \[ (?:\s*+{_STRING}\s*+,?)*+ \s*+\] ) (?=\s*+[,}}/]) )?
"""
# Comments and other strings are matched too, so that nothing inside them is taken for an item.
_PIECE = re.compile(
    rf"{_ITEM} | {_SENTENCE} | //[^\n]* | /\*.*?(?:\*/|\Z) | {_STRING}", re.X | re.S
)


def is_ibex(lines: list[str]) -> bool:
    text = "".join(lines)
    return bool(re.search(r"\bvar\s+items\s*=|\bshuffleSequence\s*=|" + _ITEM, text, re.X))


def ibex_table(text: str, file: str) -> Table:
    return Table(file, _COLUMNS, lambda: _rows(text), ["an Ibex file"])


def _rows(text: str) -> Iterator[Row]:
    """One for each option `s`, which is what the sentence controllers show."""
    labels, line, counted = ("", ""), 1, 0
    for piece in _PIECE.finditer(text):
        if label := piece["label"] or piece["lone_label"]:
            labels = label.strip("\"'"), (piece["group"] or "").strip("\"'")
        elif piece["key"]:
            line, counted = line + text.count("\n", counted, piece.start()), piece.start()
            try:
                shown = json5.loads(piece["text"] or "")
            except ValueError:
                yield Row(line, (*labels, ""), "the sentence is not written out as one string")
                continue
            sentence = with_bars(shown) if isinstance(shown, str) else BAR.join(shown)
            yield Row(line, (*labels, sentence))
