"""The parts of the Lessons page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import streamlit as st

from incparse.classroom.lessons import Example, Lesson, read_lessons
from incparse.figures.captions import describe_word
from incparse.figures.figure import derivation_figure
from incparse.grammar.steps import Grammar
from incparse.trees.tree import Tree
from incparse.ui.page import ensure_choice, forget, plain
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.figures import show_figure, show_tree
from incparse.ui.widgets.models import load_parser
from incparse.ui.widgets.player import Pane
from incparse.ui.widgets.unread import unread


def choose_lesson() -> tuple[str, Lesson]:
    """The chosen lesson and its file's name. Files are read at each run, so edits show at once."""
    lessons, faults = read_lessons()
    for fault in faults:
        st.warning(plain(f"Not every lesson could be read. {fault}"))
    names = list(lessons)
    ensure_choice("lesson", names)
    name = st.selectbox(
        "Lesson",
        names,
        format_func=lambda name: f"{names.index(name) + 1}. {lessons[name].title}",
        key="lesson",
        persist_state="session",
        on_change=forget,
        args=("lesson word",),
    )
    return name, lessons[name]


def choose_example(lesson: Lesson) -> Example:
    examples = lesson.examples
    ensure_choice("example name", list(examples))
    name = st.radio(
        "Sentence",
        list(examples),
        format_func=plain,
        horizontal=True,
        key="example name",
        label_visibility="collapsed",
        on_change=forget,
        args=("lesson word",),
    )
    with unread("sentences"):
        lines = (
            f"**{plain(each.name)}:** {plain(each.sentence.text)}" for each in examples.values()
        )
        st.markdown("  \n".join(lines))
    return examples[name]


def show_findings(lesson: Lesson, example: Example, pane: Pane) -> None:
    from incparse.classroom.findings import describe_outcome
    from incparse.measures.trail import JUDGING_WIDTH

    if trail := pane.trail:
        widest = trail if trail.won else pane._replace(beam=JUDGING_WIDTH).trail or trail
        text = plain(describe_outcome(pane.timeline, trail, widest))
        if trail.won:
            st.success(text, icon=":material/check:")
        else:
            st.warning(text, icon=":material/close:")
    _show_list(_findings(lesson, example, pane))


def show_choice(example: Example, pane: Pane) -> None:
    """The player may show another tree, so the one that these statements are about is drawn."""
    from incparse.classroom.findings import compare_principles

    if not example.choice or not (trail := pane.trail):
        return
    with turn():
        lines = list(compare_principles(load_parser(pane.model).scorer, example, trail))
    word = describe_word(example.sentence.words, example.choice)
    st.subheader(plain(f"The choice at {word}"), anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        _show_list(lines)
    with right:
        st.caption(plain(f"These choices all start from the intended tree (★) before {word}:"))
        show_tree(trail.standings[example.choice - 1].root)


def _show_list(lines: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {plain(line)}" for line in lines))


def _findings(lesson: Lesson, example: Example, pane: Pane) -> Iterator[str]:
    from incparse.classroom import findings

    timeline, control = pane.timeline, lesson.examples.get(example.control)
    if trail := pane.trail:
        yield from findings.describe_history(timeline, trail, pane.thresholds)
    if control and example.critical is not None and control.critical is not None:
        other = pane._replace(sentence=control.sentence).timeline
        yield findings.compare_surprisal(timeline, example.critical, other, control.critical)
    if example.intended and "paths" in lesson.show:
        for grammar in Grammar if "grammars" in lesson.show else [timeline.grammar]:
            yield findings.longest_path(example.intended, grammar)
    if example.intended and "waiting" in lesson.show:
        yield findings.waiting_subjects(example.intended)


def show_grammars(tree: Tree) -> None:
    st.subheader("The intended tree, built in two ways", anchor=False)
    for tab, grammar in zip(st.tabs([each.value for each in Grammar]), Grammar, strict=True):
        with tab:
            show_figure(derivation_figure(tree, grammar))
