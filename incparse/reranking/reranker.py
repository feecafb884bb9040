"""A maximum-entropy reranker for any parser's k-best list (after Charniak and Johnson 2005)."""

from __future__ import annotations

import json
import lzma
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Protocol

import numpy as np

from incparse.errors import InputError
from incparse.inputs.decoding import bytes_from_xz
from incparse.jobs.files import whole_file
from incparse.locations import RERANKER
from incparse.models.folder import DAMAGE, Card, compact_json, damaged
from incparse.models.parses import Parse
from incparse.reranking.features import Surface, features_at
from incparse.reranking.sites import differing_sites
from incparse.trees.tree import Tree

FORMAT_VERSION = 1
CANDIDATES = 50
# The features that are scores, not counts. The second is for the lists of other models.
FIRST_STAGE, SECOND_OPINION = "first stage", "second opinion"


class Adviser(Protocol):
    def log_probability(self, tree: Tree) -> float: ...


def list_scores(parses: Sequence[Parse], adviser: Adviser | None) -> np.ndarray:
    """[parse, 2]: FIRST_STAGE and SECOND_OPINION, less those of the first parse."""
    scores = np.array(
        [
            (each.log_probability, adviser.log_probability(each.tree) if adviser else 0)
            for each in parses
        ]
    )
    return np.asarray(scores - scores[0])


@dataclass(frozen=True)
class Reranker:
    weights: Mapping[str, float]
    adviser: Adviser | None = None  # the shipped `pcfg`, if SECOND_OPINION has a weight

    def log_probabilities(self, parses: Sequence[Parse]) -> np.ndarray:
        """Of each parse being the best of the list."""
        weight = self.weights.get
        sites, counts = differing_sites([parse.tree for parse in parses])
        surface = Surface(parses[0].tree)
        at_sites = [sum([weight(name, 0) for name in features_at(site, surface)]) for site in sites]
        of_scores = [weight(FIRST_STAGE, 0), weight(SECOND_OPINION, 0)]
        scores = counts @ at_sites + list_scores(parses, self.adviser) @ of_scores
        return np.asarray(scores - np.logaddexp.reduce(scores))

    def rerank(self, parses: Sequence[Parse]) -> list[Parse]:
        """Best first, each with its log probability within the list."""
        scores = self.log_probabilities(parses)
        order = np.argsort(-scores, kind="stable")
        return [parses[place]._replace(log_probability=scores.item(place)) for place in order]

    def differences(self, parses: Sequence[Parse], one: int, other: int) -> dict[str, float]:
        """How much more of each weighted feature one parse of the list has than another."""
        pair = [parses[other], parses[one]]
        sites, counts = differing_sites([parse.tree for parse in pair])
        surface, more = Surface(parses[0].tree), Counter[str]()
        for site, extra in zip(sites, (counts[1] - counts[0]).tolist(), strict=True):
            for name in features_at(site, surface):
                more[name] += extra
        scores = zip((FIRST_STAGE, SECOND_OPINION), list_scores(pair, self.adviser)[1], strict=True)
        amounts = [*scores, *more.items()]
        return {name: float(extra) for name, extra in amounts if extra and name in self.weights}


def save_weights(folder: Path, weights: Mapping[str, float], record: Card) -> None:
    content = {"format_version": FORMAT_VERSION, **record, "weights": dict(sorted(weights.items()))}
    with whole_file(folder / RERANKER) as partial:
        partial.write_bytes(lzma.compress(compact_json(content)))


def reranked_hash(folder: Path, model_hash: str) -> str:
    """It names the model and its reranker together, for saved runs and a teacher's trees."""
    return sha256(model_hash.encode() + (folder / RERANKER).read_bytes()).hexdigest()[:16]


def read_weights(folder: Path) -> dict[str, float]:
    if not (folder / RERANKER).is_file():
        raise InputError(
            f"The model {folder.name} has no reranker. Train one on trees that the model has not "
            "seen: incparse train TREEBANK --kind reranker --start-from MODEL -o FOLDER"
        )
    try:
        content = json.loads(bytes_from_xz((folder / RERANKER).read_bytes()))
        if content["format_version"] != FORMAT_VERSION:
            raise InputError(f"{folder / RERANKER} has a newer format; upgrade incparse to open it")
        return {name: float(weight) for name, weight in content["weights"].items()}
    except (*DAMAGE, lzma.LZMAError) as error:
        raise damaged(folder / RERANKER, error) from error
