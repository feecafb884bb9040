"""The Errors page's gold trees: the sample, a user's files, an open treebank or a saved run."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from incparse.errors import InputError
from incparse.evaluation.cases import Run, sample_run, unparsed_run
from incparse.evaluation.saving import run_from_json
from incparse.inputs.archives import MAX_UNPACKED_MB, files_in_zip
from incparse.trees.download import data_folder, download, listings, split_statuses
from incparse.trees.manifest import CORPORA
from incparse.trees.treebank import SUFFIXES, treebank_files, treebank_from_contents
from incparse.ui.page import is_local, plain
from incparse.ui.serving.turns import progress, turn
from incparse.ui.widgets import choices
from incparse.ui.widgets.uploads import uploaded_file, uploaded_files

SAMPLE, OWN, OPEN, SAVED = "Sample sentences", "Your treebank", "Open treebanks", "A saved run"
_TOO_MUCH = f"This page reads {MAX_UNPACKED_MB} MB of trees; use incparse evaluate."


class Source(NamedTuple):
    key: tuple[object, ...]  # changes whenever the trees do
    read: Callable[[], Run]


def choose_kind_of_source() -> str:
    kinds = [SAMPLE, OWN, *([OPEN] if is_local() else []), SAVED]
    return choices.select("trees", "Gold trees", kinds)


def choose_source(kind: str) -> Source | None:
    if kind == SAMPLE:
        st.caption(
            "These 100 sentences were written for this page, to be like real text. Their trees are "
            "model-labelled, so some may be disputed. No parser here was trained on them."
        )
        return Source((SAMPLE,), sample_run)
    if kind == OPEN:
        return _choose_open_treebank()
    return _choose_saved_run() if kind == SAVED else _choose_files()


def _choose_saved_run() -> Source | None:
    run = uploaded_file("A run saved here, or by `incparse evaluate --save`")
    named = choose_path("run", "Or its path on this machine")
    if run:
        return Source((run.file_id,), lambda: read_run(run.name, run.getvalue()))
    if named is None:
        return None
    return _source([named], lambda: read_run(str(named), named.read_bytes()))


def read_run(file: str, content: bytes) -> Run:
    with st.spinner("Opening the run…"), turn():
        return run_from_json(file, content)


def _choose_files() -> Source | None:
    uploads = uploaded_files("Bracketed trees: .mrg files, or a zip")
    named = choose_path("path", "Or a file, folder or zip on this machine")
    if uploads:
        uploads = sorted(uploads, key=lambda each: (each.name, each.getvalue()))  # as in a folder
        return Source(tuple(each.file_id for each in uploads), partial(_read, uploads))
    return _files_at(named) if named else None


def choose_path(name: str, label: str) -> Path | None:
    """A path on the user's machine. Anyone can write a link, so its path is opened on a click."""
    if not is_local():
        return None

    def approve() -> None:
        st.session_state[f"approved {name}"] = True

    typed = choices.text(name, label, on_change=approve).strip().strip("\"'")
    if typed and f"approved {name}" not in st.session_state:
        st.button("Open this path", key=f"open {name}", type="primary", on_click=approve)
        return None
    return Path(os.path.expanduser(typed)) if typed else None  # noqa: PTH111 (never raises)


def _source(files: list[Path], read: Callable[[], Run]) -> Source:
    return Source(tuple((file, file.stat().st_mtime_ns) for file in files), read)


def _files_at(path: Path) -> Source:
    files = treebank_files([path])
    return _source(files, partial(_read, files))


def _choose_open_treebank() -> Source | None:
    folder = data_folder()
    statuses = {f"{each.corpus}/{each.split}": each for each in split_statuses(folder)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = choices.select("treebank", "Treebank", list(statuses), "gum/dev", width=220)
        status, corpus = statuses[name], CORPORA[statuses[name].corpus]
        complete = status.present == status.files
        asked = not complete and st.button(f"Download {status.files - status.present} files")
    st.caption(plain(f"{corpus.title}, by {corpus.credit}; {corpus.licence}. Kept in {folder}."))
    if asked:
        with progress("Downloading", status.files) as show:
            failures = download(listings([name]), folder, show=show)
        if failures:
            raise InputError(f"{len(failures)} files could not be downloaded. {failures[0]}.")
        st.rerun()
    return _files_at(folder / name) if complete else None


def _read(files: Sequence[Path | UploadedFile]) -> Run:
    def contents(show: Callable[[int], object]) -> Iterator[tuple[str, bytes]]:
        room = MAX_UNPACKED_MB * 1_000_000
        for done, file in enumerate(files):
            show(done)
            name = str(file) if isinstance(file, Path) else file.name
            content = file.read_bytes() if isinstance(file, Path) else file.getvalue()
            zipped = name.lower().endswith(".zip")
            for member in files_in_zip(name, content, SUFFIXES) if zipped else [(name, content)]:
                room -= len(member[1])
                if room < 0:
                    raise InputError(_TOO_MUCH)
                yield member

    with progress("Reading files", len(files)) as show:
        return unparsed_run(treebank_from_contents(contents(show)))
