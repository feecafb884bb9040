"""Choose a model and a beam, and read a sentence with them, within the server's limits."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import streamlit as st

from incparse.errors import InputError
from incparse.figures.glossary import explanation
from incparse.jobs.workers import limit_threads
from incparse.locations import shipped_folders, shipped_models, shipped_parsers
from incparse.models.folder import shipped_kinds
from incparse.search.widths import WIDE
from incparse.ui.page import is_local
from incparse.ui.serving.memory import cached_result
from incparse.ui.serving.turns import check_served, turn

if TYPE_CHECKING:
    from incparse.models.constraints import Constraint
    from incparse.parser import Parser
    from incparse.search.timeline import Timeline
    from incparse.text.tokenized import Sentence

BEAMS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500)
SERVED_TOKENS = 500  # the longest sentence that a visitor may send
SERVED_TREES, LOCAL_TREES = 8_000, 50_000  # tokens times the beam

_LONG = 60  # tokens; fewer sentences of this length are cached


def choose_model(
    key: str = "model", label: str = "Model", default: int = 0, steps: bool = True
) -> str:
    """A shipped model's name. The choice is kept from page to page.

    A view that needs `steps` also lists the models without them, and explains if one is chosen.
    """
    usable = list(shipped_models() if steps else shipped_parsers())
    chosen = st.session_state.get(key)
    if chosen not in usable:
        st.session_state[key] = usable[default]
        if chosen in shipped_parsers():
            _explain_no_steps(chosen, usable[default])
    names = list(shipped_folders() if steps else shipped_parsers())
    summaries = " ".join(f"**{name}** {kind.summary}." for name, kind in shipped_kinds().items())
    return str(st.selectbox(label, names, key=key, help=summaries, persist_state="session"))


@st.dialog("This view needs an incremental parser")
def _explain_no_steps(model: str, instead: str) -> None:
    typed = st.session_state.get("sentence")
    link = urlencode({"compare": "hindsight"} | ({"first": typed} if typed else {}))
    st.markdown(
        f"**{model}** sees the whole sentence before it chooses a tree. It holds no tree after "
        "each word, so it has no steps, connection paths or surprisal to show. This view uses "
        f"**{instead}** instead. You can [compare a parse with hindsight with an incremental one]"
        f"(./compare?{link}), or choose {model} under [Errors](./errors)."
    )


def choose_beam(key: str = "beam") -> int:
    """A slider of the usual widths. A width that a link asks for is added to them."""
    width = min(max(st.session_state.get(key, WIDE), BEAMS[0]), BEAMS[-1])
    st.session_state[key] = width
    offered = st.session_state.setdefault(f"{key} widths", set(BEAMS))
    offered.add(width)
    chosen: int = st.select_slider(
        "Beam", sorted(offered), key=key, help=explanation("beam"), persist_state="session"
    )
    return chosen


@st.cache_resource(max_entries=7, show_spinner="Loading the model…")
def load_parser(model: str) -> Parser:
    """All visitors share each parser. Only the machine's owner may load a folder or download."""
    if not is_local() and model not in shipped_parsers():
        raise InputError(f"This server has the models {', '.join(shipped_parsers())}.")
    limit_threads()
    from incparse.parser import load

    try:
        return load(model)
    except InputError as error:
        if is_local():
            raise
        raise InputError(
            f"The model {model} is not set up on this server; choose another. Its owner can set "
            f"it up by running this once: echo Hello | incparse parse --model {model}"
        ) from error


def affordable_beam(sentence: Sentence, beam: int) -> int:
    """The beam, narrowed for a long sentence. Raises InputError if it is too long to serve."""
    tokens = len(sentence.tokens)
    check_served(tokens, SERVED_TOKENS, "words and punctuation marks in a sentence")
    return min(beam, BEAMS[-1], (LOCAL_TREES if is_local() else SERVED_TREES) // tokens)


def search(
    sentence: Sentence, model: str, beam: int, constraint: Constraint | None = None
) -> Timeline:
    """Read a sentence with no cache. `Timeline.width` gives the beam that was really used."""
    width, parser = affordable_beam(sentence, beam), load_parser(model)
    with turn():
        return parser.timelines([sentence], width, {0: constraint} if constraint else {})[0]


@cached_result(12 if is_local() else 48, "Reading…")
def _timeline(_search: Callable[[], Timeline], key: tuple[object, ...]) -> Timeline:
    return _search()


@cached_result(4, "Reading…")
def _long_timeline(_search: Callable[[], Timeline], key: tuple[object, ...]) -> Timeline:
    """Forests grow with the depth of the tree, so one of these can take hundreds of megabytes."""
    return _search()


def read(
    sentence: Sentence, model: str, beam: int, constraint: Constraint | None = None
) -> Timeline:
    """Like `search`, but recent sentences are cached."""
    cached = _long_timeline if len(sentence.tokens) > _LONG else _timeline
    key = sentence.text, sentence.typed, model, beam, repr(constraint)
    return cached(lambda: search(sentence, model, beam, constraint), key)
