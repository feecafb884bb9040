"""Training the generative network: maximise the probability of trees with their words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from incparse.errors import InputError
from incparse.grammar.steps import ConnectionPath, Grammar, steps_from_tree
from incparse.grammar.universe import Universe, count_paths
from incparse.models.generative.augmentation import as_typed
from incparse.models.generative.derivations import (
    Derivation,
    derivation_from_steps,
    score_derivations,
)
from incparse.models.generative.lexicon import lexicon_from_uses
from incparse.models.generative.network import SETTINGS, GenerativeNetwork
from incparse.models.objective import Objective, Scores, batches_by_words
from incparse.models.settings import Settings
from incparse.models.trainers import TrainingData
from incparse.trees.tree import Tree

TRAINING: Settings = {
    "batch_words": 3000,
    "learning_rate": 3e-3,
    "word_loss": 0.5,  # the weight of words against that of tags and attachments
    "word_vectors": "",  # a pretrained language model to start the embeddings from
}
_LEAST_SILVER_USES = 3  # a rarer path that only the teacher uses is probably a mistake
_LEAST_BATCHES = 50  # in an epoch, so that a small treebank is learned too


def new_network(data: TrainingData, settings: Settings) -> GenerativeNetwork:
    settings = SETTINGS | TRAINING | settings
    paths = count_paths(data.gold, Grammar.ADJUNCTION)
    uses = Counter((leaf.word, leaf.label) for tree in data.gold for leaf in tree.leaves())
    uses = Counter({use: count * data.gold_weight for use, count in uses.items()})
    silver_paths: Counter[ConnectionPath] = Counter()
    for tree in data.silver:
        silver_paths.update(step.path for step in steps_from_tree(tree, Grammar.ADJUNCTION))
        uses.update((leaf.word, leaf.label) for leaf in tree.leaves())
    for path, count in silver_paths.items():
        if path in paths or count >= _LEAST_SILVER_USES:
            paths[path] += count
    universe = Universe(Grammar.ADJUNCTION, paths)
    lexicon = lexicon_from_uses(
        uses, universe.tags, settings["forms"], settings["form_width"], settings["word_vectors"]
    )
    network = GenerativeNetwork(settings, {"forms": lexicon.forms}, universe)
    network.words.set_lexicon(lexicon.counts)
    if lexicon.vectors is not None:
        network.words.embedding.data.copy_(0.3 * torch.as_tensor(lexicon.vectors))
    return network


class GenerativeObjective(Objective):
    network: GenerativeNetwork

    def __init__(self, network: GenerativeNetwork, data: TrainingData, seed: int) -> None:
        self.network = network
        random = np.random.default_rng(seed)
        gold = (tree for tree in data.gold for _ in range(data.gold_weight))
        self.train = [*self._derivations(gold, random), *self._derivations(data.silver, random)]
        if not self.train:
            raise InputError(
                "Every tree has a connection path that the model lacks, as when its labels are "
                "different. Train a new model instead: leave out --start-from."
            )
        self.dev = list(self._derivations(data.dev))
        self._lengths = _lengths(self.train)
        most = network.settings["batch_words"]
        self._batch_words = max(1, min(most, self._lengths.sum() // _LEAST_BATCHES))

    def _derivations(
        self, trees: Iterable[Tree], random: np.random.Generator | None = None
    ) -> Iterator[Derivation]:
        """A tree with a path outside the universe is left out.

        With `random`, some trees are changed to look like typed text. If the changed tree has a
        path outside the universe, the original is used.
        """
        universe = self.network.universe
        words: dict[str, str] = {}  # to save memory, equal words share one string
        latest: dict[int, tuple[Tree, Derivation]] = {}  # and repeats of a tree share a derivation
        for original in trees:
            for tree in (as_typed(original, random) if random else original, original):
                if id(tree) in latest:
                    yield latest[id(tree)][1]
                    break
                steps = steps_from_tree(tree, universe.grammar)
                if all(step.path in universe.path_ids for step in steps):
                    shared = [words.setdefault(word, word) for word in tree.words()]
                    derivation = derivation_from_steps(steps, shared, universe)
                    if tree is original:
                        latest = {id(tree): (tree, derivation)}
                    yield derivation
                    break

    def parameter_groups(self) -> list[dict[str, Any]]:
        network, rate = self.network, self.network.settings["learning_rate"]
        layers = [each for each in network.modules() if isinstance(each, nn.Linear | nn.LSTM)]
        hidden = {
            weights
            for layer in layers
            for weights in layer.parameters()
            if weights.dim() == 2 and min(weights.shape) >= 128 and weights.requires_grad
        }
        learned = [weights for weights in network.parameters() if weights.requires_grad]
        matrices = [weights for weights in learned if weights in hidden]
        rest = [weights for weights in learned if weights not in hidden]
        return [
            {"params": matrices, "lr": rate, "weight_decay": 0.05, "orthogonal": True},
            {"params": rest, "lr": rate, "weight_decay": 0.0},
        ]

    def batches(self, random: np.random.Generator) -> list[np.ndarray]:
        return batches_by_words(self._lengths, self._batch_words, random)

    def loss(self, batch: np.ndarray) -> Tensor:
        scores = score_derivations(self.network, [self.train[index] for index in batch])
        words = scores.word.nan_to_num(neginf=0).sum()  # -inf: the lexicon denies the gold tag
        structure = scores.tag.sum() + scores.attachment.sum()
        loss: Tensor = -(structure + self.network.settings["word_loss"] * words) / self._batch_words
        return loss

    def validate(self) -> Scores:
        """The mean cost of a step on dev, in bits, and its three parts."""
        self.network.words.measure_speller()
        batches = batches_by_words(_lengths(self.dev), self._batch_words) if self.dev else []
        totals = torch.zeros(3)
        for batch in batches:
            scores = torch.stack(score_derivations(self.network, [self.dev[at] for at in batch]))
            totals += scores.nan_to_num(neginf=0).sum(dim=1).cpu()
        tag, word, attachment = (totals / -np.log(2) / max(1, _lengths(self.dev).sum())).tolist()
        return {"bits": tag + word + attachment, "tag": tag, "word": word, "attachment": attachment}


def _lengths(derivations: Sequence[Derivation]) -> np.ndarray:
    return np.array([len(each.steps) for each in derivations], int)
