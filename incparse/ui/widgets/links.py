"""Addresses of views, and the way back from an address to a page's widgets."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from urllib.parse import urlencode

import streamlit as st


def read_link(
    sentence: str,
    *,
    model: str | None = None,
    beam: int | None = None,
    word: int | None = None,
    tokenized: bool = False,
    follow: str | None = None,
) -> str:
    """The Read page on one sentence, at token `word` (from 1), following a bracketed tree."""
    fields = {"sentence": sentence, "model": model, "beam": beam, "word": word, "follow": follow}
    given = {name: value for name, value in fields.items() if value}
    return "./?" + urlencode(given | {"part": 0} | ({"tokenized": 1} if tokenized else {}))


def adopt_address(
    fields: Mapping[str, Callable[[str], object]], keys: Mapping[str, str] | None = None
) -> None:
    """Copy the address's fields to the session's state. Unreadable ones are ignored.

    `keys` gives a field's key in the state, where that is not its own name.
    """
    for name, convert in fields.items():
        if name in st.query_params:
            with suppress(ValueError):
                st.session_state[(keys or {}).get(name, name)] = convert(st.query_params[name])
