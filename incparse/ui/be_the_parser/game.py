"""The parts of the page "Be the parser". The session keeps the moves of every sentence played."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from incparse.classroom.lessons import read_lessons
from incparse.errors import InputError
from incparse.figures.captions import percentage, quoted
from incparse.figures.figure import LONGEST_STRIP
from incparse.search.widths import WIDE
from incparse.text.tokenized import sentence_from_text
from incparse.trees.tree import Tree
from incparse.ui.page import forget, plain, remembered, shown_errors
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.figures import show_tree_pair
from incparse.ui.widgets.links import settings_from_url
from incparse.ui.widgets.models import load_parser, read
from incparse.ui.widgets.player import mount

if TYPE_CHECKING:
    from incparse.classroom.game import Game

_CHOICE = "game sentence"


class Puzzle(NamedTuple):
    """A sentence to play."""

    text: str
    intended: Tree | None
    address: dict[str, str]  # how the URL names it


def open_link() -> None:
    """Take the sentence, the model and the moves from the URL."""
    settings_from_url({"model": str})
    url = st.query_params
    if "sentence" in url:
        _add_typed(url["sentence"])
    elif url.get("example") in _puzzles():
        st.session_state[_CHOICE] = url["example"]
    else:
        return
    if "moves" in url:
        _records()[st.session_state[_CHOICE]] = url["moves"]
        forget("game")


def choose_puzzle() -> Puzzle:
    """The list gives only a sentence's first words, so that a garden path is still a surprise."""
    puzzles = _puzzles()
    names = {
        key: f"{number}. {' '.join(puzzle.text.split()[:3])[:40]} …"
        for number, (key, puzzle) in enumerate(puzzles.items(), 1)
    }
    if st.session_state.get(_CHOICE) not in puzzles:
        st.session_state[_CHOICE] = next(iter(puzzles))
    st.selectbox(
        "Choose a sentence, or type your own",
        list(puzzles),
        format_func=lambda key: names.get(key, key),
        accept_new_options=True,
        key=_CHOICE,
        on_change=lambda: _add_typed(st.session_state[_CHOICE] or ""),
        persist_state="session",
    )
    return puzzles[st.session_state[_CHOICE]]


def _puzzles() -> dict[str, Puzzle]:
    """The lessons' sentences by their names, and then the typed ones by their text."""
    puzzles = {}
    for lesson_name, lesson in read_lessons()[0].items():
        for example in lesson.examples.values():
            key = f"{lesson_name}/{example.name}"
            puzzles[key] = Puzzle(example.sentence.text, example.intended, {"example": key})
    for text in st.session_state.get("typed for the game", ()):
        known = (puzzle.intended for puzzle in puzzles.values() if puzzle.text == text)
        puzzles[text] = Puzzle(text, next(known, None), {"sentence": text})
    return puzzles


def _add_typed(choice: str) -> None:
    if choice not in _puzzles():
        st.session_state.setdefault("typed for the game", []).append(choice)
    st.session_state[_CHOICE] = choice


def _records() -> dict[str, str]:
    records: dict[str, str] = st.session_state.setdefault("game records", {})
    return records


def current_game(puzzle: Puzzle, model: str) -> Game:
    """This tab's game. If there is no intended tree, the parser's best tree is used."""
    sentence = sentence_from_text(puzzle.text)
    if len(sentence.tokens) > LONGEST_STRIP:
        raise InputError(f"The game takes sentences of up to {LONGEST_STRIP} words.")
    choice, scorer = st.session_state[_CHOICE], load_parser(model).scorer
    record = _records().get(choice, "")

    def resume() -> Game:
        from incparse.classroom.game import Game

        game = Game(scorer, sentence, puzzle.intended or read(sentence, model, WIDE).best.root)
        with turn():
            game.replay(record)
        return game

    game = remembered("game", (choice, puzzle, model), resume)
    if game.record != record and not game.finished:
        word = quoted(sentence.words[len(game.moves)])
        st.warning(plain(f"The grammar of {model} lacks your step for {word}. Go on from there."))
    return game


def show_game(game: Game, address: dict[str, str]) -> None:
    choice = st.session_state[_CHOICE]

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
        _records()[choice] = game.record

    with turn():
        moves = {"moves": record} if (record := _records().get(choice)) else {}
        board = json.dumps(game.as_json() | {"address": address | moves})
    mount("board", {"game": True, "json": board}, act)


@turn()
def show_result(game: Game, rival: str) -> None:
    """`rival` names the other tree, as in "the intended tree"."""
    right, text = game.result(rival)
    if right:
        st.success(plain(text), icon=":material/check:")
    else:
        st.info(plain(text))
    show_tree_pair(["### Your tree", f"### {rival.capitalize()}"], game.tree(), game.intended)
    st.subheader("How the network ranked your steps", anchor=False)
    st.caption(
        "A step is ranked among the ways to add the word, with your tag, to your tree so far. "
        "So a step can come first in a tree that has already gone wrong."
    )
    rows = [
        {
            "Word": word,
            "Your tag": f"{move.step.path.foot} ({percentage(move.tag_probability)})",
            "Rank": f"{move.rank:,} of {move.candidates:,}" if move.rank else "not in the grammar",
            "Probability": percentage(move.probability),
            "The network's choice": "the same" if move.rank == 1 else move.favourite,
        }
        for word, move in zip(game.sentence.words, game.moves, strict=True)
    ]
    st.dataframe(rows, hide_index=True, height="content")
