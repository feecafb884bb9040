"""Lessons: short guided lessons on the live parser."""

from urllib.parse import urlencode

import streamlit as st

from incparse.figures.script import Detail
from incparse.ui.lessons.views import (
    choose_example,
    choose_lesson,
    show_choice,
    show_findings,
    show_grammars,
)
from incparse.ui.page import open_page, shown_errors
from incparse.ui.widgets.links import settings_from_url
from incparse.ui.widgets.models import choose_beam, choose_model
from incparse.ui.widgets.player import Pane, show_pane
from incparse.ui.widgets.unread import unread

if open_page("Lessons"):
    fields = {"lesson": str, "example": str, "model": str, "beam": int, "word": int}
    settings_from_url(fields, {"example": "example name", "word": "lesson word"})

left, middle, right = st.columns([4, 1.2, 2], vertical_alignment="bottom")
with left:
    name, lesson = choose_lesson()
with middle:
    model = choose_model()
with right:
    beam = choose_beam()

left, right = st.columns(2, gap="large")
with left, unread("introduction"):
    st.markdown(lesson.introduction)
with right:
    example = choose_example(lesson)

with shown_errors():
    detail = Detail(principles=True, followed_name="intended")
    pane = Pane(example.sentence, model, beam, example.intended, detail)
    url = {"lesson": name, "example": example.name, "model": model, "beam": beam}
    word = st.session_state.get("lesson word", (example.choice or 0) + 1)
    show_pane(pane, "lesson player", word, url)

with shown_errors(), unread("findings"):
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("What the parser does", anchor=False)
        show_findings(lesson, example, pane)
        if control := lesson.examples.get(example.control):
            pair = {"first": example.sentence.text, "second": control.sentence.text}
            if example.critical is not None and control.critical is not None:
                pair |= {
                    "first_at": f"{example.critical + 1}",
                    "second_at": f"{control.critical + 1}",
                }
            link = "compare?" + urlencode(pair | {"model": model, "beam": beam})
            st.link_button("Compare with the control", link)
    with right:
        if lesson.questions:
            st.subheader("Questions", anchor=False)
            st.markdown("\n".join(f"1. {question}" for question in lesson.questions))
    show_choice(example, pane)
    if example.intended and "grammars" in lesson.show:
        show_grammars(example.intended)

st.caption(
    "The statements about the parser are computed from the model and beam above. MA and LC mark "
    "the picks of Minimal Attachment and Late Closure, where a word has more than one "
    "grammatical attachment for its tag. The shipped intended trees are model-labelled."
)
