"""Word pieces: cutting text into them, and sliding a model's window over a long text."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from torch import Tensor

from incparse.errors import InputError
from incparse.text.caching import cached_by_word

# Some tokenisers put a space before whatever they are given. Text that continues other text is
# therefore cut with this in front, whose own pieces are then dropped.
_LEAD = "\n"


class PieceTokenizer:
    """A Hugging Face tokeniser that threads can share. Special symbols in a text are plain text."""

    def __init__(self, tokenizer: Any, start_symbol: int | None = None) -> None:
        """A text starts with `start_symbol`, or else the tokeniser's own start or end symbol."""
        self._tokenizer, self._lock = tokenizer, threading.Lock()
        symbols = (start_symbol, tokenizer.bos_token_id, tokenizer.eos_token_id)
        if not (known := [symbol for symbol in symbols if symbol is not None]):
            raise InputError(f"{tokenizer.name_or_path} has no symbol for the start of a text.")
        self.start_symbol: int = known[0]
        self.numbers = cached_by_word(lambda text, continues: self.cut(text, continues)[0])

    def cut(self, text: str, continues: bool) -> tuple[list[int], list[int]]:
        """The pieces' numbers, and where each starts. `continues` says that text comes before."""
        lead = _LEAD if continues else ""
        with self._lock:
            pieces = self._tokenizer(
                lead + text,
                add_special_tokens=False,
                split_special_tokens=True,
                return_offsets_mapping=True,
            )
        skipped = sum(end <= len(lead) for _, end in pieces.offset_mapping) if lead else 0
        starts = [start - len(lead) for start, _ in pieces.offset_mapping[skipped:]]
        return pieces.input_ids[skipped:], starts


@dataclass(eq=False, slots=True)
class Piece:
    """A word piece at one position in one text. Reading it fills the fields after `unread`."""

    number: int  # in the model's vocabulary
    position: int
    unread: bool = True
    keys_and_values: Tensor = field(init=False)  # [layers, 2, heads, size]
    hidden: Tensor = field(init=False)  # the last layer's output
    log_total: float = field(init=False)  # log(sum(exp(logits))) for the piece that follows


# The pieces that the last of them can attend to. The first is always the start symbol.
# Texts that begin alike share their Piece objects, so that each is read only once.
Past = tuple[Piece, ...]


class Window(NamedTuple):
    """As much of a text as a model reads at once."""

    past: Past
    new: int  # how many pieces at its end were in no earlier window


def windows(past: Past, numbers: Sequence[int], size: int) -> list[Window]:
    """One or more windows, of at most `size` positions, in which `numbers` follow `past`.

    A full window slides: the next one begins with the start symbol and the second half of the
    full one. Where this happens depends on no later piece.
    """
    found: list[Window] = []
    while numbers or not found:
        if numbers and past[-1].position + 1 == size:
            past = _followed_by(past[:1], [piece.number for piece in past[1:][-(size // 2) :]])
        room = size - 1 - past[-1].position
        new, numbers = numbers[:room], numbers[room:]
        past = _followed_by(past, new)
        found.append(Window(past, len(new)))
    return found


def _followed_by(past: Past, numbers: Iterable[int]) -> Past:
    positioned = enumerate(numbers, past[-1].position + 1)
    return (*past, *(Piece(number, position) for position, number in positioned))
