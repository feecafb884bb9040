"""One case in words, and the nodes to mark in its two trees."""

from incparse.evaluation.cases import Case
from incparse.evaluation.causes import Cause
from incparse.evaluation.mistakes import Mistake
from incparse.evaluation.parseval import PUNCTUATION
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
        return "This parser gives only whole trees, so there is no word to blame."
    where, tag = place_name(case, error.word), [*case.gold_tree.tags(), "“end”"][error.word]
    fate = {
        Cause.PATH: f"At {where} the right path is not in the universe.",
        Cause.TAG: f"At {where} the right tag, {tag}, was not considered.",
        Cause.PRUNED: f"At {where} the right tree was pruned, from rank {error.rank} among the "
        "candidates that were scored.",
        Cause.OUTSCORED: f"The right tree survived but was outscored, ending at rank {error.rank}.",
    }[error.cause]
    slip = "the wrong anchor" if error.wrong_anchor else "the right anchor by the wrong path"
    verdict = (
        "The gold tree would have won had it been kept, so this is a search error."
        if error.search_error
        else "The model does not prefer the gold tree to this parse, so this is a model error."
    )
    parted = place_name(case, error.parted)
    return f"{fate} The chosen parse first goes wrong at {parted}, joining {slip}. {verdict}"


def wrong_spans(case: Case, parse: Tree, mistakes: list[Mistake]) -> tuple[list[Span], list[Span]]:
    """The phrases that these mistakes leave out of the parse, and those that they put in."""
    gold_spans, parse_spans = case.gold_tree.spans(), parse.spans()
    return (
        [gold_spans[place] for mistake in mistakes for place in mistake.missing],
        [parse_spans[place] for mistake in mistakes for place in mistake.extra],
    )


def wrong_tags(tree: Tree, other: Tree) -> list[Span]:
    return [
        Span(tag, word, word + 1)
        for word, (tag, rival) in enumerate(zip(tree.tags(), other.tags(), strict=True))
        if tag != rival and not {tag, rival} <= PUNCTUATION
    ]
