"""How a user chooses a reading to follow: from a list, by a constraint, or by pasting a tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from incparse.errors import InputError
from incparse.figures.bands import OTHER, columns
from incparse.figures.captions import percentage, quoted
from incparse.models.constraints import Constraint
from incparse.text.tokens import MAX_CHARACTERS, plain_form
from incparse.trees import labels
from incparse.trees.brackets import tree_from_string
from incparse.trees.cleaning import clean
from incparse.trees.dialects import dialects_of
from incparse.trees.tree import Tree

if TYPE_CHECKING:
    from incparse.search.timeline import Timeline

CATEGORIES = {
    "a verb": labels.VERBS - {"VBN"},
    "a past participle": {"VBN"},
    "a noun": labels.NOUNS,
    "an adjective": labels.ADJECTIVES,
    "an adverb": labels.ADVERBS,
    "a preposition or subordinator": labels.PREPOSITIONS,
    "a particle": {"RP"},
    "a determiner or possessive": labels.DETERMINERS,
    "a pronoun": {"PRP"},
    "a wh-word or relative pronoun": labels.WH_WORDS,
}
_MOST_NODES_A_WORD = 12


def final_readings(timeline: Timeline) -> dict[str, Tree]:
    """The best tree of each likely reading of the whole sentence, by a line that describes it."""
    *_, last = columns(timeline)
    return {
        f"{band.letter}: {band.caption} ({percentage(band.probability)})": (
            timeline.end.beam[band.places[0]].root
        )
        for band in last.bands
        if band.letter != OTHER
    }


def category_constraint(position: int, category: str) -> Constraint:
    return Constraint(tags={position: tuple(sorted(CATEGORIES[category]))})


def phrase_constraint(first: int, last: int) -> Constraint:
    if first >= last:
        raise InputError("A phrase needs two words or more: its last word must follow its first.")
    return Constraint(phrases=[(first, last + 1)])


def constrained_parse(timeline: Timeline) -> Tree:
    """The best parse of a search under a constraint. It is refused if it needs a fallback step."""
    for hypothesis in timeline.lineage():
        if hypothesis.step.fallback:
            raise InputError("The grammar has no parse of this sentence that fits that choice.")
    return timeline.best.root


def read_pasted_tree(text: str) -> Tree:
    """A bracketed tree as someone pasted it: a wrapper, function tags and traces are dropped."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A tree may have up to {MAX_CHARACTERS:,} characters.")
    if "(" not in text:
        raise InputError(
            "Write the tree in round brackets, as in (S (NP (PRP It)) (VP (VBD fell)))."
        )
    try:
        tree = clean(tree_from_string(text), dialects_of(text))
    except InputError as error:
        raise InputError(f"The tree cannot be read: {error}.") from error
    if tree is None:
        raise InputError("The tree has no words.")
    if sum(1 for _ in tree.nodes()) > _MOST_NODES_A_WORD * len(tree.leaves()):
        raise InputError(f"A tree may have up to {_MOST_NODES_A_WORD} nodes for each word.")
    return tree


def with_typed_words(tree: Tree, words: Sequence[str]) -> Tree:
    """Put the sentence's words into the tree, whose own words may differ in case and quotes."""
    own = tree.words()
    for number, (ours, theirs) in enumerate(zip(own, words, strict=False), 1):
        if _normalised(ours) != _normalised(theirs):
            raise InputError(
                f"Word {number} is {quoted(ours)} in the tree but {quoted(theirs)} in the sentence."
            )
    if len(own) != len(words):
        raise InputError(
            f"The tree has {len(own)} words and punctuation marks; the sentence has {len(words)}."
        )
    typed = iter(words)
    return tree.edit_leaves(lambda leaf: leaf._replace(word=next(typed))) or tree


def position_of(wanted: Sequence[str], words: Sequence[str]) -> int:
    """The position at which the sequence `wanted` first occurs in `words`."""
    sought, spellings = (
        [_normalised(word) for word in wanted],
        [_normalised(word) for word in words],
    )
    for position in range(len(words)):
        if sought and spellings[position : position + len(sought)] == sought:
            return position
    raise InputError(f"The sentence does not contain {quoted(' '.join(wanted))}.")


def shared_ending(first: Sequence[str], second: Sequence[str]) -> tuple[int, int]:
    """Where the common ending of two sentences starts in each. (0, 0) if it has no word."""
    length = 0
    for ours, theirs in zip(first[::-1], second[::-1], strict=False):
        if _normalised(ours) != _normalised(theirs):
            break
        length += 1
    if not any(word[0].isalnum() for word in first[len(first) - length :]):
        return 0, 0
    return len(first) - length, len(second) - length


def _normalised(word: str) -> str:
    return plain_form(word).casefold()
