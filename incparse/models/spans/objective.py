"""Training the teacher: fine-tune the encoder on the label of every span and word."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy

from incparse.models.encoders.pretrained import check_layers
from incparse.models.objective import Objective, Scores, batches_by_words
from incparse.models.settings import SettingRules, Settings
from incparse.models.spans.network import NO_PHRASE, SETTINGS, Teacher, span_order
from incparse.models.trainers import NetworkTrainer
from incparse.trees.tree import Tree

_BATCH_WORDS = 700
_IGNORED = -100  # cross_entropy skips this target


class TeacherObjective(Objective):
    network: Teacher

    def __init__(self, train: Sequence[Tree], dev: Sequence[Tree], settings: Settings) -> None:
        settings = SETTINGS | settings
        check_layers(
            settings["encoder"], settings["encoder_revision"], "layers", settings["layers"]
        )
        counts = Counter(chain for tree in train for chain in _chains(tree).values())
        chains = ["", *(chain for chain, count in counts.most_common() if count > 2)]
        tags = sorted({tag for tree in train for tag in tree.tags()})
        self.network = Teacher(settings, {"chains": chains, "tags": tags})
        self.network.encoder.embeddings.requires_grad_(False)
        self._chain_ids = {chain: number for number, chain in enumerate(chains)}
        self._tag_ids = {tag: number for number, tag in enumerate(tags)}
        self._train, self._dev = train, dev
        self._lengths = self._pieces_in(train)

    def parameter_groups(self) -> list[dict[str, Any]]:
        network = self.network
        heads = [*network.edges.parameters(), *network.chain.parameters()]
        return [
            {"params": [p for p in network.encoder.parameters() if p.requires_grad], "lr": 1.5e-4},
            {"params": [*heads, *network.tag.parameters()], "lr": 1e-3},
        ]

    def batches(self, random: np.random.Generator) -> list[np.ndarray]:
        return batches_by_words(self._lengths, _BATCH_WORDS, random)

    def loss(self, batch: np.ndarray) -> Tensor:
        trees = [self._train[index] for index in batch]
        tag_scores, chain_scores = self.network([tree.words() for tree in trees])
        tags = np.array([self._tag_ids[tag] for tree in trees for tag in tree.tags()])
        chains = np.concatenate([self._targets(tree) for tree in trees])
        tag_loss = cross_entropy(tag_scores, self.network.tensor(tags), reduction="sum")
        chain_loss = cross_entropy(chain_scores, self.network.tensor(chains), reduction="sum")
        return (tag_loss + chain_loss) / _BATCH_WORDS

    def validate(self) -> Scores:
        """100 minus the F1 of labelled brackets, punctuation included."""
        shared = total = 0
        parsed = self.network.parse([tree.words() for tree in self._dev])
        for right, guess in zip(self._dev, parsed, strict=True):
            wanted, found = Counter(right.spans()), Counter(guess.spans())
            shared += (wanted & found).total()
            total += wanted.total() + found.total()
        return {"bracket_error": 100 - 200 * shared / max(total, 1)}

    def _pieces_in(self, trees: Sequence[Tree]) -> np.ndarray:
        pieces = self.network.pieces
        return np.array([2 + sum(len(pieces(word)) for word in tree.words()) for tree in trees])

    def _targets(self, tree: Tree) -> np.ndarray:
        length = len(tree.leaves())
        chart = np.full((length, length), NO_PHRASE)
        for (start, end), chain in _chains(tree).items():
            chart[start, end - 1] = self._chain_ids.get(chain, _IGNORED)
        return np.asarray(chart[*span_order(length)])


def _chains(tree: Tree) -> dict[tuple[int, int], str]:
    """The labels over each span, highest first, joined by spaces."""
    chains: dict[tuple[int, int], str] = {}
    for label, start, end in tree.spans():
        chains[start, end] = f"{label} {chains.get((start, end), '')}".strip()
    return chains


TRAINER = NetworkTrainer(
    SettingRules(SETTINGS),
    lambda setup: TeacherObjective(setup.data.one_epoch(), setup.data.dev, setup.changes),
    epochs=2,
)
