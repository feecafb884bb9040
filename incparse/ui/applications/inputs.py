"""The Applications page's text boxes, with their examples and their limits."""

import tomllib
from functools import cache
from typing import Any

import streamlit as st

from incparse.applications.calibration.weights import application_assets
from incparse.applications.registry import Task
from incparse.errors import InputError
from incparse.text.tokens import MAX_CHARACTERS, tokenize
from incparse.ui.page import plain
from incparse.ui.serving.turns import check_served
from incparse.ui.widgets import choices
from incparse.ui.widgets.models import SERVED_TOKENS


@cache
def page_texts() -> dict[str, Any]:
    return tomllib.loads((application_assets() / "page.toml").read_text("utf-8"))


def text_box(task: Task) -> str:
    """Show the task's description, box and examples, and return the text in the box."""
    guide, key = page_texts()[task.name], f"{task.name} input"
    examples = [task.example, *(each.strip() for each in guide["examples"])]
    st.session_state.setdefault(key, choices.recall(task.name, task.example))

    def take_example() -> None:
        st.session_state[key] = examples[st.session_state[f"{task.name} example"]]

    st.markdown(f"**{task.summary}.** {guide['about']}")
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        box: Any = st.text_area if task.takes_lists or task.lists_rows else st.text_input
        text: str = box(guide["label"], key=key) or ""
        choices.keep(task.name, text, task.example)
        st.menu_button(
            "Examples",
            range(len(examples)),
            key=f"{task.name} example",
            format_func=lambda at: plain(examples[at].splitlines()[0].lstrip("-.0123456789")),
            on_click=take_example,
        )
    if not text.strip():
        raise InputError("Type something in the box, or choose an example.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"This box takes {MAX_CHARACTERS:,} characters. For more, use `incparse apply`."
        )
    check_served(len(tokenize(text)), SERVED_TOKENS, "words and punctuation marks at a time")
    return text
