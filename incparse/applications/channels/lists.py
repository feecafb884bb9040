"""Lists of candidates as people type them and as recognisers write them."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from incparse.errors import InputError
from incparse.text.tokens import check_length

MOST_CANDIDATES = 200
_NUMBER = r"[-+−]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_SCORED = [  # a plain whole number before a space may be a word, so it takes a tab
    re.compile(rf"(?P<score>{_NUMBER}) *\t\s*(?P<text>.*)"),
    re.compile(rf"(?=[-−]|\d*\.\d|0\s)(?P<score>{_NUMBER})(?:[,;]?\s+|[,;]|$)(?P<text>.*)"),
    re.compile(rf"(?P<text>[^\t]*)\t\s*(?P<score>{_NUMBER})"),
]
_COLUMNS = (r"(log[ _]?)?(score|prob|probability)", r"text|hypothesis|candidate|translation")


class Offer(NamedTuple):
    text: str
    score: float = 0.0  # the log score of whatever proposed it; higher is better


def lists_from_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each list with the line, from 1, where it starts: a JSON line, or lines up to a blank one.

    A bare first line is a title, if the list after it has scores.
    """
    blocks = _blocks(lines)
    first = list(islice(blocks, 2))
    if [_is_structured(text) for _, text in first] == [False, True]:
        first = first[len(first[0][1].splitlines()) == 1 :]
    yield from first
    yield from blocks


def _is_structured(text: str) -> bool:
    lines = text.strip().splitlines()
    return bool(_is_json(text) or _header(lines[0]) or _scored(lines[-1]))


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    start, block = 0, ""
    for number, line in enumerate(lines, 1):
        if block and (_is_json(line) or not line.strip()):
            yield start, block
            block = ""
        if _is_json(line):
            yield number, line
        elif line.strip():
            start = start if block else number
            block += line
    if block:
        yield start, block


def offers_from_text(text: str) -> list[Offer]:
    """One candidate a line, each with a score or none with one; or a JSON object."""
    offers = _from_json(text) if _is_json(text) else _from_lines(text)
    if not offers:
        raise InputError("There are no candidates. Give one on each line.")
    if len(offers) > MOST_CANDIDATES:
        raise InputError(
            f"The list is over the limit of {MOST_CANDIDATES} candidates. "
            "Leave a blank line between lists."
        )
    for offer in offers:
        check_length(offer.text)
        if not math.isfinite(offer.score):
            raise InputError(f"The score {offer.score} is not a finite number.")
    return offers


def _is_json(text: str) -> bool:
    return re.match(r'\s*\{\s*"', text) is not None


def _from_lines(text: str) -> list[Offer]:
    if re.match(r'\s*(?:[\[{]\s*\n|\[\s*(?:\{\s*)?")', text):
        raise InputError("Write JSON as one object a line, each with one list of candidates.")
    rows = _under_header([line for line in text.splitlines() if line.strip()])
    lines = [row.strip() for row in rows]
    matches = [_scored(line) for line in lines]
    if all(matches):
        return [Offer(match["text"].strip(), _number(match["score"])) for match in matches if match]
    if any(match and (match[0][0] in "-−" or "\t" in match[0]) for match in matches):
        line = lines[matches.index(None)]
        raise InputError(f"Some candidates have a score, but “{line[:60]}” has none.")
    if tabbed := [line for line in lines if "\t" in line]:
        raise InputError(f"“{tabbed[0][:60]}” has a tab, but is not a score and a text.")
    return [Offer(line) for line in lines]


def _header(line: str) -> tuple[str, int, list[int]] | None:
    """Its separator, its number of cells, and the places of the score and the text."""
    for separator in "\t,;":
        names = [cell.strip(' "').lower() for cell in line.split(separator)]
        places = [
            [place for place, name in enumerate(names) if re.fullmatch(column, name)]
            for column in _COLUMNS
        ]
        if all(places):
            return separator, len(names), [each[0] for each in places]
    return None


def _under_header(lines: list[str]) -> list[str]:
    """Each row of a table as its score, a tab and its text. Other lines stay as they are."""
    for place, line in enumerate(lines):
        if header := _header(line):
            return [_row(each, *header) for each in lines[place + 1 :] if each.strip(",;")]
    return lines


def _row(line: str, separator: str, width: int, places: list[int]) -> str:
    check_length(line)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    if not max(places) < len(cells) <= width:
        raise InputError(f"“{line[:60]}” has {len(cells)} cells, but the header has {width}.")
    return "\t".join(cells[place] for place in places)


def _scored(line: str) -> re.Match[str] | None:
    line = _unquoted(line.strip())
    return next(filter(None, (form.fullmatch(line) for form in _SCORED)), None)


def _unquoted(line: str) -> str:
    """A spreadsheet may put quotes round the score and the text, or round the text."""
    if row := re.fullmatch(rf'"?({_NUMBER})"?[\t,;]"((?:[^"]|"")*)"', line):
        return row[1] + "\t" + row[2].replace('""', '"')
    return line


def _number(typed: str) -> float:
    return float(typed.replace("−", "-").replace(",", "."))


def _from_json(text: str) -> list[Offer]:
    try:
        content = {key.lower(): value for key, value in json.loads(text).items()}
        listed = content.get("hypotheses", content.get("candidates"))
        if not isinstance(listed, list):
            raise ValueError("it has no list named hypotheses or candidates")
        return [_offer(each) for each in listed]
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(f"The JSON cannot be used: {error}.") from error


def _offer(item: Any) -> Offer:
    fields = item if isinstance(item, dict) else {"text": item}
    if not isinstance(fields.get("text"), str):
        raise ValueError("a candidate has no text")
    return Offer(" ".join(fields["text"].splitlines()), float(fields.get("score", 0.0)))
