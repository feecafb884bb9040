"""One task's answer: the candidates and their scores, or the tuples; then the tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from incparse.applications.calibration.weights import weights_for
from incparse.applications.channels.sources import is_word
from incparse.applications.lattice import Candidate, Result, Weights
from incparse.applications.registry import TASKS, Task
from incparse.search.widths import WIDE
from incparse.text.sentences import split
from incparse.text.tokenized import respaced, sentence_from_text
from incparse.trees.tree import Tree
from incparse.ui.applications.inputs import page_texts
from incparse.ui.applications.tables import Cell, Html, show_table, with_changes_marked
from incparse.ui.page import plain
from incparse.ui.serving.memory import cached_result
from incparse.ui.serving.turns import turn
from incparse.ui.widgets import choices
from incparse.ui.widgets.figures import show_tree
from incparse.ui.widgets.links import read_link
from incparse.ui.widgets.models import affordable_beam, load_parser

if TYPE_CHECKING:
    from incparse.applications.extract import Extraction

_CANDIDATES_SHOWN = 8
_cached = cached_result(100, "Reading…")


def show_choice(task: Task, text: str, model: str) -> None:
    """Show the winner with each language model, the scored candidates, and the winner's tree."""
    options = _compression_length(text) if "length" in task.options else {}
    result, baseline = _decoded(task.name, text, model, options)
    weights = weights_for(task.name, load_parser(model))

    def changes(candidate: Candidate) -> Html:
        reference = result.text if task.takes_lists else text
        return with_changes_marked(candidate.text, reference, deletions=not task.takes_lists)

    same = "the same" if baseline.text == result.text else changes(baseline.winner)
    picks = [["Channel + parser", changes(result.winner)], ["Channel + trigram", same]]
    show_table("Answers", [], picks)
    likeliest = max(result.candidates[:_CANDIDATES_SHOWN], key=lambda each: each.language)
    if likeliest.language > result.winner.language:
        st.caption(
            f"The parser alone finds “{plain(likeliest.text)}” more probable than the winner. "
            f"It is outweighed by {_deciders(result.winner, likeliest, weights)}."
        )

    st.subheader("Candidates")
    ranks = [each.text for each in baseline.candidates]
    show_table(
        "Candidates",
        ["Candidate", "Channel", "Language model", "Bonus", "Total", "Trigram's rank"],
        (
            [
                changes(each),
                each.channel,
                each.language,
                _bonus(each, weights),
                each.score,
                ranks.index(each.text) + 1 if each.text in ranks else None,
            ]
            for place, each in enumerate(result.candidates)
            if place < _CANDIDATES_SHOWN or each.text == baseline.text
        ),
    )
    st.caption(_formula(weights, page_texts()[task.name].get("unit", "token")))
    if sentences := result.winner.sentences:
        st.subheader("The winner's tree")
        words = sentences[_choose_sentence([" ".join(each) for each in sentences], task.name)]
        _show_parse(_tree(words, model), model)


def show_tuples(text: str, model: str) -> None:
    extractions = _extracted(text, model)
    wanted = choices.text(
        "predicates", "Only these predicates", placeholder="a word, or its first letters", width=320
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
        show_table(
            "Tuples", ["Sentence", "Subject", "Predicate", "Arguments", "Construction"], rows
        )
    elif any(each.facts for each in extractions):
        st.info(f"No predicate has “{plain(wanted)}”.")
    else:
        st.info("The tree has no verb with a subject, so there is no tuple.")
    st.caption(
        "Tuples come from the tree, so there are no candidates, and no trigram to compare with."
    )
    st.subheader("The tree")
    _show_parse(
        extractions[_choose_sentence([it.observed for it in extractions], "extract")].tree, model
    )


def _compression_length(text: str) -> dict[str, Any]:
    words = sum(map(is_word, text.split()))
    if words < 3:
        return {"length": words or 1}
    half = (words + 1) // 2
    if st.session_state.setdefault("words to compress", words) != words:
        st.session_state["words to compress"] = words
        choices.reset("length")
    start = choices.recall_number("length", half, 1, words)
    length = st.slider("Words to keep", 1, words, start, key=f"keep {words}", width=480)
    choices.keep("length", length, half)
    return {"length": length}


def _bonus(candidate: Candidate, weights: Weights) -> float:
    return weights.bonus * candidate.units + weights.rarity * candidate.rarity


def _deciders(winner: Candidate, loser: Candidate, weights: Weights) -> str:
    """The parts of the total, other than the language model, that favour the winner."""
    favours = {
        "the channel": winner.channel > loser.channel,
        "the bonus": _bonus(winner, weights) > _bonus(loser, weights),
    }
    return " and ".join(part for part, does in favours.items() if does) or "the order of the list"


def _formula(weights: Weights, unit: str) -> str:
    """`unit` names what the task's bonus counts, such as "word"."""
    effects = []
    if weights.bonus:
        verb, amount = ("adds", "more") if weights.bonus > 0 else ("subtracts", "fewer")
        effects.append(
            f"{verb} {abs(weights.bonus):g} for each {unit}, which favours {amount} {unit}s"
        )
    if weights.rarity:
        verb, kind = ("adds", "rare") if weights.rarity > 0 else ("subtracts", "common")
        effects.append(
            f"{verb} {abs(weights.rarity):g} × the words' unigram surprisal, "
            f"which favours {kind} words"
        )
    bonus = ". It also ".join(effects) or "is not used here"
    return (
        f"Total = channel + {weights.language:g} × language model + bonus. Scores are natural "
        f"logarithms, so higher is better. The bonus {bonus}."
    )


def _choose_sentence(sentences: Sequence[str], task: str) -> int:
    if len(sentences) == 1:
        return 0
    labels = {str(number): f"{number}. {text[:150]}" for number, text in enumerate(sentences, 1)}
    return (
        int(choices.select(f"{task} sentence", "Sentence", [*labels], format_func=labels.get)) - 1
    )


def _show_parse(tree: Tree, model: str) -> None:
    show_tree(tree)
    link = read_link(" ".join(tree.words()), model=model, tokenized=True)
    st.markdown(f"[Step through it on the Read page]({link})")


@_cached
def _decoded(name: str, text: str, model: str, options: dict[str, Any]) -> tuple[Result, Result]:
    """The result with the parser, and the result with the trigram."""
    parser, task = load_parser(model), TASKS[name]
    with turn():
        (result,) = task.run(text, parser, **options)
        (baseline,) = task.run_baseline(text, parser, **options)
    return result, baseline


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
