"""What every page needs: its set-up, and safe ways to show errors and users' text."""

import os
import re
import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

import streamlit as st

from incparse.errors import InputError
from incparse.figures.assets import asset_text
from incparse.locations import home

_NAVIGATED = Event()
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-inline: clamp(0.75rem, 2.5vw, 2.5rem); }
</style>"""


def navigate(pages: Sequence[Any]) -> None:
    _NAVIGATED.set()
    st.navigation(pages, position="top").run()


def open_page(title: str) -> bool:
    """Call this first. True if the visitor has just arrived, so that the address is news."""
    if not _NAVIGATED.is_set() and Path(sys.argv[0]).resolve() == home() / "app.py":
        # Until app.py has run once, Streamlit sends a link straight to its file in pages/.
        runpy.run_path(str(home() / "app.py"))
        st.stop()
    st.set_page_config(f"{title} · incparse", asset_text("icon.svg"), layout="wide")
    st.html(_STYLE)
    arrived = st.session_state.get("open page") != title
    st.session_state["open page"] = title
    return bool(arrived)


def forget(*keys: str) -> None:
    """Drop these from the session's state."""
    for key in keys:
        st.session_state.pop(key, None)


def is_local() -> bool:
    """Whether the visitor is the machine's owner, who may name its files and start downloads."""
    return os.environ.get("INCPARSE_LOCAL") == "1"


def plain(text: object) -> str:
    """Text that Streamlit's Markdown shows as it is."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Streamlit finds links, emoji codes and arrows after unescaping; a word joiner hides them.
    return re.sub(r"(\\[:@<]|\\-(?=\\[->])|\\>(?=\\=)|(?i:www)(?=\\\.))", "\\1\u2060", escaped)


@contextmanager
def shown_errors(stop: bool = True) -> Iterator[None]:
    """Show an InputError as a message, and by default end the page there."""
    try:
        yield
    except InputError as error:
        st.error(plain(error))
        if stop:
            st.stop()
