"""The player on a page. Stepping happens in the browser; only a request reruns anything."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from incparse.figures.player import player_css, player_javascript
from incparse.figures.script import Detail, Json, forest_json, script_of
from incparse.figures.views import view_of
from incparse.models.calibration import Thresholds
from incparse.models.kind import Ability
from incparse.text.tokenized import Sentence
from incparse.trees.tree import Tree
from incparse.ui.page import pace_runs, shown_errors
from incparse.ui.serving.memory import cached_result
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.dialogs import network_dialog, save_dialog
from incparse.ui.widgets.models import load_parser, read

if TYPE_CHECKING:
    from incparse.measures.trail import Trail
    from incparse.search.timeline import Timeline


class Subject(NamedTuple):
    """Everything that decides what one pane shows."""

    sentence: Sentence
    model: str
    beam: int
    follow: Tree | None = None
    detail: Detail = Detail()

    @property
    def thresholds(self) -> Thresholds:
        return load_parser(self.model).calibration.breakdown

    @property
    def has_node_states(self) -> bool:
        return load_parser(self.model).can(Ability.NODE_STATES)

    @property
    def timeline(self) -> Timeline:
        return read(self.sentence, self.model, self.beam)

    @property
    def trail(self) -> Trail | None:
        return _trail(self, repr(self)) if self.follow else None

    @property
    def script(self) -> str:
        """As JSON text."""
        return _script(self, repr(self))


@cached_result(24, "Following the reading…")
def _trail(_subject: Subject, key: str) -> Trail:
    from incparse.measures.trail import trail_of

    assert _subject.follow
    timeline, scorer = _subject.timeline, load_parser(_subject.model).scorer
    with turn():
        return trail_of(_subject.follow, timeline, scorer)


# Streamlit shows only the outermost spinner of nested caches.
@cached_result(48, "Reading…")
def _script(_subject: Subject, key: str) -> str:
    timeline, thresholds, trail = _subject.timeline, _subject.thresholds, _subject.trail
    with turn():
        script = script_of(timeline, thresholds, trail, _subject.detail)
        return json.dumps(script, separators=(",", ":"))


def show_player(
    sentence: Sentence,
    model: str,
    beam: int,
    *,
    key: str = "player",
    word: int | None = None,
    follow: Tree | None = None,
) -> None:
    """Opens at token `word`, from 1, or else at the full parse. Raises InputError."""
    show_subject(Subject(sentence, model, beam, follow), key, word)


def show_subject(
    subject: Subject, key: str, word: int | None, address: Mapping[str, object] | None = None
) -> None:
    """The player keeps the page's address up to date with `address` and the word on view."""
    requests = {"network": "Inside the network"} if subject.has_node_states else {}
    options = {"start": word, "address": address, "requests": requests | {"save": "Save…"}}
    _answering(subject, key, _data([subject], options))
    if (width := subject.timeline.width) < subject.beam:
        st.caption(f"The sentence is long, so it was read with a beam of {width}.")


def show_pair(subjects: Sequence[Subject], options: Json) -> None:
    mount("pair", {"json": _data(subjects, options)})


def _data(subjects: Sequence[Subject], options: Json) -> str:
    scripts = ",".join(subject.script for subject in subjects)
    return f'{{"scripts":[{scripts}],{json.dumps(options)[1:]}'


@st.fragment
@shown_errors()
def _answering(subject: Subject, key: str, text: str) -> None:
    data, request = {"json": text}, st.session_state.pop(f"{key} request", {})
    if request:
        pace_runs()
    view = view_of(request, subject.timeline, subject.trail) if request else None
    if view and request.get("kind") == "forest":
        with turn():
            forest = forest_json(view.forest, view.steps[-1], subject.detail, whole=True)
        answer = {"position": view.position, "place": view.place, "forest": forest}
        data["forest"] = json.dumps(answer | {"asked": request.get("time")})
    mount(key, data, lambda request: st.session_state.update({f"{key} request": request}))
    if view and request.get("kind") == "save":
        save_dialog(view, subject.timeline, subject.thresholds, subject.trail)
    elif view and request.get("kind") == "network" and subject.has_node_states:
        network_dialog(view, load_parser(subject.model))


def mount(
    key: str, data: Json, on_request: Callable[[dict[str, Any]], object] | None = None
) -> None:
    """`on_request` is called before the next run, with what the script in the browser sent."""

    def relay() -> None:
        request = st.session_state[key].get("request")
        if on_request and isinstance(request, dict):
            on_request(request)

    script = player_javascript("game", "mount")
    component = st.components.v2.component("player", js=script, css=player_css())
    component(key=key, data=data, on_request_change=relay)
