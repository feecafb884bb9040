"""A run as one JSON file. It holds what the parser did; scores are worked out on opening."""

import json
from dataclasses import fields
from typing import Any

from incparse.errors import InputError
from incparse.evaluation.cases import Case, Run
from incparse.evaluation.causes import Cause, FirstError
from incparse.evaluation.ranks import WordRank
from incparse.jobs.decoding import values_from_json
from incparse.text.tokens import MAX_TOKENS

FORMAT = "incparse run 1"


def is_saved_run(file: object) -> bool:
    return str(file).lower().endswith(".json")


def json_from_run(run: Run) -> str:
    content = {"format": FORMAT, **_values(run), "cases": [_values(case) for case in run.cases]}
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n"


def run_from_json(file: str, content: bytes) -> Run:
    try:
        saved = values_from_json(content)
        if saved["format"] != FORMAT or not saved["cases"]:
            raise ValueError(saved["format"])
        return Run(
            parser=str(saved["parser"]),
            cases=[case_from_json(each) for each in saved["cases"]],
            model_hash=str(saved["model_hash"]),
            beam=int(saved["beam"]),
            gold_tags=bool(saved["gold_tags"]),
            malformed=[str(each) for each in saved["malformed"]],
            sampled_from=int(saved["sampled_from"]),
        )
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(
            f"{file} is not a saved run, or is damaged. Make one with `incparse evaluate --save`."
        ) from error


def _values(record: Run | Case) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def case_from_json(saved: dict[str, Any]) -> Case:
    error = saved["first_error"]
    if error is not None:
        cause, word, rank, parted, wrong_anchor, search_error = error
        error = FirstError(
            Cause(cause), int(word), int(rank), int(parted), bool(wrong_anchor), bool(search_error)
        )
    case = Case(
        **{name: str(saved[name]) for name in ("file", "genre", "gold", "parse", "failure")},
        line=int(saved["line"]),
        ranks=tuple(WordRank(*map(int, rank)) for rank in saved["ranks"]),
        first_error=error,
    )
    length = len(case.words)
    if error and not 0 <= error.parted <= length >= error.word >= 0:
        raise ValueError("the first error is outside its sentence")
    if len(case.ranks) not in (0, length) or bool(case.parse) == bool(case.failure):
        raise ValueError("the ranks do not fit the sentence, or it both parsed and failed")
    if case.parse_tree and not len(case.parse_tree.words()) == length <= MAX_TOKENS:
        raise ValueError("the parse is of another sentence, or over the limit")
    return case
