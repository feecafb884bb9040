"""What the reranker counts. A feature is a kind and its values, joined by tabs.

`reasons.py` puts each kind into words.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from incparse.models.pcfg.choices import form_of
from incparse.reranking.local_trees import LocalTree, NodeSummary
from incparse.trees.labels import (
    CLOSING_BRACKET,
    CLOSING_QUOTE,
    CONJUNCTIONS,
    OPENING_BRACKET,
    OPENING_QUOTE,
    is_mark,
    is_verb,
)
from incparse.trees.tree import Tree

OUTSIDE = ""  # the word and tag before the first token and after the last
_SIZES = ["0", "1", "2", *2 * ["3 or 4"], *4 * ["5 to 8"], *8 * ["9 to 16"], "over 16"]
# Over a span, these sum to zero only if both its quotes and its brackets are balanced.
_PAIRED = {OPENING_QUOTE: 1, CLOSING_QUOTE: -1, OPENING_BRACKET: 1000, CLOSING_BRACKET: -1000}


class Surface:
    """The sentence's words. Outside a local tree, tags are those of the first parse."""

    def __init__(self, first_parse: Tree) -> None:
        self.typed, tags = first_parse.words(), first_parse.tags()
        self.words, self.tags = [*map(form_of, self.typed), OUTSIDE], [*tags, OUTSIDE]
        self.end = max((at for at, tag in enumerate(tags, 1) if not is_mark(tag)), default=0)
        self.verbs = list(accumulate(map(is_verb, tags), initial=0))
        self.open_marks = list(accumulate((_PAIRED.get(tag, 0) for tag in tags), initial=0))


def features_at(local: LocalTree, surface: Surface) -> list[str]:
    if not local.children:
        return _tagging(local.node, surface)
    families = (_rules, _heads, _conjuncts, _heaviness, _edges)
    return [feature for family in families for feature in family(local, surface)]


def _size(words: int) -> str:
    return _SIZES[min(words, len(_SIZES) - 1)]


def _tagging(node: NodeSummary, surface: Surface) -> list[str]:
    tag, at, words, tags = node.label, node.start, surface.words, surface.tags
    case = "upper" if surface.typed[at][:1].isupper() else "lower"
    return [
        f"tag\t{tag}\t{words[at]}",
        f"tag ending\t{tag}\t{words[at][-2:]}\t{case}",
        f"tag after\t{tag}\t{words[at - 1]}",
        f"tag before\t{tag}\t{words[at + 1]}",
        f"tag between\t{tag}\t{tags[at - 1]}\t{tags[at + 1]}",
    ]


def _rules(local: LocalTree, surface: Surface) -> Iterator[str]:
    node, words = local.node, surface.words
    label = node.label
    yield f"phrase\t{label}"
    yield f"rule\t{label}\t{node.rule}"
    yield f"rule with tag\t{label}\t{node.rule}\t{node.tag}"
    yield f"rule with word\t{label}\t{node.rule}\t{words[node.head]}"
    for child in local.children:
        if child.rule:
            yield f"rule under\t{child.label}\t{child.rule}\t{label}"
            yield f"two rules\t{child.label}\t{child.rule}\t{label}\t{node.rule}"
        yield f"word under\t{child.label}\t{words[child.head]}\t{label}"
    for one, other in pairwise(local.children):
        pair = f"{label}\t{one.label}\t{other.label}"
        yield f"siblings\t{pair}"
        yield f"sibling tags\t{pair}\t{one.tag}\t{other.tag}"
        yield f"join after\t{pair}\t{words[one.end - 1]}"
        yield f"join before\t{pair}\t{words[one.end]}"
        yield f"join between\t{pair}\t{surface.tags[one.end - 1]}\t{surface.tags[one.end]}"


def _heads(local: LocalTree, surface: Surface) -> Iterator[str]:
    node, words = local.node, surface.words
    head, meaning = words[node.head], words[node.content]
    for place, child in enumerate(local.children):
        if place == local.head_place:
            continue
        link, word = f"{node.label}\t{child.label}", words[child.head]
        side = "after" if place > local.head_place else "before"
        yield f"heads\t{link}\t{head}\t{word}"
        yield f"head and tag\t{link}\t{head}\t{child.tag}\t{side}"
        yield f"tag and head\t{link}\t{node.tag}\t{word}\t{side}"
        if child.content != child.head or node.content != node.head:
            yield f"meanings\t{link}\t{meaning}\t{words[child.content]}"
            yield f"content\t{link}\t{word}\t{words[child.content]}"
        if child.rule:
            near, far = (node.head + 1, child.start) if side == "after" else (child.end, node.head)
            verb = "a" if surface.verbs[far] > surface.verbs[near] else "no"
            yield f"distance\t{link}\t{_size(far - near)}\t{side}\t{verb}"
            yield f"word distance\t{link}\t{_size(far - near)}\t{side}\t{word}"
            yield f"head and rule\t{link}\t{head}\t{child.rule}"


def _conjuncts(local: LocalTree, surface: Surface) -> Iterator[str]:
    if not any(child.label in CONJUNCTIONS for child in local.children[1:]):
        return
    label, words = local.node.label, surface.words
    conjuncts = [
        child
        for child in local.children
        if not is_mark(child.label) and child.label not in CONJUNCTIONS
    ]
    for one, other in pairwise(conjuncts):
        likenesses = {
            "label": one.label == other.label,
            "children": one.rule == other.rule,
            "head tag": one.tag == other.tag,
            "head word": words[one.head] == words[other.head],
            "first word": words[one.start] == words[other.start],
            "first tag": surface.tags[one.start] == surface.tags[other.start],
            "ending of the head word": words[one.head][-2:] == words[other.head][-2:],
        }
        for respect, alike in likenesses.items():
            yield f"{'parallel' if alike else 'unlike'}\t{label}\t{respect}"
        longer = (other.end - other.start) - (one.end - one.start)
        direction = "longer" if longer >= 0 else "shorter"
        yield f"conjunct lengths\t{label}\t{_size(abs(longer))}\t{direction}"


def _heaviness(local: LocalTree, surface: Surface) -> Iterator[str]:
    node = local.node
    size, final = _size(node.end - node.start), node.end >= surface.end
    if final and node.start < surface.end:
        yield "right branch"
    yield f"{'heavy at end' if final else 'heavy inside'}\t{node.label}\t{size}"
    yield f"heavy before\t{node.label}\t{size}\t{surface.tags[node.end]}"
    for child in local.children:
        if child.rule:
            kind = "heavy last" if child.end == node.end else "heavy early"
            yield f"{kind}\t{child.label}\t{_size(child.end - child.start)}\t{node.label}"


def _edges(local: LocalTree, surface: Surface) -> list[str]:
    label, start, end = local.node[:3]
    words, tags = surface.words, surface.tags
    unbalanced = surface.open_marks[start] != surface.open_marks[end]
    return [
        f"after\t{label}\t{words[start - 1]}",
        f"begins\t{label}\t{words[start]}",
        f"ends\t{label}\t{words[end - 1]}",
        f"before\t{label}\t{words[end]}",
        f"left edge\t{label}\t{words[start - 1]}\t{tags[start]}",
        f"right edge\t{label}\t{tags[end - 1]}\t{words[end]}",
        f"between\t{label}\t{tags[start - 1]}\t{tags[end]}",
        f"from to\t{label}\t{tags[start]}\t{tags[end - 1]}",
        f"rule between\t{label}\t{local.node.rule}\t{tags[start - 1]}\t{tags[end]}",
        *([f"unbalanced\t{label}"] if unbalanced else []),
    ]
