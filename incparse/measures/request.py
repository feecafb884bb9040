"""What a user can ask of the table of measures. Nothing heavy is imported here."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from incparse.errors import InputError
from incparse.search.widths import WIDE, checked_width

MAX_SPILLOVER = 3
SPILLOVER_COLUMNS = ("surprisal", "length", "log_frequency")
SENSITIVE_BITS = 0.5  # a value that moves this far at a wider beam is flagged


class Unit(StrEnum):
    """What a row stands for."""

    WORD = "word"
    TOKEN = "token"
    REGION = "region"


PLACE_COLUMNS = {Unit.WORD: "word_index", Unit.TOKEN: "token_index", Unit.REGION: "region"}


@dataclass(frozen=True)
class Request:
    beam: int = WIDE
    by: Unit = Unit.WORD
    spillover: int = 0  # how many earlier rows are repeated beside each row
    spillover_columns: Sequence[str] = SPILLOVER_COLUMNS
    next_word_entropy: bool = False
    check_beam: int | None = None

    def __post_init__(self) -> None:
        checked_width(self.beam)
        if self.by not in list(Unit):
            raise InputError(f"Rows are by word, token or region, not by {self.by!r}.")
        if not 0 <= self.spillover <= MAX_SPILLOVER:
            raise InputError(f"Spillover reaches back 0 to {MAX_SPILLOVER} words.")
        if self.check_beam is not None and checked_width(self.check_beam) <= self.beam:
            raise InputError(f"The beam of the check must be wider than the beam, {self.beam}.")
