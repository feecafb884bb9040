"""The parts of the page "Be the parser". The game in progress is kept in the session."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import streamlit as st

from incparse.errors import InputError
from incparse.figures.captions import contrast_of_trees, percentage
from incparse.figures.figure import LONGEST_STRIP
from incparse.search.widths import WIDE
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Tree
from incparse.ui.page import plain, shown_errors
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.figures import show_tree_pair
from incparse.ui.widgets.models import load_parser, read
from incparse.ui.widgets.player import mount

if TYPE_CHECKING:
    from incparse.classroom.game import Game


def current_game(sentence: Sentence, intended: Tree | None, model: str) -> Game:
    """This tab's game. If there is no intended tree, the parser's best tree is used."""
    if len(sentence.tokens) > LONGEST_STRIP:
        raise InputError(f"The game takes sentences of up to {LONGEST_STRIP} words.")
    scorer = load_parser(model).scorer
    from incparse.classroom.game import Game

    game: Game | None = st.session_state.get("game")
    if game is None or game.sentence != sentence or game.scorer is not scorer:
        game = Game(scorer, sentence, intended or read(sentence, model, WIDE).best.root)
        st.session_state["game"] = game
    return game


def show_game(game: Game) -> None:
    @shown_errors(stop=False)
    @turn()
    def act(request: dict[str, Any]) -> None:
        if request.get("position") != len(game.moves):
            return  # a second click, sent before the first was answered
        if request.get("kind") == "undo":
            game.undo()
        elif request.get("kind") == "restart":
            game.moves.clear()
        else:
            game.play(request.get("depth"), request.get("code"))

    with turn():
        board = json.dumps(game.as_json())
    mount("board", {"game": True, "json": board}, act)


@turn()
def show_result(game: Game, rival: str) -> None:
    """`rival` names the other tree, as in "the intended tree"."""
    ours, theirs = game.tree(), game.intended
    if contrast := contrast_of_trees(ours, theirs):
        st.info(plain(f"In your tree, {contrast.first}. In {rival}, {contrast.second}."))
    elif str(ours) == str(theirs):
        st.success(f"You built {rival}.", icon=":material/check:")
    else:
        st.success(f"Your tree means the same as {rival}. Only the boxed details differ.")
    show_tree_pair(["### Your tree", f"### {rival.capitalize()}"], ours, theirs)
    st.subheader("How the network ranked your steps", anchor=False)
    rows = [
        {
            "Word": word,
            "Rank": f"{move.rank:,} of {move.candidates:,}" if move.rank else "not in the grammar",
            "Probability": percentage(move.probability),
            "The network's choice": "the same" if move.rank == 1 else move.favourite,
        }
        for word, move in zip(game.sentence.words, game.moves, strict=True)
    ]
    st.dataframe(rows, hide_index=True, height="content")
