"""Parts of a page that are covered while the player hides the words that have not been read."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

# The player sets `data-unread` on the page. A control is uncovered while it is being used. A list
# of radio buttons is not covered, but shows only the bold part of each label.
_STYLE = """<style>
html:is(%s) [class*="st-key-unread-"] {
  & [role="radiogroup"] p { visibility: hidden; }
  & [role="radiogroup"] strong { visibility: visible; }
  &:not(:focus-within, :has([role="radiogroup"])) {
    position: relative;
    & > * { opacity: 0; }
    &::after {
      content: "Hidden until the full parse"; position: absolute; inset: 0; border-radius: 8px;
      align-content: center; text-align: center; background: #8882; pointer-events: none;
    }
    &:has(input)::after { content: "Hidden. Click to show."; top: calc(100%% - 2.5rem); }
  }
}
</style>"""


def unread(name: str, width: int | None = None) -> DeltaGenerator:
    """A container for anything that shows later words. `name` must be unique on the page."""
    covering = ['[data-unread="hidden"]']
    if st.query_params.get("hide") == "1":
        covering.append(":not([data-unread])")  # the player has not loaded yet
    st.html(_STYLE % ", ".join(covering))
    return st.container(key=f"unread-{name}", width=width or "stretch")
