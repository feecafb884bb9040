"""Why a parse is wrong: what happened to the right tree during the search."""

from enum import StrEnum
from typing import NamedTuple


class Cause(StrEnum):
    PATH = "path not in the universe"
    TAG = "tag not considered"
    PRUNED = "pruned"
    OUTSCORED = "outscored"


class FirstError(NamedTuple):
    """Tokens count from 0, and the end of the sentence comes after the last."""

    cause: Cause
    word: int  # where the last right tree left the beam; `diverged` if one survived
    rank: int  # of the right tree there if pruned, or among the full parses if outscored; else 0
    diverged: int  # where the chosen parse first took a wrong step
    wrong_anchor: bool  # whether that step joined the wrong node, or the right one by a wrong path
    search_error: bool  # whether a tree with the gold phrases scores higher than the chosen parse
