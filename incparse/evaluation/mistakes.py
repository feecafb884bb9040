"""Group a parse's wrong brackets into mistakes, after Kummerfeld, Hall, Curran and Klein (2012).

One misattached phrase spoils a bracket at every node that gains or loses it. So a mistake is a
repair: relabel a phrase, move a stretch of sisters, or add or remove one phrase. Moves are chosen
greedily, the one that repairs most brackets first, where their analyser searches for the fewest.
Every missing or extra bracket belongs to exactly one mistake.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from incparse.evaluation.parseval import scored_spans
from incparse.trees.labels import (
    CLAUSES,
    CONJUNCTIONS,
    MODIFIERS,
    NOMINAL_PHRASES,
    NOUN_PHRASE_PARTS,
    NOUNS_AND_PRONOUNS,
    PREPOSITIONAL_PHRASES,
    UNSCORED_PUNCTUATION,
)
from incparse.trees.tree import Label, Span, Tree

Stretch = tuple[int, int]  # a start and an end, counting words without punctuation

# Above this product of wrong brackets and all brackets, looking for moves would take too long.
_MOST_PAIRS = 100_000


class Kind(StrEnum):
    PP = "PP attachment"
    CLAUSE = "clause attachment"
    MODIFIER = "modifier attachment"
    NP = "NP attachment"
    VP = "VP attachment"
    COORDINATION = "coordination"
    NP_INTERNAL = "NP-internal"
    LABEL = "label"
    UNARY = "unary"
    SINGLE_WORD = "single-word phrase"
    OTHER_MOVE = "other attachment"
    OTHER_PHRASE = "other missing or extra phrase"
    NO_PARSE = "no parse"


_KIND_BY_MOVED_LABEL = {
    **dict.fromkeys(PREPOSITIONAL_PHRASES, Kind.PP),
    **dict.fromkeys(CLAUSES, Kind.CLAUSE),
    **dict.fromkeys(MODIFIERS, Kind.MODIFIER),
    **dict.fromkeys(NOMINAL_PHRASES | NOUNS_AND_PRONOUNS, Kind.NP),
    "VP": Kind.VP,
}


class Mistake(NamedTuple):
    """`missing` has indices into the gold tree's spans(), and `extra` into the parse's."""

    kind: Kind
    missing: tuple[int, ...]
    extra: tuple[int, ...]
    confusions: tuple[tuple[Label, Label], ...]  # (gold, proposed) for each; "" for no phrase

    @property
    def brackets(self) -> int:
        return len(self.missing) + len(self.extra)


@dataclass(eq=False)
class _Node:
    """A phrase or tag of a tree without its punctuation."""

    span: Span
    in_gold: bool
    children: list[_Node]
    place: int = -1
    parent: _Node | None = field(default=None, repr=False)

    @property
    def stretch(self) -> Stretch:
        return self.span.start, self.span.end

    def is_coordination(self) -> bool:
        return any(child.span.label in CONJUNCTIONS for child in self.children[1:-1])


def mistakes(gold: Tree, parse: Tree | None) -> list[Mistake]:
    tags = gold.tags()
    wanted = _phrases(gold, tags, in_gold=True)
    if parse is None:
        return [_mistake(Kind.NO_PARSE, wanted)] if wanted else []
    proposed = _phrases(parse, tags, in_gold=False)
    wrong = dict.fromkeys(_unmatched(wanted, proposed) + _unmatched(proposed, wanted))
    found, phrases = list(_relabellings(wrong)), wanted + proposed
    if len(wrong) * len(phrases) <= _MOST_PAIRS:
        found += _moves(wrong, phrases)
    return found + [_mistake(_kind_of_phrase(node), [node]) for node in wrong]


def _phrases(tree: Tree, gold_tags: list[Label], in_gold: bool) -> list[_Node]:
    phrases: list[_Node] = []
    spans, tags, read = enumerate(scored_spans(tree, gold_tags)), iter(gold_tags), 0

    def build(node: Tree, parts: list[_Node | None]) -> _Node | None:
        nonlocal read
        if node.is_tag:
            if (tag := next(tags)) in UNSCORED_PUNCTUATION:
                return None
            read += 1
            return _Node(Span(tag, read - 1, read), in_gold, [])
        place, span = next(spans)
        if span is None:
            return None
        phrases.append(_Node(span, in_gold, [part for part in parts if part], place))
        for child in phrases[-1].children:
            child.parent = phrases[-1]
        return phrases[-1]

    tree.fold(build)
    return phrases


def _unmatched(phrases: list[_Node], others: list[_Node]) -> list[_Node]:
    spare = Counter(other.span for other in others)
    unmatched = []
    for phrase in phrases:
        spare[phrase.span] -= 1
        if spare[phrase.span] < 0:
            unmatched.append(phrase)
    return unmatched


def _relabellings(wrong: dict[_Node, None]) -> Iterator[Mistake]:
    """Phrases with the right words and the wrong label. They are removed from `wrong`."""
    extra = defaultdict(list)
    for node in wrong:
        if not node.in_gold:
            extra[node.stretch].append(node)
    for node in [node for node in wrong if node.in_gold]:
        if extra[node.stretch]:
            other = extra[node.stretch].pop(0)
            del wrong[node], wrong[other]
            confusion = node.span.label, other.span.label
            yield Mistake(Kind.LABEL, (node.place,), (other.place,), (confusion,))


def _moves(wrong: dict[_Node, None], phrases: list[_Node]) -> Iterator[Mistake]:
    """Misattached stretches, each with the phrases that it spoils. These leave `wrong`."""
    repaired: dict[Stretch, list[tuple[_Node, ...]]] = defaultdict(list)
    for stretch, nodes in _repairs(wrong, phrases):
        repaired[stretch].append(nodes)
    edges = defaultdict(list)
    for phrase in phrases:
        for child in phrase.children:
            edges[child.span.start].append(child)
    moved = {stretch: _sisters(edges[stretch[0]], stretch[1]) for stretch in repaired}
    left = {stretch: groups for stretch, groups in repaired.items() if moved[stretch]}
    while left:
        options = {stretch: _disjoint(groups, wrong) for stretch, groups in left.items()}
        best = max(options, key=lambda each: (len(options[each]), -len(moved[each]), each))
        if options[best]:
            yield _mistake(_kind_of_move(moved[best], options[best]), options[best])
        for node in options.pop(best):
            del wrong[node]
        left = {stretch: left[stretch] for stretch, nodes in options.items() if nodes}


def _repairs(
    wrong: dict[_Node, None], phrases: list[_Node]
) -> Iterator[tuple[Stretch, tuple[_Node, ...]]]:
    """Wrong phrases that would be repaired if a stretch of words moved out of the longer one."""
    at_edge: dict[tuple[bool, Label, int | None, int | None], list[_Node]] = defaultdict(list)
    for phrase in phrases:
        label, start, end = phrase.span
        at_edge[phrase.in_gold, label, start, None].append(phrase)
        at_edge[phrase.in_gold, label, None, end].append(phrase)
    for node in wrong:
        label, start, end = node.span
        side = not node.in_gold
        for other in at_edge[side, label, start, None] + at_edge[side, label, None, end]:
            if other.span.end - other.span.start < end - start:
                same_start = other.span.start == start
                stretch = (other.span.end, end) if same_start else (start, other.span.start)
                if other in wrong:
                    yield stretch, (node, other)
                elif any(child.span == other.span for child in node.children):
                    yield stretch, (node,)  # this phrase exists only to attach that stretch


def _sisters(firsts: list[_Node], end: int) -> list[_Node]:
    """The fewest and highest sisters, in either tree, from one of `firsts` exactly to `end`."""
    runs = []
    for first in reversed(firsts):
        sisters = first.parent.children if first.parent else []
        run = [each for each in sisters if first.span.start <= each.span.start < end]
        if run[-1].span.end == end:
            runs.append(run)
    return min(runs, key=lambda run: (len(run), not run[0].in_gold), default=[])


def _disjoint(groups: list[tuple[_Node, ...]], wrong: dict[_Node, None]) -> list[_Node]:
    """The nodes of those groups that are still wrong and share no node with an earlier group."""
    taken: dict[_Node, None] = {}
    for group in groups:
        if all(node in wrong and node not in taken for node in group):
            taken |= dict.fromkeys(group)
    return list(taken)


def _kind_of_move(moved: list[_Node], repaired: list[_Node]) -> Kind:
    labels = [node.span.label for node in moved]
    if CONJUNCTIONS & {labels[0], labels[-1]}:
        return Kind.COORDINATION
    if all(map(_is_inside_noun_phrase, repaired)) and not any(node.children for node in moved):
        return Kind.NP_INTERNAL
    named = [_KIND_BY_MOVED_LABEL[label] for label in labels if label in _KIND_BY_MOVED_LABEL]
    return named[0] if named else Kind.OTHER_MOVE


def _kind_of_phrase(node: _Node) -> Kind:
    parent = node.parent
    if node.span.end - node.span.start == 1 and not (parent and parent.is_coordination()):
        return Kind.SINGLE_WORD
    if node.children[0].stretch == node.stretch and node.children[0].children:
        return Kind.UNARY
    if parent and parent.stretch == node.stretch:
        return Kind.UNARY
    if node.is_coordination() or (parent and parent.is_coordination()):
        return Kind.COORDINATION
    return Kind.NP_INTERNAL if _is_inside_noun_phrase(node) else Kind.OTHER_PHRASE


def _is_inside_noun_phrase(node: _Node) -> bool:
    label = node.span.label
    within = node.parent is not None and node.parent.span.label in NOMINAL_PHRASES
    return label in NOUN_PHRASE_PARTS or (within and label in NOMINAL_PHRASES | {"ADJP"})


def _mistake(kind: Kind, nodes: list[_Node]) -> Mistake:
    return Mistake(
        kind,
        tuple(node.place for node in nodes if node.in_gold),
        tuple(node.place for node in nodes if not node.in_gold),
        tuple((node.span.label, "") if node.in_gold else ("", node.span.label) for node in nodes),
    )
