"""A maximum-entropy reranker for any parser's k-best list (after Charniak and Johnson 2005)."""

from __future__ import annotations

import json
import lzma
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np

from incparse.errors import InputError
from incparse.inputs.decoding import bytes_from_xz
from incparse.jobs.files import whole_file
from incparse.locations import RERANKER
from incparse.models.folder import DAMAGE, Card, compact_json, damaged
from incparse.models.parses import Parse
from incparse.reranking.features import Surface, features_at
from incparse.reranking.local_trees import differing_local_trees
from incparse.trees.tree import Tree

FORMAT_VERSION = 1
CANDIDATES = 50  # the length of the lists that are reranked
# Two features are scores, not counts: a tree's log probability under the model that proposed it,
# and under another model.
FIRST_STAGE, SECOND_OPINION = "first stage", "second opinion"


TreeScorer = Callable[[Tree], float]  # gives the log probability of any tree


def pcfg_opinion() -> TreeScorer:
    """The second opinion on an incremental model's parses comes from the shipped `pcfg`."""
    from incparse.models.pcfg.store import shipped_pcfg

    return shipped_pcfg().log_probability


def list_scores(parses: Sequence[Parse], second_opinion: TreeScorer | None) -> np.ndarray:
    """[parses, 2]: each parse's FIRST_STAGE and SECOND_OPINION, minus those of the first parse."""
    second = [second_opinion(each.tree) if second_opinion else 0 for each in parses]
    scores = np.column_stack([[each.log_probability for each in parses], second])
    return np.asarray(scores - scores[0])


@dataclass(frozen=True)
class Reranker:
    weights: Mapping[str, float]
    second_opinion: TreeScorer | None = None  # needed if SECOND_OPINION has a weight

    def log_probabilities(self, parses: Sequence[Parse]) -> np.ndarray:
        """For each parse, the log probability that it is the best of the list."""
        weight = self.weights.get
        local_trees, counts = differing_local_trees([parse.tree for parse in parses])
        surface = Surface(parses[0].tree)
        points = [
            sum([weight(name, 0) for name in features_at(local, surface)]) for local in local_trees
        ]
        of_scores = [weight(FIRST_STAGE, 0), weight(SECOND_OPINION, 0)]
        scores = counts @ points + list_scores(parses, self.second_opinion) @ of_scores
        return np.asarray(scores - np.logaddexp.reduce(scores))

    def rerank(self, parses: Sequence[Parse]) -> list[Parse]:
        """Best first, each with its log probability within the list."""
        scores = self.log_probabilities(parses)
        order = np.argsort(-scores, kind="stable")
        return [parses[place]._replace(log_probability=scores.item(place)) for place in order]

    def differences(self, parses: Sequence[Parse], one: int, other: int) -> dict[str, float]:
        """How much more of each weighted feature one parse of the list has than another."""
        pair = [parses[other], parses[one]]
        local_trees, counts = differing_local_trees([parse.tree for parse in pair])
        surface, more = Surface(parses[0].tree), Counter[str]()
        for local, extra in zip(local_trees, (counts[1] - counts[0]).tolist(), strict=True):
            for name in features_at(local, surface):
                more[name] += extra
        first_stage, second_opinion = list_scores(pair, self.second_opinion)[1]
        amounts = {FIRST_STAGE: first_stage, SECOND_OPINION: second_opinion, **more}.items()
        return {name: float(extra) for name, extra in amounts if extra and name in self.weights}


def save_weights(folder: Path, weights: Mapping[str, float], record: Card) -> None:
    content = {"format_version": FORMAT_VERSION, **record, "weights": dict(sorted(weights.items()))}
    with whole_file(folder / RERANKER) as partial:
        partial.write_bytes(lzma.compress(compact_json(content)))


def reranked_hash(folder: Path, model_hash: str) -> str:
    """One hash for a model together with its reranker."""
    return sha256(model_hash.encode() + (folder / RERANKER).read_bytes()).hexdigest()[:16]


def load_reranker(folder: Path) -> Reranker:
    if not (folder / RERANKER).is_file():
        raise InputError(
            f"The model {folder.name} has no reranker. Train one on trees that the model has not "
            "seen: incparse train TREEBANK --kind reranker --start-from MODEL -o FOLDER"
        )
    try:
        content = json.loads(bytes_from_xz((folder / RERANKER).read_bytes()))
        if content["format_version"] != FORMAT_VERSION:
            raise InputError(f"{folder / RERANKER} has a newer format; upgrade incparse to open it")
        weights = {name: float(weight) for name, weight in content["weights"].items()}
    except (*DAMAGE, lzma.LZMAError) as error:
        raise damaged(folder / RERANKER, error) from error
    return Reranker(weights, pcfg_opinion() if SECOND_OPINION in weights else None)
