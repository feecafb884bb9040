"""A run as one JSON file. It holds the parses; scores are computed when it is opened."""

import json
import re
from dataclasses import fields
from typing import Any

from incparse.errors import InputError
from incparse.evaluation.cases import Case, Run
from incparse.evaluation.causes import Cause, FirstError
from incparse.evaluation.ranks import WordRank
from incparse.inputs.decoding import printable, values_from_json
from incparse.progress import report_progress
from incparse.text.tokens import MAX_TOKENS
from incparse.trees.dialects import DIALECTS

FORMAT = "incparse run 1"

_LARGEST = 10**9  # of any count


def is_saved_run(file: object) -> bool:
    return str(file).lower().endswith(".json")


def json_from_run(run: Run) -> str:
    content = {"format": FORMAT, **_values(run), "cases": [_values(case) for case in run.cases]}
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n"


def run_from_json(file: str, content: bytes) -> Run:
    try:
        saved = values_from_json(content)
        if saved["format"] == FORMAT:
            return _run(saved)
        if not re.fullmatch(r"incparse run \d+", saved["format"]):
            raise ValueError("its format is unknown")
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)[:200]
        raise InputError(
            f"{file} is not a saved run, or is damaged ({printable(cause)}). "
            "Make one with `incparse evaluate --save`."
        ) from error
    raise InputError(f"{file} has the format {saved['format']!r}; upgrade incparse to open it")


def _run(saved: dict[str, Any]) -> Run:
    if not saved["cases"]:
        raise ValueError("there is no sentence")
    run = Run(
        parser=str(saved["parser"]),
        cases=[case_from_json(each) for each in saved["cases"]],
        model_hash=str(saved["model_hash"]),
        beam=_count(saved["beam"]),
        gold_tags=bool(saved["gold_tags"]),
        malformed=[str(each) for each in saved["malformed"]],
        sampled_from=_count(saved["sampled_from"]),
        # Version 0.1.0 did not save these three, and cleaned all trees as MASC's and CRAFT's.
        dialects=[name for name in saved.get("dialects", ["masc", "craft"]) if name in DIALECTS],
        malformed_places=list(map(_count, saved.get("malformed_places", []))),
        wordless_places=list(map(_count, saved.get("wordless_places", []))),
    )
    if max(run.malformed_places + run.wordless_places, default=0) > len(run.cases):
        raise ValueError("a place is outside the run")
    return run


def _values(record: Run | Case) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _count(value: Any) -> int:
    if not 0 <= (count := int(value)) <= _LARGEST:
        raise ValueError("a count is out of range")
    return count


def case_from_json(saved: dict[str, Any]) -> Case:
    report_progress()
    error = saved["first_error"]
    if error is not None:
        cause, word, rank, diverged, wrong_anchor, search_error = error
        word, rank, diverged = map(_count, (word, rank, diverged))
        error = FirstError(
            Cause(cause), word, rank, diverged, bool(wrong_anchor), bool(search_error)
        )
    case = Case(
        **{name: str(saved[name]) for name in ("file", "genre", "gold", "parse", "failure")},
        line=_count(saved["line"]),
        ranks=tuple(WordRank(*map(_count, rank)) for rank in saved["ranks"]),
        first_error=error,
    )
    length = len(case.words)
    if error and max(error.diverged, error.word) > length:
        raise ValueError("the first error is outside its sentence")
    if len(case.ranks) not in (0, length) or bool(case.parse) == bool(case.failure):
        raise ValueError("the ranks do not fit the sentence, or it both parsed and failed")
    if case.parse_tree and not len(case.parse_tree.words()) == length <= MAX_TOKENS:
        raise ValueError("the parse is of another sentence, or over the limit")
    return case
