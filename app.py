"""The pages and their order. Run `incparse app`, or `streamlit run app.py`."""

import streamlit as st

from incparse.ui.page import navigate

navigate(
    [
        st.Page("pages/read.py", title="Read", default=True),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/be_the_parser.py", title="Be the parser"),
        st.Page("pages/lessons.py", title="Lessons"),
        st.Page("pages/measures.py", title="Measures"),
        st.Page("pages/ranks.py", title="Ranks"),
        st.Page("pages/grammar.py", title="Grammar"),
        st.Page("pages/errors.py", title="Errors"),
        st.Page("pages/applications.py", title="Applications"),
    ]
)
