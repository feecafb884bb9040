"""Applications: the parser as a language model behind a noisy channel, and uses of its trees."""

import streamlit as st

from incparse.applications.registry import TASKS
from incparse.ui.applications.inputs import text_box
from incparse.ui.applications.results import show_scores
from incparse.ui.applications.views import show_choice, show_tuples
from incparse.ui.page import open_page, shown_errors
from incparse.ui.widgets import choices
from incparse.ui.widgets.links import settings_from_url
from incparse.ui.widgets.models import choose_model

if open_page("Applications"):
    choices.read_url()
    settings_from_url({"model": str})

with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="medium"):
    st.markdown(
        "Something was meant, and a *channel* changed it. The best guess at the source is one that "
        "the channel could easily have turned into what we see, and that a *language model* finds "
        "probable. The parser is one such model. A *trigram*, which sees only the last two "
        "words, is another.",
        width="stretch",
    )
    with st.container(width=130):
        model = choose_model()
        choices.keep("model", model, "default")

titles = [name.capitalize() for name in TASKS]
if "task" not in st.session_state and choices.recall("task") in titles:
    st.session_state["task"] = choices.recall("task")
tabs = st.tabs(titles, key="task", on_change="rerun")
for tab, title, task in zip(tabs, titles, TASKS.values(), strict=True):
    if tab.open:
        choices.keep("task", title, titles[0])
        with tab:
            with shown_errors(stop=False):
                text = text_box(task)
                if task.lists_rows:
                    show_tuples(text, model)
                else:
                    show_choice(task, text, model)
            show_scores(task.name, model)
