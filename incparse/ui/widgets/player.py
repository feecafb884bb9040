"""Show the player on a page.

Stepping happens in the browser. The server runs again only when the player sends a request: for a
whole forest, to save a figure, or to look inside the network.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from incparse.figures.player import player_css, player_javascript
from incparse.figures.script import Detail, Json, forest_json, script_of
from incparse.figures.views import view_of
from incparse.measures.trail import Match, Trail, trail_of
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
    from incparse.models.constraints import Constraint
    from incparse.search.timeline import Timeline


class Pane(NamedTuple):
    """One pane of the player: a sentence, and the settings with which it is read."""

    sentence: Sentence
    model: str
    beam: int
    follow: Tree | None = None
    detail: Detail = Detail()
    match: Match = Match.READING  # which trees count as the followed one
    constraint: Constraint | None = None

    @property
    def thresholds(self) -> Thresholds:
        return load_parser(self.model).calibration.breakdown

    @property
    def has_node_states(self) -> bool:
        return load_parser(self.model).can(Ability.NODE_STATES)

    @property
    def timeline(self) -> Timeline:
        return read(self.sentence, self.model, self.beam, self.constraint)

    @property
    def trail(self) -> Trail | None:
        return _trail(self, repr(self)) if self.follow else None

    @property
    def script(self) -> str:
        """All that the browser needs to draw this pane, as JSON text."""
        return _script(self, repr(self))


@cached_result(24, "Following the reading…")
def _trail(_pane: Pane, key: str) -> Trail:
    assert _pane.follow
    timeline, scorer = _pane.timeline, load_parser(_pane.model).scorer
    with turn():
        return trail_of(_pane.follow, timeline, scorer, _pane.constraint, _pane.match)


# Streamlit shows only the outermost spinner of nested caches.
@cached_result(48, "Reading…")
def _script(_pane: Pane, key: str) -> str:
    timeline, thresholds, trail = _pane.timeline, _pane.thresholds, _pane.trail
    with turn():
        script = script_of(timeline, thresholds, trail, _pane.detail)
        return json.dumps(script, separators=(",", ":"))


def show_pane(
    pane: Pane, key: str, word: int | None, url_parameters: Mapping[str, object] | None = None
) -> None:
    """Open the player at token `word` (from 1), or at the full parse. Raises InputError.

    The player writes `url_parameters` and the current word to the page's URL.
    """
    requests = {"network": "Inside the network"} if pane.has_node_states else {}
    options = {"start": word, "address": url_parameters, "requests": requests | {"save": "Save…"}}
    _player_fragment(pane, key, _player_json([pane], options))
    if (width := pane.timeline.width) < pane.beam:
        st.caption(f"The sentence is long, so it was read with a beam of {width}.")


def show_pair(panes: Sequence[Pane], options: Json) -> None:
    mount("pair", {"json": _player_json(panes, options)})


def _player_json(panes: Sequence[Pane], options: Json) -> str:
    """The scripts are large and already encoded, so they are joined as text."""
    scripts = ",".join(pane.script for pane in panes)
    return f'{{"scripts":[{scripts}],{json.dumps(options)[1:]}'


@st.fragment
@shown_errors()
def _player_fragment(pane: Pane, key: str, text: str) -> None:
    """Draw the player and answer its latest request, without running the rest of the page."""
    data, request = {"json": text}, st.session_state.pop(f"{key} request", {})
    if request:
        pace_runs()
    view = view_of(request, pane.timeline, pane.trail) if request else None
    if view and request.get("kind") == "forest":
        with turn():
            forest = forest_json(
                view.forest,
                view.steps[-1],
                pane.detail,
                whole=True,
                before=view.before,
                word=view.word,
            )
        answer = {"position": view.position, "place": view.place, "forest": forest}
        data["forest"] = json.dumps(answer | {"asked": request.get("time")})
    mount(key, data, lambda request: st.session_state.update({f"{key} request": request}))
    if view and request.get("kind") == "save":
        save_dialog(view, pane.timeline, pane.thresholds, pane.trail)
    elif view and request.get("kind") == "network" and pane.has_node_states:
        network_dialog(view, load_parser(pane.model))


def mount(
    key: str, data: Json, handle_request: Callable[[dict[str, Any]], object] | None = None
) -> None:
    """Draw the component. Each request from it goes to `handle_request` before the next run."""

    def relay() -> None:
        request = st.session_state[key].get("request")
        if handle_request and isinstance(request, dict):
            handle_request(request)

    script = player_javascript("game", "mount")
    component = st.components.v2.component("player", js=script, css=player_css())
    component(key=key, data=data, on_request_change=relay)
