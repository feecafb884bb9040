"""Grammar: the universe of connection paths, and how much of new text it covers."""

import streamlit as st

from incparse.ui.page import open_page
from incparse.ui.widgets import choices
from incparse.ui.widgets.links import settings_from_url
from incparse.ui.widgets.models import choose_model

if open_page("Grammar"):
    choices.read_url()
    settings_from_url({"model": str})
st.title("Grammar")
st.caption(
    "The parser has no rules. Its grammar is the universe: every connection path by which a word "
    "of the training trees joined the tree before it."
)

# This imports pandas and Altair, so the title is painted first.
from incparse.ui.grammar import views  # noqa: E402

model_column, anchor_column, foot_column = st.columns(3)
with model_column:
    model = choose_model()
    choices.keep("model", model, "default")
grammar, paths = views.paths_of(model)
with anchor_column:
    at_anchor = views.choose_label(paths, "anchor")
with foot_column:
    with_foot = views.choose_label(paths, "foot")
st.caption(f"This model's grammar is **{grammar}**: {views.GRAMMARS[grammar]}.")
views.show_paths(model, paths[at_anchor & with_foot], paths)

st.header("Coverage")
views.show_coverage(model, grammar, paths)
