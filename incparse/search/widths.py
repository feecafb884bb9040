"""Beam widths: the two defaults, and the limit."""

from incparse.errors import InputError

NARROW = 5  # for parsing files
WIDE = 50  # for the pages and for per-word measures
WIDEST = 10_000


def checked_width(width: int) -> int:
    if not 1 <= width <= WIDEST:
        raise InputError(f"The beam must be from 1 to {WIDEST:,}, not {width}.")
    return width
