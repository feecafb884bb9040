"""Make links to the Read page, and set a page's widgets from its URL."""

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
    """A link to one sentence, open at token `word` (from 1). `follow` is a bracketed tree."""
    fields = {"sentence": sentence, "model": model, "beam": beam, "word": word, "follow": follow}
    given = {name: value for name, value in fields.items() if value}
    return "./?" + urlencode(given | {"part": 0} | ({"tokenized": 1} if tokenized else {}))


def settings_from_url(
    fields: Mapping[str, Callable[[str], object]], keys: Mapping[str, str] | None = None
) -> None:
    """Copy the URL's parameters to the session's state. Values of the wrong type are ignored.

    `fields` gives each parameter's type. `keys` gives its key in the state, if that differs.
    """
    for name, convert in fields.items():
        if name in st.query_params:
            with suppress(ValueError):
                st.session_state[(keys or {}).get(name, name)] = convert(st.query_params[name])
