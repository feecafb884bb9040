"""What every page needs: its set-up, its state, and safe ways to show errors and users' text."""

import os
import re
import runpy
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

import streamlit as st

from incparse.errors import InputError
from incparse.figures.assets import asset_text
from incparse.locations import home
from incparse.ui.serving.memory import ServerFullError, admit_tab, check_memory

Value = TypeVar("Value")

_NAVIGATED = Event()
_QUICK_RUNS, _RUN_INTERVAL = 10, 0.5  # after 10 runs in 5 seconds, each waits half a second
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-inline: clamp(0.75rem, 2.5vw, 2.5rem); }
/* A table's own export button would write users' text unescaped, so a spreadsheet could run it. */
[data-testid="stDataFrame"] [aria-label="Download as CSV"] { display: none; }
/* A bar runs along the top of any page that has been working for half a second. */
[data-test-script-state="running"]::after {
  content: ""; position: fixed; z-index: 1000200; top: 0; left: 0; width: 30%; height: 4px;
  background: #4c8be6; opacity: 0; animation: working 1.4s 0.5s linear infinite;
}
@keyframes working {
  from { opacity: 1; transform: translateX(-100%); }
  to { opacity: 1; transform: translateX(340%); }
}
</style>"""


def navigate(pages: Sequence[Any]) -> None:
    """Draw the page bar, and run the chosen page."""
    _NAVIGATED.set()
    page = st.navigation(pages, position="top")
    with shown_errors():
        admit_tab()
        page.run()


def open_page(title: str) -> bool:
    """Call this first. True on the first run of a page, when its settings come from the URL."""
    if not _NAVIGATED.is_set() and Path(sys.argv[0]).resolve() == home() / "app.py":
        # Until app.py has run once, Streamlit sends a link straight to its file in pages/.
        runpy.run_path(str(home() / "app.py"))
        st.stop()
    if not is_local():
        os.environ["HF_HUB_OFFLINE"] = "1"  # read when Hugging Face's libraries are imported
    pace_runs()
    st.set_page_config(f"{title} · incparse", asset_text("icon.svg"), layout="wide")
    st.html(_STYLE)
    arrived = st.session_state.get("open page") != title
    st.session_state["open page"] = title
    return bool(arrived)


def pace_runs() -> None:
    """Delay a tab that asks for very many runs. Streamlit then runs only its latest request."""
    starts = st.session_state.setdefault("runs began", deque(maxlen=_QUICK_RUNS))
    recent = sum(time.monotonic() - start < _QUICK_RUNS * _RUN_INTERVAL for start in starts)
    if recent == _QUICK_RUNS and not is_local():
        time.sleep(_RUN_INTERVAL)
    starts.append(time.monotonic())


def forget(*keys: str) -> None:
    """Remove these keys from the session's state."""
    for key in keys:
        st.session_state.pop(key, None)


def ensure_choice(key: str, options: Sequence[object]) -> None:
    """Set a widget to its first option, unless its value (perhaps from a link) is an option."""
    if st.session_state.get(key) not in options:
        st.session_state[key] = options[0]


def remembered(name: str, key: object, make: Callable[[], Value]) -> Value:
    """The value that this tab keeps under `name`. It is made again when `key` changes."""
    if name not in st.session_state or st.session_state[name][0] != key:
        check_memory()
        st.session_state[name] = key, make()
    value: Value = st.session_state[name][1]
    return value


def is_local() -> bool:
    """Whether the visitor is the machine's owner, who may name its files and start downloads."""
    return os.environ.get("INCPARSE_LOCAL") == "1"


def plain(text: object) -> str:
    """Escape text, so that Streamlit shows it as it is and not as Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Streamlit finds links, emoji codes and arrows after unescaping; a word joiner hides them.
    return re.sub(r"(\\[:@<]|\\-(?=\\[->])|\\>(?=\\=)|(?i:www)(?=\\\.))", "\\1\u2060", escaped)


@contextmanager
def shown_errors(stop: bool = True) -> Iterator[None]:
    """Show bad input or a full server as a message, and by default end the page there."""
    try:
        yield
    except (InputError, ServerFullError) as error:
        st.error(plain(error))
        if stop:
            st.stop()
