"""The Read page's "Follow a reading" menu. The choice is kept as a bracketed tree."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from incparse.classroom import choosing
from incparse.errors import InputError
from incparse.models.constraints import Constraint
from incparse.search.widths import WIDE
from incparse.text.tokenized import Sentence, sentence_from_tokens
from incparse.trees.tree import Tree
from incparse.ui.page import plain, shown_errors
from incparse.ui.widgets.models import read, search
from incparse.ui.widgets.sentences import choose_word, set_text

Choice = Callable[[], Tree]  # finds the chosen tree, once the user clicks Follow


def followed_tree(sentence: Sentence) -> Tree | None:
    if written := st.session_state.get("follow"):
        with shown_errors(stop=False):
            return choosing.with_typed_words(choosing.read_pasted_tree(written), sentence.words)
    return None


def follow_menu(sentence: Sentence, model: str) -> None:
    following = bool(st.session_state.get("follow"))
    label = "★ Following" if following else "Follow a reading"
    menu = st.popover(label, key="follow menu", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=440):
        st.caption("See its rank at every word, and where the beam loses it.")
        way = st.radio("Choose it by", list(_WAYS), horizontal=True)
        choice = _WAYS[way](sentence, model)
        with st.container(horizontal=True):
            st.button("Follow", type="primary", on_click=_follow, args=(choice, sentence))
            if following:
                st.button("Stop following", on_click=_follow, args=(None, sentence))


def _follow(choice: Choice | None, sentence: Sentence) -> None:
    """If the user pasted a tree with other words, its words become the sentence."""
    st.session_state["follow menu"] = False
    with shown_errors(stop=False), st.spinner("Finding that reading…"):
        tree = choice() if choice else None
        if tree and not _fits(tree, sentence):
            set_text(sentence_from_tokens(tree.words()).text)
            st.session_state["tokenized"] = 1
        st.session_state["follow"] = str(tree or "")


def _fits(tree: Tree, sentence: Sentence) -> bool:
    with suppress(InputError):
        return bool(choosing.with_typed_words(tree, sentence.words))
    return False


def _by_parse(sentence: Sentence, model: str) -> Choice:
    trees = choosing.final_readings(read(sentence, model, WIDE))
    name = st.radio("The readings that a wide beam ends with", list(trees), format_func=plain)
    return lambda: trees[name]


def _by_category(sentence: Sentence, model: str) -> Choice:
    with st.container(horizontal=True):
        position = choose_word("The word", sentence.words)
        category = st.selectbox("is", list(choosing.CATEGORIES))
    return lambda: _constrained_parse(
        choosing.category_constraint(position, category), sentence, model
    )


def _by_phrase(sentence: Sentence, model: str) -> Choice:
    with st.container(horizontal=True):
        first = choose_word("One phrase runs from", sentence.words)
        last = choose_word("to", sentence.words, len(sentence.words) - 1)
    return lambda: _constrained_parse(choosing.phrase_constraint(first, last), sentence, model)


def _by_tree(sentence: Sentence, model: str) -> Choice:
    example = "(S (NP (PRP It)) (VP (VBD fell)) (. .))"
    st.text_area("A bracketed tree", placeholder=example, key="pasted tree")
    return lambda: choosing.read_pasted_tree(st.session_state["pasted tree"])


def _constrained_parse(constraint: Constraint, sentence: Sentence, model: str) -> Tree:
    return choosing.constrained_parse(search(sentence, model, WIDE, constraint))


_WAYS = {
    "final parse": _by_parse,
    "category": _by_category,
    "phrase": _by_phrase,
    "tree": _by_tree,
}
