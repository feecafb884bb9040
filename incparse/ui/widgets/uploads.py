"""File uploaders that apply a served app's limits."""

import math
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.inputs.archives import unpacked_size
from incparse.ui.serving.memory import REFUSED_UPLOAD, ServerFullError
from incparse.ui.serving.turns import check_served, turn

SERVED_MB = 10


def uploaded_files(
    label: str, served_mb: int = SERVED_MB, several: bool = True, **options: Any
) -> list[UploadedFile]:
    """Raises InputError if the files unpack to over `served_mb` on a served app."""
    chosen = st.file_uploader(label, accept_multiple_files=several, **options)
    files: list[UploadedFile] = chosen if isinstance(chosen, list) else [chosen] if chosen else []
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
