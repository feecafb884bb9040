"""A `pcfg` is trained by counting. Parts are counted apart, so that one can be left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from incparse.errors import InputError
from incparse.models.pcfg.choices import Symbols, choices_from_trees, form_of
from incparse.models.pcfg.lexicon import TagCounts
from incparse.models.pcfg.smoothing import Tallies, summed, tallies_from_choices
from incparse.text.tokens import plain_form
from incparse.trees.tree import Label, Tree

SETTINGS = {"head_words": 4000, "folds": 5}
MOST_PHRASES, MOST_TAGS = 80, 170  # the chart's arrays grow with their product
_MOST_FORMS = 65_000  # their numbers have 16 bits
_LEAST_FOR_FORM = 3


class Counts(NamedTuple):
    tallies: Tallies
    tagged: Counter[tuple[str, Label]]  # sightings of each token with each tag


def symbols_of(trees: Sequence[Tree], head_words: int) -> Symbols:
    nodes = Counter((node.label, node.word) for tree in trees for node in tree.nodes())
    phrases = sorted({label for label, word in nodes if not word})
    tags = sorted({label for label, word in nodes if word})
    if not phrases:
        raise InputError("These trees have tags but no phrases, so they give no grammar.")
    if len(phrases) > MOST_PHRASES or len(tags) > MOST_TAGS:
        raise InputError(
            f"These trees have {len(phrases)} phrase labels and {len(tags)} tags. A pcfg can have "
            f"up to {MOST_PHRASES} and {MOST_TAGS}; merge the rarer ones."
        )
    forms: Counter[str] = Counter()
    for (_, word), count in nodes.items():
        if word:
            forms[form_of(word)] += count
    common = [form for form, count in forms.most_common(_MOST_FORMS) if count >= _LEAST_FOR_FORM]
    return Symbols(phrases, tags, common, head_words)


def counts_of(trees: Sequence[Tree], symbols: Symbols, weight: int = 1) -> Counts:
    tallies = tallies_from_choices(choices_from_trees(trees, symbols), symbols.first_tag, weight)
    leaves = (leaf for tree in trees for leaf in tree.leaves())
    return Counts(tallies, Counter((plain_form(leaf.word), leaf.label) for leaf in leaves))


def pooled(parts: Sequence[Counts]) -> tuple[Tallies, TagCounts]:
    tag_counts: defaultdict[str, dict[Label, int]] = defaultdict(dict)
    for part in parts:
        for (token, tag), count in part.tagged.items():
            tag_counts[token][tag] = tag_counts[token].get(tag, 0) + count
    return summed([part.tallies for part in parts]), dict(tag_counts)
