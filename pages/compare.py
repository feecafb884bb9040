"""Compare: two sentences or two models stepping together, or a parse beside one with hindsight."""

import streamlit as st

from incparse.classroom.choosing import shared_ending
from incparse.text.tokenized import sentence_from_text
from incparse.ui.page import ensure_choice, forget, open_page, plain, shown_errors
from incparse.ui.widgets.links import read_link, settings_from_url
from incparse.ui.widgets.models import choose_beam, choose_model
from incparse.ui.widgets.player import Pane, show_pair
from incparse.ui.widgets.sentences import choose_word
from incparse.ui.widgets.unread import unread

FIELDS = {"compare": str, "first": str, "second": str, "model": str, "rival": str, "beam": int}
LINKED = {"word": int, "first_at": int, "second_at": int}  # forgotten when a sentence is changed
VIEWS = {"sentences": "Two sentences", "models": "Two models", "hindsight": "With hindsight"}
ALIGN = ["Align its word", "with its word"]

state = st.session_state
if open_page("Compare"):
    state.setdefault("first", "While the man hunted the deer ran into the woods.")
    state.setdefault("second", "While the man hunted, the deer ran into the woods.")
    settings_from_url(FIELDS | LINKED, {name: f"compare {name}" for name in LINKED})
ensure_choice("compare", list(VIEWS))


def forget_link() -> None:
    forget(*(f"compare {name}" for name in LINKED))


with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    what = st.segmented_control(
        "Compare",
        list(VIEWS),
        format_func=VIEWS.__getitem__,
        key="compare",
        required=True,
        persist_state="session",
    )
    with st.container(width=130):
        model = rival = choose_model()
    if what == "models":
        with st.container(width=130):
            rival = choose_model("rival", "Against", default=-1)
    with st.container(width=220):
        beam = choose_beam()

with shown_errors():
    keys = ["first", "second"] if what == "sentences" else ["first"]
    sentences, aligned = [], [0, 0]
    rows = [each.container(horizontal=True, wrap=False) for each in st.columns(len(keys))]
    for row, key in zip(rows, keys, strict=True):
        label = f"{key.capitalize()} sentence" if what == "sentences" else "Sentence"
        with row, unread(key):
            text = st.text_input(label, key=key, on_change=forget_link, persist_state="session")
        sentences.append(text or "")
    first, second = sentence_from_text(sentences[0]), sentence_from_text(sentences[-1])
    url = {key: state[key] for key in FIELDS if key in state}
    if what == "hindsight":
        from incparse.ui.compare.reranking import show_hindsight  # it imports pandas

        st.query_params.from_dict(url)  # in the other views, the player writes the URL
        show_hindsight(first, model, beam)
        st.stop()
    if what == "sentences":
        for side, suggested in enumerate(shared_ending(first.words, second.words)):
            words = (first, second)[side].words
            linked = state.get(f"compare {keys[side]}_at", 0) - 1
            with rows[side], unread(f"alignment-{side}", width=160):
                default = linked if 0 <= linked < len(words) else suggested
                aligned[side] = choose_word(ALIGN[side], words, default, f"{side} {sentences}")
            if aligned[side] != default:
                forget("compare word")

    titles = [model, rival] if what == "models" else ["First sentence", "Second sentence"]
    options = {
        "panes": [
            {"title": title, "offset": max(aligned) - position}
            for title, position in zip(titles, aligned, strict=True)
        ],
        "start": state.get("compare word", max(aligned) + 1),
        "address": url | {"first_at": aligned[0] + 1, "second_at": aligned[1] + 1},
    }
    show_pair([Pane(first, model, beam), Pane(second, rival, beam)], options)
    links = [
        f"[{plain(title)}]({read_link(text, model=name, beam=beam)})"
        for title, text, name in zip(
            titles, [sentences[0], sentences[-1]], [model, rival], strict=True
        )
    ]
    st.caption(f"To save a figure, open one on the Read page: {' · '.join(links)}")
