"""Train a reranker on a model's k-best lists.

The lists must be as poor as those of new text. So a trained model must parse trees that it has not
seen, and a counted model, which is quick to count again, is cross-validated.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from incparse.batching import chunks
from incparse.errors import InputError
from incparse.evaluation.cases import evenly_spaced
from incparse.jobs.workers import ordered_map
from incparse.models.folder import Card, copy_model
from incparse.models.protocols import BaseParser, WholeSentenceModel
from incparse.models.settings import SettingRules, Settings
from incparse.models.trainers import Counts
from incparse.reranking.reranker import CANDIDATES, TreeScorer, pcfg_opinion, save_weights
from incparse.search.widths import WIDEST
from incparse.text.tokenized import sentence_from_tokens
from incparse.training.plan import Plan, Report, files_trained_on
from incparse.training.reranker_weights import TrainingList, example_from, fitted_weights, gathered
from incparse.trees.tree import Tree

_SHORTEST = 3  # tokens in a sentence that is worth learning from
_BATCH_TOKENS = 2_000

SETTINGS = SettingRules(
    {"lists": 15_000, "longest": 40, "beam": 50, "variance": 0.03},
    ranges={"longest": (_SHORTEST, math.inf), "beam": (1, WIDEST)},
)
_NO_RERANKER = {"lists": 0, "folds": 1}
CROSS_VALIDATION_SETTINGS = SETTINGS | SettingRules(
    {"folds": 5},
    ranges={"lists": (0, math.inf)},
    unused_when=dict.fromkeys(["longest", "beam", "variance"], _NO_RERANKER),
)


def check_unseen(parser: BaseParser, hashes: dict[str, str]) -> None:
    """`hashes` are those of the files from which the parser's reranker is to learn."""
    seen = files_trained_on(parser.card)
    if known := [file for file, digest in hashes.items() if digest in seen]:
        raise InputError(
            f"The model, or one that it started from, was trained on {len(known):,} of these "
            f"files, such as {known[0]}. It parses them too well for a reranker to learn from; "
            "name only unseen files."
        )


def add_reranker(parser: BaseParser, plan: Plan, output: Path, jobs: int, report: Report) -> None:
    """`output` becomes a copy of the parser's folder, with the new reranker in it."""
    settings = SETTINGS.defaults | plan.changes
    work = _batches([*plan.gold.trees, *plan.silver], settings["lists"], settings["longest"])
    if not work:
        raise InputError(f"No sentence has from {_SHORTEST} to {settings['longest']} tokens.")
    batches = ordered_map(partial(_parser_examples, parser, settings["beam"]), work, jobs)
    weights, record = _fit(_reported(batches, len(work), report), settings, report)
    copy_model(parser.folder, output)
    save_weights(
        output, weights, {"model": parser.card["hash"], "training": plan.record(), **record}
    )


def cross_validate(
    counts: Counts,
    folds: Sequence[Sequence[Tree]],
    settings: Settings,
    output: Path,
    jobs: int,
    report: Report,
) -> None:
    """Write a reranker into `output`, which holds the model that has these counts."""
    work = [
        (number, batch)
        for number, fold in enumerate(folds)
        for batch in _batches(fold, settings["lists"] // len(folds) + 1, settings["longest"])
    ]
    batches = ordered_map(_HeldOutParser(counts, settings["beam"]), work, jobs)
    save_weights(output, *_fit(_reported(batches, len(work), report), settings, report))


@dataclass
class _HeldOutParser:
    """Parses a fold's trees with the counts of the other folds. It keeps one model at a time."""

    counts: Counts
    beam: int
    latest: tuple[int, WholeSentenceModel] | None = None

    def __call__(self, work: tuple[int, list[Tree]]) -> list[TrainingList | None]:
        fold, trees = work
        if self.latest is None or self.latest[0] != fold:
            self.latest = fold, self.counts.without_fold(fold)
        return _examples(self.latest[1], self.beam, trees, None)


def _parser_examples(parser: BaseParser, beam: int, trees: list[Tree]) -> list[TrainingList | None]:
    return _examples(parser, beam, trees, pcfg_opinion() if parser.incremental else None)


def _examples(
    parser: BaseParser | WholeSentenceModel,
    beam: int,
    trees: list[Tree],
    second_opinion: TreeScorer | None,
) -> list[TrainingList | None]:
    sentences = [sentence_from_tokens(tree.words()) for tree in trees]
    lists = zip(parser.k_best(sentences, beam, CANDIDATES, {}), trees, strict=True)
    return [example_from(parses, tree, second_opinion) for parses, tree in lists]


def _batches(trees: Sequence[Tree], most: int, longest: int) -> list[list[Tree]]:
    """Up to `most` of the trees, evenly spaced, and then sorted by length."""
    usable = [tree for tree in trees if _SHORTEST <= _length(tree) <= longest]
    return list(chunks(sorted(evenly_spaced(usable, most), key=_length), _length, _BATCH_TOKENS))


def _length(tree: Tree) -> int:
    return len(tree.leaves())


def _reported(
    batches: Iterable[list[TrainingList | None]], total: int, report: Report
) -> Iterator[TrainingList | None]:
    for done, batch in enumerate(batches, 1):
        report(done / total, "")
        yield from batch


def _fit(
    examples: Iterable[TrainingList | None], settings: Settings, report: Report
) -> tuple[dict[str, float], Card]:
    """The weights, and a record of how they were fitted."""
    joined = gathered(examples)
    weights = fitted_weights(joined, settings["variance"])
    lists = len(joined.starts) if joined else 0
    report(1, f"The reranker learnt {len(weights):,} weights from {lists:,} lists.")
    return weights, {"settings": settings, "lists": lists}
