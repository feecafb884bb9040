"""What the user can say about a file. Whatever is left out is guessed, or asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from incparse.errors import InputError

NONE = "none"  # as the value of an option: the file has no such thing, so do not guess one
SPACE = "space"  # as a region mark: spaces divide the regions, and "_" joins a region's words
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}


class AmbiguityError(InputError):
    """The file can be read in two ways that give different numbers, so the user must choose."""

    def __init__(self, question: str, options: str = "") -> None:
        """`options` says how to answer on the command line."""
        super().__init__(f"{question} {options}".strip())
        self.question = question


class FileFormat(StrEnum):
    TEXT = "text"
    TABLE = "table"
    LINGER = "linger"
    IBEX = "ibex"
    SYNTAXGYM = "syntaxgym"


@dataclass(frozen=True, kw_only=True)
class TableFormat:
    """How any table is stored."""

    encoding: str = ""
    separator: str = ""  # one character, or a key of SEPARATORS
    header: str = ""  # its line, such as "3"; its two lines, such as "1-2"; or NONE
    sheet: Sequence[str] = ()  # one sheet or several


@dataclass(frozen=True, kw_only=True)
class Layout(TableFormat):
    """How stimuli are laid out in a file."""

    file_format: str = ""  # a FileFormat
    columns: Sequence[str] = ()  # those that hold a sentence each
    word_column: str = ""
    region_columns: Sequence[str] = ()  # one for a region a row, or several for a region a column
    region_mark: str = ""  # what stands between the regions in a cell; or SPACE, or NONE
    fill_down: Sequence[str] = ()  # columns whose blank cells repeat the cell above; or NONE
    running_text: bool = False
    # With a word or a region a row:
    group_by: Sequence[str] = ()  # the columns that identify a sentence; or NONE
    position_column: str = ""  # or NONE
    text_column: str = ""  # the whole text, which supplies the words that have no row; or NONE

    def __post_init__(self) -> None:
        if self.file_format and self.file_format not in list(FileFormat):
            formats = ", ".join(FileFormat)
            raise InputError(f"There is no file format {self.file_format!r}; there are {formats}.")
        if sum(map(bool, (self.columns, self.word_column, self.region_columns))) > 1:
            raise InputError("Name sentence columns, a word column or region columns: one kind.")

    @property
    def named_columns(self) -> list[str]:
        """Every column that an option names."""
        singles = (self.word_column, self.position_column, self.text_column)
        several = (*self.columns, *self.region_columns, *self.fill_down, *self.group_by)
        return [name for name in (*several, *singles) if name not in ("", NONE)]
