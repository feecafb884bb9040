"""Widgets to type a sentence, and to choose a sentence of a text or a word of a sentence."""

from functools import cache

import streamlit as st

from incparse.errors import InputError
from incparse.locations import home
from incparse.text.sentences import split
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.text.tokens import MAX_CHARACTERS, MAX_WORDS
from incparse.ui.page import ensure_choice, forget, plain
from incparse.ui.widgets.unread import unread


@cache
def examples() -> list[str]:
    return (home() / "assets" / "examples.txt").read_text(encoding="utf-8").splitlines()


def set_text(text: str | None = None) -> None:
    """Forget the settings of the previous sentence. If `text` is given, put it in the box."""
    forget("word", "part", "tokenized", "follow")
    if text is not None:
        st.session_state["sentence"] = text


def text_box() -> str:
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        text = unread("sentence").text_input(
            "Type a sentence, then step through it",
            key="sentence",
            placeholder="Press Enter to parse",
            autocomplete="off",
            on_change=set_text,
            persist_state="session",
        )
        st.menu_button(
            "Examples",
            examples(),
            key="example",
            format_func=plain,
            on_click=lambda: set_text(st.session_state["example"]),
        )
    return text or ""


def chosen_sentence(text: str) -> Sentence:
    """If the text holds several sentences, the user picks one. Part 0 is the whole text."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text is too long: a sentence may have up to {MAX_WORDS:,} words, and this box up "
            f"to {MAX_CHARACTERS:,} characters. For long texts, use `incparse parse`."
        )
    tokenized = bool(st.session_state.get("tokenized"))
    parts = [text] if tokenized else split(text)
    if len(parts) > 1:
        numbers = [*range(1, len(parts) + 1), 0]
        ensure_choice("part", numbers)
        part = unread("part").selectbox(
            f"The text has {len(parts)} sentences",
            numbers,
            format_func=lambda at: f"{at}. {parts[at - 1][:150]}" if at else "All, as one sentence",
            key="part",
            on_change=forget,
            args=("word", "follow"),
            persist_state="session",
        )
        text = parts[part - 1] if part else text
    return sentence_from_text(text, tokenized)


def choose_word(label: str, words: list[str], default: int = 0, key: str | None = None) -> int:
    """The position of the chosen word, from 0."""
    return st.selectbox(
        label,
        range(len(words)),
        default,
        lambda at: f"{words[at][:30]} ({at + 1})",
        key=key,
        persist_state="session" if key else None,
    )
