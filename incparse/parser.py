"""The Python API."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from incparse.batching import chunks
from incparse.errors import InputError
from incparse.jobs.packing import NeededFolder
from incparse.language.model import LanguageModel, log_probabilities
from incparse.locations import RERANKED, shipped_folders
from incparse.models.constraints import Constraint, Constraints
from incparse.models.devices import check_device
from incparse.models.folder import load_model, model_file_names, read_card
from incparse.models.kind import Ability
from incparse.models.parses import Parse
from incparse.models.protocols import BaseParser, WholeSentenceModel
from incparse.models.registry import kind_named
from incparse.models.scorer import Scorer
from incparse.reranking.reranker import CANDIDATES, load_reranker, reranked_hash
from incparse.search.timeline import Timeline
from incparse.search.widths import NARROW, WIDE, checked_width
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import Label, Tree, nltk_from_tree

if TYPE_CHECKING:
    import nltk
    import pandas as pd

    from incparse.figures.player import IllustratedTimeline
    from incparse.measures.frame import Source

Result = TypeVar("Result")

CHUNK_TOKENS = 20_000  # how many are read ahead from a stream, to sort their sentences by length
_RERANKED_TOKENS = 5_000  # the k-best lists of this many tokens are held in memory at once
# A reranker chooses among whole parses, so a parser that uses one loses these.
_LOST_BY_RERANKING = Ability.STEPS | Ability.NODE_STATES


def load(
    model: str | os.PathLike[str] = "default", device: str = "cpu", *, rerank: bool = False
) -> Parser:
    """A shipped model by name ("default", "large", "paper" or "pcfg"), or a model folder.

    `device` is "cpu", or a GPU: "cuda", "cuda:1" and so on. With `rerank`, or a name such as
    "pcfg+rerank", the model's reranker chooses among its 50 best parses.
    """
    if isinstance(model, str) and model.lower().endswith(RERANKED) and not Path(model).is_dir():
        model, rerank = model[: -len(RERANKED)], True
    return Parser(model_folder(model), str(device), rerank)


def model_folder(model: str | os.PathLike[str]) -> Path:
    shipped = shipped_folders()
    if isinstance(model, str) and model.lower() in shipped:
        return shipped[model.lower()]
    folder = Path(os.path.expanduser(model))  # noqa: PTH111 (never raises)
    if not folder.is_dir():
        raise InputError(f"There is no model {model}. Name a folder, or {', '.join(shipped)}.")
    return folder.resolve()


class Parser(BaseParser):
    """A loaded model. It keeps no state between calls, so threads may share it."""

    def __init__(self, folder: Path, device: str = "cpu", rerank: bool = False) -> None:
        self.folder, self.device = folder, device
        self.card = read_card(folder)
        self.name = folder.name if folder in shipped_folders().values() else str(folder)
        self._kind = kind_named(self.card["kind"])
        self.abilities = self._kind.abilities
        check_device(device, folder.name, self.abilities)
        self.reranker = load_reranker(folder) if rerank else None
        self.network = load_model(folder, device)
        if self.reranker:
            self.name += RERANKED
            self.abilities &= ~_LOST_BY_RERANKING
            self.card["hash"] = reranked_hash(folder, self.card["hash"])

    @property
    def scorer(self) -> Scorer:
        self.require(Ability.STEPS)
        return cast(Scorer, self.network)

    @property
    def tags(self) -> Sequence[Label]:
        """The tags that the model can give a word."""
        if Ability.STEPS in self._kind.abilities:
            universe = cast(Scorer, self.network).universe
            return universe.tags[: universe.end]
        return cast(WholeSentenceModel, self.network).tags

    def beam_used(self, beam: int) -> int:
        """A reranker needs a full list of candidates, so it widens a narrow beam."""
        return max(checked_width(beam), CANDIDATES) if self.reranker else checked_width(beam)

    def read(
        self,
        sentence: str,
        beam: int = WIDE,
        *,
        tokenized: bool = False,
        constraint: Constraint | None = None,
    ) -> IllustratedTimeline:
        """Read one sentence word by word, and record every step."""
        from incparse.figures.player import illustrated

        tokens = sentence_from_text(sentence, tokenized)
        (timeline,) = self.timelines([tokens], beam, {} if constraint is None else {0: constraint})
        return illustrated(timeline, self.calibration.breakdown)

    def parse(
        self, sentences: Iterable[str], beam: int = NARROW, *, tokenized: bool = False
    ) -> Iterator[nltk.Tree]:
        """The best tree of each sentence, in order. A single string is one sentence."""
        for chunk in _chunks_of(sentences, tokenized):
            yield from (nltk_from_tree(parses[0].tree) for parses in self.k_best(chunk, beam))

    def measure(self, sentences: Source, beam: int = WIDE, **options: Any) -> pd.DataFrame:
        """One row a word, for a sentence, sentences, a DataFrame of stimuli or a file's Path.

        The options are those of `incparse measure`, such as columns, word_column and spillover.
        """
        from incparse.measures.frame import measure_frame

        return measure_frame(self, sentences, beam=beam, **options)

    def log_probability(
        self, sentences: Iterable[str], beam: int = WIDE, *, tokenized: bool = False
    ) -> list[float]:
        """The natural logarithm of each sentence's probability, summed over its parses.

        Sentences that begin alike share that work. A single string is one sentence.
        """
        model = self.language_model(beam)
        return [
            total
            for chunk in _chunks_of(sentences, tokenized)
            for total in log_probabilities(model, [sentence.words for sentence in chunk]).tolist()
        ]

    def language_model(self, beam: int = NARROW) -> LanguageModel:
        """The parser as a model of strings, to be extended a token at a time."""
        self.require(Ability.SURPRISAL)
        from incparse.language.parsing import ParserModel

        return ParserModel(self.network, checked_width(beam))

    def k_best(
        self,
        sentences: Sequence[Sentence],
        beam: int = NARROW,
        count: int = 1,
        constraints: Constraints | None = None,
    ) -> list[list[Parse]]:
        """Up to `count` parses of each sentence, best first.

        A reranker widens the beam to at least 50, and gives probabilities within its list.
        """
        if self.reranker is None:
            return self.first_stage(sentences, beam, count, constraints)
        ranked, fixed = [], constraints or {}
        self._check_constraints(sentences, fixed)
        width, size = self.beam_used(beam), max(count, CANDIDATES)
        lengths = [len(sentence.tokens) for sentence in sentences]
        for part in chunks(range(len(sentences)), lengths.__getitem__, _RERANKED_TOKENS):
            given = {at: fixed[index] for at, index in enumerate(part) if index in fixed}
            lists = self.first_stage([sentences[index] for index in part], width, size, given)
            ranked += [self.reranker.rerank(parses)[:count] for parses in lists]
        return ranked

    def first_stage(
        self,
        sentences: Sequence[Sentence],
        beam: int = WIDE,
        count: int = CANDIDATES,
        constraints: Constraints | None = None,
    ) -> list[list[Parse]]:
        """The k-best lists before any reranking. Every parse in them obeys its constraint."""
        width, constraints = checked_width(beam), constraints or {}
        self._check_constraints(sentences, constraints)
        if Ability.STEPS in self._kind.abilities:
            from incparse.search.beam import best_parses

            def search(batch: list[Sentence], fixed: Constraints) -> list[list[Parse]]:
                return best_parses(self.network, batch, width, count, fixed)

            lists = _batched(search, sentences, width, constraints)
        else:
            model: WholeSentenceModel = self.network
            lists = model.k_best(sentences, width, count, constraints)
        for index, constraint in constraints.items():
            _check_obeyed(constraint, lists[index][0].tree)
            lists[index] = [each for each in lists[index] if constraint.is_obeyed_by(each.tree)]
        return lists

    def timelines(
        self,
        sentences: Sequence[Sentence],
        beam: int = WIDE,
        constraints: Constraints | None = None,
        next_word_entropy: bool = False,
    ) -> list[Timeline]:
        """Record every step. That takes about 1 kB per token and tree, so ask for few at a time."""
        scorer, constraints = self.scorer, constraints or {}
        self._check_constraints(sentences, constraints)
        from incparse.search.recording import record

        def search(batch: list[Sentence], fixed: Constraints) -> list[Timeline]:
            return record(scorer, batch, beam, fixed, next_word_entropy)

        timelines = _batched(search, sentences, checked_width(beam), constraints)
        for index, constraint in constraints.items():
            _check_obeyed(constraint, timelines[index].best.root)
        return timelines

    def _check_constraints(self, sentences: Sequence[Sentence], constraints: Constraints) -> None:
        for index, constraint in constraints.items():
            if not isinstance(constraint, Constraint):
                raise InputError(f"A constraint is an incparse.Constraint, not {constraint!r}.")
            if index not in range(len(sentences)):
                raise InputError(
                    f"There is a constraint for sentence {index}, but no such sentence."
                )
            if constraint.tags:
                self.require(Ability.GIVEN_TAGS)
            if constraint.phrases:
                self.require(Ability.GIVEN_PHRASES)
            constraint.check_applies(len(sentences[index].tokens), self.tags)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the folder, and loads it once."""
        folder = NeededFolder(self.folder, model_file_names(self.folder))
        return _loaded, (folder, self.device, bool(self.reranker))

    def __repr__(self) -> str:
        return f"<Parser {self.card['kind']} {self.card['hash']}>"


@lru_cache(maxsize=2)
def _loaded(folder: Path, device: str, rerank: bool) -> Parser:
    return Parser(folder, device, rerank)


def _check_obeyed(constraint: Constraint, best: Tree) -> None:
    """Where the grammar has no step that obeys a constraint, a fallback step may break it."""
    if not constraint.is_obeyed_by(best):
        raise InputError("No parse of this sentence was found that obeys the constraint.")


def _chunks_of(sentences: Iterable[str], tokenized: bool) -> Iterator[list[Sentence]]:
    texts = [sentences] if isinstance(sentences, str) else sentences
    stream = (sentence_from_text(text, tokenized) for text in texts)
    return chunks(stream, lambda sentence: len(sentence.tokens), CHUNK_TOKENS)


def _batched(
    search: Callable[[list[Sentence], Constraints], list[Result]],
    sentences: Sequence[Sentence],
    beam: int,
    constraints: Constraints,
) -> list[Result]:
    """Search sentences of similar length together; the results keep the given order."""
    from incparse.search.beam import search_batches

    results: dict[int, Result] = {}
    for batch in search_batches([len(sentence.tokens) for sentence in sentences], beam):
        fixed = {at: constraints[index] for at, index in enumerate(batch) if index in constraints}
        found = search([sentences[index] for index in batch], fixed)
        results.update(zip(batch, found, strict=True))
    return [results[index] for index in range(len(sentences))]
