"""One task's answer: the candidates and their scores, or the tuples; then the tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from incparse.applications.calibration.tuning import weights_for
from incparse.applications.lattice import Candidate, Result, Weights
from incparse.applications.registry import TASKS, Task
from incparse.search.widths import WIDE
from incparse.text.sentences import split
from incparse.text.tokenized import respaced, sentence_from_text
from incparse.trees.tree import Tree
from incparse.ui.applications.tables import Cell, Marked, marked, show_listing
from incparse.ui.page import plain
from incparse.ui.serving.turns import turn
from incparse.ui.widgets.figures import show_tree
from incparse.ui.widgets.links import read_link
from incparse.ui.widgets.models import affordable_beam, load_parser

if TYPE_CHECKING:
    from incparse.applications.extract import Extraction

_SHOWN = 8  # candidates
_cached = st.cache_resource(max_entries=100, ttl="1h", show_spinner="Reading…")


def show_choice(task: Task, text: str, model: str) -> None:
    """Of any task that chooses among candidates."""
    options = _compression_length(text) if "length" in task.options else {}
    result, rival = _decoded(task.name, text, model, options)

    def changes(candidate: Candidate) -> Marked:
        reference = result.text if task.takes_lists else text
        return marked(candidate.text, reference, deletions=not task.takes_lists)

    same = "the same" if rival.text == result.text else changes(rival.winner)
    picks = [["The parser picks", changes(result.winner)], ["The trigram picks", same]]
    show_listing("Answers", [], picks)

    st.subheader("Candidates")
    weights, ranks = weights_for(task.name, model), [each.text for each in rival.candidates]
    show_listing(
        "Candidates",
        ["Candidate", "Channel", "Language model", "Bonus", "Total", "Trigram's rank"],
        (
            [
                changes(each),
                each.channel,
                each.language,
                each.score - each.channel - weights.language * each.language,
                each.score,
                ranks.index(each.text) + 1 if each.text in ranks else None,
            ]
            for place, each in enumerate(result.candidates)
            if place < _SHOWN or each.text == rival.text
        ),
    )
    st.caption(_formula(weights))
    if sentences := result.winner.sentences:
        st.subheader("The winner's tree")
        words = sentences[_chosen([" ".join(each) for each in sentences], task.name)]
        _show_parse(_tree(words, model), model)


def show_tuples(text: str, model: str) -> None:
    extractions = _extracted(text, model)
    wanted = st.text_input(
        "Only these predicates", placeholder="a word, or its first letters", width=320
    )
    rows: list[list[Cell]] = [
        [
            number,
            fact.subject,
            fact.predicate,
            " · ".join(fact.arguments),
            ", ".join(fact.constructions) + f"; done by {fact.agent}" * bool(fact.agent),
        ]
        for number, each in enumerate(extractions, 1)
        for fact in each.facts
        if fact.has_predicate(wanted)
    ]
    if rows:
        show_listing("Tuples", ["Sentence", "Subject", "Predicate", "Arguments", "Through"], rows)
    elif any(each.facts for each in extractions):
        st.info(f"No predicate has “{plain(wanted)}”.")
    else:
        st.info("The tree has no verb with a subject, so there is no tuple.")
    st.caption(
        "Tuples are read off the tree, so there are no candidates, and a trigram gives none."
    )
    st.subheader("The tree")
    _show_parse(extractions[_chosen([it.observed for it in extractions], "extract")].tree, model)


def _compression_length(text: str) -> dict[str, Any]:
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    if words < 3:
        return {"length": words or 1}
    half = (words + 1) // 2
    return {"length": st.slider("Words to keep", 1, words, half, key=f"keep {words}", width=480)}


def _formula(weights: Weights) -> str:
    bonus = "makes up for a language model's liking for few words and common ones"
    bonus = bonus if weights.bonus or weights.rarity else "is not used here"
    return (
        f"Total = channel + {weights.language:g} × language model + bonus. Scores are natural "
        f"logarithms, so higher is better. The bonus {bonus}."
    )


def _chosen(sentences: Sequence[str], task: str) -> int:
    if len(sentences) == 1:
        return 0
    labels = [f"{number}. {text[:150]}" for number, text in enumerate(sentences, 1)]
    return labels.index(st.selectbox("Sentence", labels, key=f"{task} sentence"))


def _show_parse(tree: Tree, model: str) -> None:
    show_tree(tree)
    link = read_link(" ".join(tree.words()), model=model, tokenized=True)
    st.markdown(f"[Step through it on the Read page]({link})")


@_cached
def _decoded(name: str, text: str, model: str, options: dict[str, Any]) -> tuple[Result, Result]:
    """By the parser, and by the trigram."""
    parser, task = load_parser(model), TASKS[name]
    from incparse.language.trigram_files import shipped_trigram

    with turn():
        (result,) = task.run(text, parser, **options)
        constituents = {"parser": parser} if "parser" in task.options else {}
        return result, task.run(text, shipped_trigram(), **options, **constituents)[0]


@_cached
def _tree(words: tuple[str, ...], model: str) -> Tree:
    sentence, parser = respaced(words), load_parser(model)
    with turn():
        return parser.k_best([sentence], affordable_beam(sentence, WIDE))[0][0].tree


@_cached
def _extracted(text: str, model: str) -> list[Extraction]:
    sentences, parser = split(text), load_parser(model)
    beam = min(affordable_beam(sentence_from_text(each), WIDE) for each in sentences)
    with turn():
        return TASKS["extract"].run(sentences, parser, beam=beam)
