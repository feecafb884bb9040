"""Read: one sentence, word by word."""

import streamlit as st

from incparse.ui.page import open_page, shown_errors
from incparse.ui.read.following import follow_menu, followed_tree
from incparse.ui.widgets.links import settings_from_url
from incparse.ui.widgets.models import choose_beam, choose_model
from incparse.ui.widgets.player import Pane, show_pane
from incparse.ui.widgets.sentences import chosen_sentence, examples, set_text, text_box

FIRST_WORD_SHOWN = 5  # the word at which the first example's readings differ

state = st.session_state
if open_page("Read"):
    if "sentence" in st.query_params:
        set_text(st.query_params["sentence"])
    elif "sentence" not in state:
        state.update(sentence=examples()[0], word=FIRST_WORD_SHOWN)
    settings_from_url(
        {"model": str, "beam": int, "word": int, "part": int, "tokenized": int, "follow": str}
    )

left, right = st.columns([6, 5], vertical_alignment="bottom")
with left:
    text = text_box()
settings = right.container(horizontal=True, vertical_alignment="bottom")
with settings.container(width=125):
    model = choose_model()
with settings:
    beam = choose_beam()

with shown_errors():
    sentence = chosen_sentence(text)
    with settings:
        follow_menu(sentence, model)
    url = {"sentence": text, "model": model, "beam": beam} | {
        key: state[key] for key in ("part", "tokenized", "follow") if state.get(key, "") != ""
    }
    pane = Pane(sentence, model, beam, followed_tree(sentence))
    show_pane(pane, "player", state.get("word"), url)
