"""Widgets whose values are kept in the session and in the URL.

So a page looks the same when the user comes back to it, and a copy of its URL opens the same view.
Each value has a name, which is its parameter in the URL. Default values are left out.
"""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote

import streamlit as st

_LONGEST_IN_URL = 4_000  # characters of one value; servers refuse much longer URLs


def read_url() -> None:
    """Call this on the first run of a page. A URL with parameters replaces the earlier choices."""
    if st.query_params:
        _choices().clear()
        _choices().update(st.query_params)


def _choices() -> dict[str, str]:
    choices: dict[str, str] = st.session_state.setdefault(_key("choices"), {})
    return choices


def _key(name: str) -> str:
    return f"{st.session_state['open page']}: {name}"


def recall(name: str, default: str = "") -> str:
    return _choices().get(name, default)


def recall_number(name: str, default: int, least: int, most: int) -> int:
    try:
        return min(max(int(recall(name)), least), most)
    except ValueError:
        return default


def keep(name: str, value: object, default: object = "") -> None:
    choices = _choices()
    if value == default:
        choices.pop(name, None)
    else:
        choices[name] = str(value)
    short = {name: text for name, text in choices.items() if len(quote(text)) <= _LONGEST_IN_URL}
    if st.query_params.to_dict() != short:
        st.query_params.from_dict(short)


def reset(name: str) -> None:
    """Give a widget its default value again. Call this before the widget is drawn."""
    _choices().pop(name, None)
    st.session_state.pop(_key(name), None)


def select(
    name: str,
    label: str,
    options: Sequence[str],
    default: str | None = None,
    widget: Callable[..., Any] = st.selectbox,
    **settings: Any,
) -> str:
    """One of `options`, by default the first. `widget` is st.selectbox, st.radio or the like."""
    default = default or options[0]
    chosen = st.session_state.get(_key(name), recall(name))
    st.session_state[_key(name)] = chosen if chosen in options else default
    value: str = widget(label, options, key=_key(name), **settings)
    keep(name, value, default)
    return value


def number(name: str, label: str, default: int, most: int, **settings: Any) -> int:
    """A whole number from 1 to `most`."""
    chosen = st.session_state.get(_key(name), recall_number(name, default, 1, most))
    st.session_state[_key(name)] = min(chosen, most)
    value = int(st.number_input(label, 1, most, key=_key(name), **settings))
    keep(name, value, default)
    return value


def text(name: str, label: str, **settings: Any) -> str:
    value: str = st.text_input(label, recall(name), key=_key(name), **settings)
    keep(name, value)
    return value


def switch(name: str, label: str, widget: Callable[..., bool] = st.checkbox) -> bool:
    value = widget(label, recall(name) == "1", key=_key(name))
    keep(name, int(value), 0)
    return value
