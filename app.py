"""The pages and their order. Run `incparse app`, or `streamlit run app.py`."""

import streamlit as st

from incparse.ui.page import navigate

navigate(
    [
        st.Page("pages/read.py", title="Read", default=True),
    ]
)
