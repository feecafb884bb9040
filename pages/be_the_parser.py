"""Be the parser: the student attaches each word."""

import streamlit as st

from incparse.ui.be_the_parser.game import (
    choose_puzzle,
    current_game,
    open_link,
    show_game,
    show_result,
)
from incparse.ui.page import open_page, shown_errors
from incparse.ui.widgets.models import choose_model

if open_page("Be the parser"):
    open_link()

with st.container(horizontal=True, wrap=False):
    puzzle = choose_puzzle()
    with st.container(width=120):
        model = choose_model()

with shown_errors():
    game = current_game(puzzle, model)
    show_game(game, puzzle.address | {"model": model})
    if game.finished:
        show_result(game, "the intended tree" if puzzle.intended else "the parser's tree")
