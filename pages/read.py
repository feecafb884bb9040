"""Read: one sentence, word by word."""

import streamlit as st

from incparse.text.tokenized import sentence_from_text
from incparse.ui.figures import show_tree
from incparse.ui.models import choose_beam, choose_model, read
from incparse.ui.page import open_page, shown_errors

open_page("Read")
text = st.text_input("Sentence", "Jane saw the man with the binoculars.")
model, beam = choose_model(), choose_beam()
with shown_errors():
    show_tree(read(sentence_from_text(text), model, beam).best.root)
