"""Train a `pcfg` with its reranker, or a reranker for a model that exists.

A reranker must learn from lists as poor as those of new text. A `pcfg` is quickly counted again,
so its lists come from cross-validation; any other model's must come from trees it has not seen.
"""

import math
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from incparse.errors import InputError
from incparse.evaluation.cases import evenly_spaced
from incparse.jobs.batching import chunks
from incparse.jobs.workers import ordered_map
from incparse.locations import RERANKER
from incparse.models.folder import Card
from incparse.models.pcfg.choices import Symbols
from incparse.models.pcfg.parser import Pcfg, threshold_at
from incparse.models.pcfg.store import save_pcfg
from incparse.models.protocols import BaseParser
from incparse.reranking.reranker import CANDIDATES, pcfg_opinion, save_weights
from incparse.search.widths import checked_width
from incparse.text.tokenized import sentence_from_tokens
from incparse.training import counting, reranking
from incparse.training.counting import Counts, counts_of, pooled, symbols_of
from incparse.training.reranking import Example, example_from, fitted_weights, gathered
from incparse.training.run import Recipe, sources_of
from incparse.trees.tree import Tree

_SHORTEST = 3
_BATCH_TOKENS = 2_000

Report = Callable[[float, str], None]


def train_pcfg(recipe: Recipe, output: Path, jobs: int, report: Report) -> None:
    """With `lists` at 0, or a single fold, it gets no reranker."""
    settings = _checked(reranking.SETTINGS | counting.SETTINGS | recipe.settings)
    gold = recipe.train.trees
    symbols = symbols_of([*gold, *recipe.silver], settings["head_words"])
    count = min(max(settings["folds"], 1), len(gold))
    folds = [gold[a:b] for a, b in pairwise(len(gold) * n // count for n in range(count + 1))]
    parts = [counts_of(fold, symbols, recipe.gold_weight) for fold in folds]
    parts += [counts_of(recipe.silver, symbols)] if recipe.silver else []
    record = {"training": sources_of(recipe)}
    (output / RERANKER).unlink(missing_ok=True)
    save_pcfg(output, symbols, *pooled(parts), settings, record)
    if count > 1 and settings["lists"]:
        report(0, f"Counted the grammar. Parsing each of {count} folds without its own counts.")
        work = [
            (number, batch)
            for number, fold in enumerate(folds)
            for batch in _batches(fold, settings["lists"] // count + 1, settings["longest"])
        ]
        lists = ordered_map(_CrossValidation(symbols, parts, settings["beam"]), work, jobs)
        _fit(_reported(lists, len(work), report), settings, output, {}, report)


def train_reranker(
    parser: BaseParser, recipe: Recipe, output: Path, jobs: int, report: Report
) -> None:
    """`output` becomes a copy of the parser's folder with the reranker in it."""
    settings = _checked(reranking.SETTINGS | recipe.settings)
    work = _batches([*recipe.train.trees, *recipe.silver], settings["lists"], settings["longest"])
    if not work:
        raise InputError(f"No sentence has from {_SHORTEST} to {settings['longest']} tokens.")
    lists = ordered_map(partial(_examples_from, parser, settings["beam"]), work, jobs)
    output.mkdir(parents=True, exist_ok=True)
    record = {"model": parser.card["hash"], "training": sources_of(recipe)}
    _fit(_reported(lists, len(work), report), settings, output, record, report)
    for file in parser.folder.iterdir():
        if file.is_file() and file.name != RERANKER and not output.samefile(parser.folder):
            shutil.copyfile(file, output / file.name)


def check_unseen(card: Card, hashes: dict[str, str]) -> None:
    """`hashes` are those of the files from which a reranker is to learn."""
    if card["kind"] == "teacher":
        raise InputError("A teacher gives one parse a sentence, so there is nothing to rerank.")
    training = card.get("training", {})
    seen = training.get("files", {}) | training.get("self_training", {}).get("files", {})
    if known := [file for file, digest in hashes.items() if digest in seen.values()]:
        raise InputError(
            f"The model was trained on {len(known):,} of these files, such as {known[0]}. It "
            "parses them too well for a reranker to learn from; name only unseen files."
        )


def _checked(settings: Card) -> Card:
    checked_width(settings["beam"])
    if not 0 < settings["variance"] < math.inf:
        raise InputError("The setting variance must be above 0.")
    return settings


@dataclass
class _CrossValidation:
    """Parses a batch with the counts of the other folds. It holds one fold's grammar at a time."""

    symbols: Symbols
    parts: list[Counts]
    beam: int
    latest: tuple[int, Pcfg] | None = None

    def __call__(self, work: tuple[int, list[Tree]]) -> list[Example | None]:
        fold, trees = work
        if self.latest is None or self.latest[0] != fold:
            others = self.parts[:fold] + self.parts[fold + 1 :]
            self.latest = fold, Pcfg(self.symbols, *pooled(others))
        parse = partial(self.latest[1].parse, threshold=threshold_at(self.beam), count=CANDIDATES)
        return [example_from(parse(tree.words()), tree, None) for tree in trees]


def _examples_from(parser: BaseParser, beam: int, trees: list[Tree]) -> list[Example | None]:
    adviser = pcfg_opinion() if parser.incremental else None
    lists = parser.k_best([sentence_from_tokens(tree.words()) for tree in trees], beam, CANDIDATES)
    return [example_from(each, tree, adviser) for each, tree in zip(lists, trees, strict=True)]


def _batches(trees: Sequence[Tree], most: int, longest: int) -> list[list[Tree]]:
    """Up to `most` of the trees, evenly spaced, and then sorted by length."""
    usable = [tree for tree in trees if _SHORTEST <= _length(tree) <= longest]
    return list(chunks(sorted(evenly_spaced(usable, most), key=_length), _length, _BATCH_TOKENS))


def _length(tree: Tree) -> int:
    return len(tree.leaves())


def _reported(
    batches: Iterable[list[Example | None]], total: int, report: Report
) -> Iterator[Example | None]:
    for done, batch in enumerate(batches, 1):
        report(done / total, "")
        yield from batch


def _fit(
    examples: Iterable[Example | None], settings: Card, output: Path, record: Card, report: Report
) -> None:
    joined = gathered(examples)
    weights = fitted_weights(joined, settings["variance"])
    lists = len(joined.starts) if joined else 0
    save_weights(output, weights, {**record, "settings": settings, "lists": lists})
    report(1, f"The reranker learnt {len(weights):,} weights from {lists:,} lists.")
