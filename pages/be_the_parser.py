"""Be the parser: the student attaches each word."""

import streamlit as st

from incparse.classroom.lessons import read_lessons
from incparse.text.tokenized import sentence_from_text
from incparse.ui.be_the_parser.game import current_game, show_game, show_result
from incparse.ui.page import open_page, shown_errors
from incparse.ui.widgets.models import choose_model

open_page("Be the parser")
lessons, _ = read_lessons()
examples = {
    example.sentence.text: example
    for lesson in lessons.values()
    for example in lesson.examples.values()
}
# The list names sentences by their first words, so that a garden path still comes as a surprise.
names = {
    f"{number}. {' '.join(example.sentence.words[:3])} …": text
    for number, (text, example) in enumerate(examples.items(), 1)
}

left, right = st.columns([5, 1])
chosen = left.selectbox(
    "Choose a sentence, or type your own and press Enter", list(names), accept_new_options=True
)
with right:
    model = choose_model()

with shown_errors():
    text = names.get(chosen or "", chosen or "")
    intended = examples[text].intended if text in examples else None
    game = current_game(sentence_from_text(text), intended, model)
    show_game(game)
    if game.finished:
        show_result(game, "the intended tree" if intended else "the parser's tree")
