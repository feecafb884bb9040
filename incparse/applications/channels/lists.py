"""Lists of candidates as people type them and as recognisers write them."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from incparse.errors import InputError
from incparse.inputs.decoding import Decoded
from incparse.tables.cells import identifier, without_thousands
from incparse.tables.column_names import any_of
from incparse.tables.delimited import first_lines, lines_of, separator_of_header
from incparse.tables.layout import TableFormat
from incparse.tables.reader import table_from_text
from incparse.tables.table import Table
from incparse.text.tokens import check_length

MOST_CANDIDATES = 200
_NUMBER = r"[-+−]?(?>\d{1,3}(?:,\d{3})+\.\d+|\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_SCORED_LINES = [
    # A score, a tab and the text.
    re.compile(rf"(?P<score>{_NUMBER}) *\t\s*(?P<text>.*)"),
    # Without a tab, a score must be negative, decimal or 0: the 3 of "3 dogs ran" is a word.
    re.compile(rf"(?=[-−]|\d*\.\d|0\s)(?P<score>{_NUMBER})(?:[,;]?\s+|[,;]|$)(?P<text>[^\t]*)"),
    # The text, a tab and a score.
    re.compile(rf"(?P<text>[^\t]*)\t\s*(?P<score>{_NUMBER})"),
]
_TEXT = re.compile("text|hypothesis|candidate|translation")
_SCORE = re.compile("(?:log)?(?:score|prob|probability)")
_LIST_ID = re.compile("(?:utterance|utt|list|segment|source|item)(?:id|number)?|id")


class ScoredText(NamedTuple):
    text: str
    score: float = 0.0  # the log score of whatever proposed it; higher is better


def lists_from_text(text: str) -> Iterator[tuple[int, str]]:
    """Each list's text, with the line (from 1) where it starts.

    A list is one line of JSON, the lines up to a blank one, or the rows of a table with one id.
    """
    if table := _table(text):
        return _lists_of_table(table, text.split("\n"))
    blocks = _blocks(lines_of(text))
    first = list(islice(blocks, 2))
    if len(first) == 2 and _is_title(first[0][1], first[1][1]):
        del first[0]
    return chain(first, blocks)


def _is_title(block: str, following: str) -> bool:
    """A lone line with no score is a title if the list after it has scores."""
    return len(block.splitlines()) == 1 and not _has_scores(block) and _has_scores(following)


def _has_scores(block: str) -> bool:
    return bool(_is_json(block) or _scored(block.strip().splitlines()[-1]))


def _table(text: str) -> Table | None:
    """None unless a header names two of the columns: the texts, their scores and the lists' ids."""
    names = any_of(_TEXT, _SCORE)
    separator = "" if _is_json(text) else separator_of_header(first_lines(text), names, "\t,;")
    if not separator:
        return None
    stored = TableFormat(separator=separator)
    table = table_from_text(Decoded(text, "utf-8"), "The list", names, stored)
    return table if sum(bool(table.find(name)) for name in (_TEXT, _SCORE, _LIST_ID)) > 1 else None


def _lists_of_table(table: Table, lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each list as a table of its own, with the header.

    Rows with the same id are a list. Without ids, a blank row ends one.
    """
    ids = [at for at in table.find(_LIST_ID) if len(set(table.values(at))) < len(table.sample)]
    lists: dict[str, list[int]] = defaultdict(list)  # the numbers of each list's lines
    list_id, next_line = "", 0
    for row in table.rows():
        if ids:
            list_id = identifier(row.cells[ids[0]]) or list_id
        elif row.line > next_line:
            list_id = str(row.line)
        next_line = row.line + 1 + "".join(row.cells).count("\n")
        lists[list_id] += range(row.line, next_line)
    for numbers in lists.values():
        header = lines[: table.sample[0].line - 1]
        yield numbers[0], "\n".join([*header, *(lines[number - 1] for number in numbers)])


def _from_table(table: Table) -> list[ScoredText]:
    if not (texts := table.find(_TEXT)):
        raise InputError("The table has no column called text, hypothesis or candidate.")
    scores, candidates = table.find(_SCORE), []
    for row in islice(table.rows(), MOST_CANDIDATES + 1):
        text = " ".join(row.cells[texts[0]].split())
        score = without_thousands(row.cells[scores[0]]) if scores else "0"
        if row.problem or not re.fullmatch(_NUMBER, score):
            cause = row.problem or f"its score, “{score}”, is not a number"
            raise InputError(f"“{text[:60]}” cannot be read: {cause}.")
        candidates.append(ScoredText(text, _number(score)))
    return candidates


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


def candidates_from_text(text: str) -> list[ScoredText]:
    """One candidate a line, each with a score or none with one; or a table; or a JSON object."""
    if table := _table(text):
        candidates = _from_table(table)
    else:
        candidates = _from_json(text) if _is_json(text) else _from_lines(text)
    if not candidates:
        raise InputError("There are no candidates. Give one on each line.")
    if len(candidates) > MOST_CANDIDATES:
        raise InputError(
            f"The list is over the limit of {MOST_CANDIDATES} candidates. "
            "Leave a blank line between lists."
        )
    for candidate in candidates:
        check_length(candidate.text)
        if not math.isfinite(candidate.score):
            raise InputError(f"The score {candidate.score} is not a finite number.")
    return candidates


def _is_json(text: str) -> bool:
    return re.match(r'\s*\{\s*"', text) is not None


def _from_lines(text: str) -> list[ScoredText]:
    if re.match(r'\s*(?:[\[{]\s*\n|\[\s*(?:\{\s*)?")', text):
        raise InputError("Write JSON as one object a line, each with one list of candidates.")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    matches = [_scored(line) for line in lines]
    if all(matches):
        return [
            ScoredText(match["text"].strip(), _number(match["score"])) for match in matches if match
        ]
    if any(match and (match[0][0] in "-−" or "\t" in match[0]) for match in matches):
        line = lines[matches.index(None)]
        raise InputError(f"Some candidates have a score, but “{line[:60]}” has none.")
    if tabbed := [line for line in lines if "\t" in line]:
        raise InputError(f"“{tabbed[0][:60]}” has a tab, but is not a score and a text.")
    return [ScoredText(line) for line in lines]


def _scored(line: str) -> re.Match[str] | None:
    line = _unquoted(line.strip())
    return next(filter(None, (form.fullmatch(line) for form in _SCORED_LINES)), None)


def _unquoted(line: str) -> str:
    """A spreadsheet may put quotes round the score and the text, or round the text."""
    if row := re.fullmatch(rf'"?({_NUMBER})"?[\t,;]"((?:[^"]|"")*)"', line):
        return row[1] + "\t" + row[2].replace('""', '"')
    return line


def _number(typed: str) -> float:
    return float(without_thousands(typed).replace(",", "."))


def _from_json(text: str) -> list[ScoredText]:
    try:
        content = {key.lower(): value for key, value in json.loads(text).items()}
        listed = content.get("hypotheses", content.get("candidates"))
        if not isinstance(listed, list):
            raise ValueError("it has no list named hypotheses or candidates")
        return [_candidate(each) for each in listed]
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(f"The JSON cannot be used: {error}.") from error


def _candidate(item: Any) -> ScoredText:
    fields = item if isinstance(item, dict) else {"text": item}
    if not isinstance(fields.get("text"), str):
        raise ValueError("a candidate has no text")
    return ScoredText(" ".join(fields["text"].splitlines()), float(fields.get("score", 0.0)))
