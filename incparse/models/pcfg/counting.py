"""A `pcfg` is trained by counting. Each fold is counted separately, so it can be left out."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from incparse.errors import InputError
from incparse.models.folder import Card
from incparse.models.pcfg.choices import Symbols, choices_from_trees, form_of
from incparse.models.pcfg.lexicon import TagCounts
from incparse.models.pcfg.parser import Pcfg
from incparse.models.pcfg.smoothing import Tallies, summed, tallies_from_choices
from incparse.models.pcfg.store import save_pcfg
from incparse.models.settings import SettingRules, Settings
from incparse.models.trainers import CountTrainer, TrainingData
from incparse.text.tokens import plain_form
from incparse.trees.tree import Label, Tree

MOST_PHRASES, MOST_TAGS = 80, 170  # the chart's arrays grow with their product
_MOST_FORMS = 65_000  # their numbers have 16 bits
_LEAST_FOR_FORM = 3  # a form that occurs less often gets no number of its own


class PartCounts(NamedTuple):
    tallies: Tallies
    tagged: Counter[tuple[str, Label]]  # how often each token has each tag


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


def counts_of(trees: Sequence[Tree], symbols: Symbols, weight: int = 1) -> PartCounts:
    tallies = tallies_from_choices(choices_from_trees(trees, symbols), symbols.first_tag, weight)
    leaves = (leaf for tree in trees for leaf in tree.leaves())
    return PartCounts(tallies, Counter((plain_form(leaf.word), leaf.label) for leaf in leaves))


def pooled(parts: Sequence[PartCounts]) -> tuple[Tallies, TagCounts]:
    tag_counts: defaultdict[str, dict[Label, int]] = defaultdict(dict)
    for part in parts:
        for (token, tag), count in part.tagged.items():
            tag_counts[token][tag] = tag_counts[token].get(tag, 0) + count
    return summed([part.tallies for part in parts]), dict(tag_counts)


class PcfgCounts:
    def __init__(
        self, data: TrainingData, folds: Sequence[Sequence[Tree]], settings: Settings
    ) -> None:
        self._symbols = symbols_of([*data.gold, *data.silver], settings["head_words"])
        self._parts = [counts_of(fold, self._symbols, data.gold_weight) for fold in folds]
        if data.silver:
            self._parts.append(counts_of(data.silver, self._symbols))

    def save(self, folder: Path, settings: Settings, record: Card) -> None:
        save_pcfg(folder, self._symbols, *pooled(self._parts), settings, record)

    def without_fold(self, number: int) -> Pcfg:
        return Pcfg(self._symbols, *pooled(self._parts[:number] + self._parts[number + 1 :]))


TRAINER = CountTrainer(
    SettingRules({"head_words": 4000}, ranges={"head_words": (0, math.inf)}), PcfgCounts
)
