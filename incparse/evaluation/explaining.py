"""Explain one sentence's errors in words, and find the nodes to mark in its two trees."""

from incparse.evaluation.cases import Case
from incparse.evaluation.causes import Cause
from incparse.evaluation.mistakes import Mistake
from incparse.trees.labels import UNSCORED_PUNCTUATION
from incparse.trees.tree import Span, Tree


def place_name(case: Case, word: int) -> str:
    return f"“{case.words[word]}” (word {word + 1})" if word < len(case.words) else "the end"


def explain(case: Case) -> str:
    error = case.first_error
    if case.failure:
        return f"This sentence failed, so all its brackets count as missed: {case.failure}"
    if case.tally.exact:
        return "Every bracket is right."
    if error is None:
        return "This parser gives only whole trees, so its first error cannot be traced to a word."
    where, tag = place_name(case, error.word), [*case.gold_tree.tags(), "“end”"][error.word]
    outcome = {
        Cause.PATH: f"At {where} the right path is not in the universe.",
        Cause.TAG: f"At {where} the right tag, {tag}, was not considered.",
        Cause.PRUNED: f"At {where} the right tree was pruned, from rank {error.rank} among the "
        "candidates that were scored.",
        Cause.OUTSCORED: f"The right tree survived but was outscored, ending at rank {error.rank}.",
    }[error.cause]
    mistake = "the wrong anchor" if error.wrong_anchor else "the right anchor by the wrong path"
    if error.search_error:
        verdict = "A right tree scores higher than this parse, so this is a search error."
    elif error.cause == Cause.PATH:
        verdict = "The grammar is part of the model, so this counts as a model error."
    else:
        verdict = "The model does not prefer the gold tree to this parse, so this is a model error."
    diverged = place_name(case, error.diverged)
    return (
        f"{outcome} The chosen parse first goes wrong at {diverged}, joining {mistake}. {verdict}"
    )


def wrong_spans(case: Case, parse: Tree, mistakes: list[Mistake]) -> tuple[list[Span], list[Span]]:
    """The missing phrases of these mistakes, and their extra phrases."""
    gold_spans, parse_spans = case.gold_tree.spans(), parse.spans()
    return (
        [gold_spans[place] for mistake in mistakes for place in mistake.missing],
        [parse_spans[place] for mistake in mistakes for place in mistake.extra],
    )


def wrong_tags(tree: Tree, other: Tree) -> list[Span]:
    return [
        Span(tag, word, word + 1)
        for word, (tag, other_tag) in enumerate(zip(tree.tags(), other.tags(), strict=True))
        if tag != other_tag and not {tag, other_tag} <= UNSCORED_PUNCTUATION
    ]
