"""Download buttons. A file is made only when its button is clicked."""

import re
from collections.abc import Callable

import streamlit as st

from incparse.ui.serving.turns import on_request

_LONGEST_NAME = 100  # characters


def download_button(label: str, title: str, suffix: str, make: Callable[[], str | bytes]) -> None:
    """The file is named after `title`, which should say what it holds."""
    name = re.sub(r"\W+", "-", title)[:_LONGEST_NAME].strip("-") + suffix
    st.download_button(label, on_request(make), name, on_click="ignore")


def csv_button(label: str, title: str, make_text: Callable[[], str]) -> None:
    """`make_text` must write through `measures.export.write_delimited`, which escapes formulas.

    The file starts with a byte order mark. Without one, Excel does not read it as UTF-8.
    """
    download_button(label, title, ".csv", lambda: make_text().encode("utf-8-sig"))
