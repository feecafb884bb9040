"""File uploaders that apply a served app's limits."""

import math
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.inputs.archives import unpacked_size
from incparse.tables.table import listed
from incparse.ui.page import forget, plain
from incparse.ui.serving.memory import REFUSED_UPLOAD, ServerFullError
from incparse.ui.serving.turns import check_served, turn

SERVED_MB = 10


def uploaded_files(
    label: str, served_mb: int = SERVED_MB, several: bool = True, **options: Any
) -> list[UploadedFile]:
    """The files are kept while other pages are open.

    Raises InputError if they unpack to over `served_mb` on a served app.
    """
    widget, store = f"uploader {label}", f"uploads {label}"

    def keep() -> None:
        chosen = st.session_state[widget] or []
        st.session_state[store] = chosen if isinstance(chosen, list) else [chosen]

    is_listed = st.file_uploader(
        label, accept_multiple_files=several, key=widget, on_change=keep, **options
    )
    files: list[UploadedFile] = st.session_state.get(store, [])
    if files and not is_listed:  # Streamlit empties an uploader when its page is left
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Using {plain(listed([file.name for file in files]))}.", width="content")
            st.button("Remove", key=f"remove {label}", on_click=forget, args=[store])
    for file in files:
        if file.type == REFUSED_UPLOAD:
            raise ServerFullError(f"take {file.name}", "Remove the file from the list above.")
    if files:
        with turn():
            size = sum(unpacked_size(file.name, file.getvalue()) for file in files)
        check_served(math.ceil(size / 1_000_000), served_mb, "MB here, once unpacked")
    return files


def uploaded_file(label: str, served_mb: int = SERVED_MB, **options: Any) -> UploadedFile | None:
    return next(iter(uploaded_files(label, served_mb, several=False, **options)), None)
