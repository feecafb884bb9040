"""The Python API."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from incparse.errors import InputError
from incparse.jobs.batching import chunks
from incparse.jobs.parcels import NeededFolder
from incparse.language.model import LanguageModel, log_probabilities
from incparse.locations import RERANKED, shipped_folders
from incparse.models.constraints import Constraint
from incparse.models.devices import check_device
from incparse.models.folder import PCFG, load_model, read_card
from incparse.models.parses import Parse
from incparse.models.scorer import Scorer
from incparse.reranking.reranker import CANDIDATES, Reranker, read_weights, reranked_hash
from incparse.search.timeline import Timeline
from incparse.search.widths import NARROW, WIDE, checked_width
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import nltk_from_tree

if TYPE_CHECKING:
    import nltk
    import pandas as pd

    from incparse.figures.player import IllustratedTimeline
    from incparse.measures.frame import Source
    from incparse.models.network import Network
    from incparse.models.pcfg.parser import Pcfg
    from incparse.search.beam import Constraints

Result = TypeVar("Result")

CHUNK_TOKENS = 20_000  # read ahead from a stream, to be sorted by length
_LIST_TOKENS = 5_000  # whose 50-best lists are held at once
_MODEL_SUFFIXES = (".json", ".safetensors", ".xz")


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
    if not Path(model).expanduser().is_dir():
        raise InputError(f"There is no model {model}. Name a folder, or {', '.join(shipped)}.")
    return Path(model).expanduser().resolve()


class Parser:
    """A loaded model. It keeps no state between calls, so threads may share it."""

    def __init__(self, folder: Path, device: str = "cpu", rerank: bool = False) -> None:
        self.folder, self.device = folder, device
        self.card = read_card(folder)
        check_device(device, self.card["kind"])
        weights = read_weights(folder) if rerank else None
        self.network: Network | Pcfg = (
            _pcfg(folder) if self.card["kind"] == PCFG else load_model(folder).to(device)
        )
        self.reranker: Reranker | None = None
        if weights is not None:
            adviser = None if self.card["kind"] == PCFG else _pcfg(model_folder(PCFG))
            self.reranker = Reranker(weights, adviser)
            self.card["hash"] = reranked_hash(folder, self.card["hash"])

    @property
    def name(self) -> str:
        """What `load` takes."""
        shipped = self.folder in shipped_folders().values()
        return str(self.folder.name if shipped else self.folder) + RERANKED * bool(self.reranker)

    @property
    def incremental(self) -> bool:
        """Whether it has word-by-word steps."""
        return self.reranker is None and isinstance(self.network, Scorer)

    @property
    def scorer(self) -> Scorer:
        if self.reranker:
            raise InputError(
                "A reranker chooses among whole parses, so it has no word-by-word steps. Use "
                "the model without reranking."
            )
        if not isinstance(self.network, Scorer):
            raise InputError(
                f"The model {self.folder.name} sees the whole sentence, so it has no word-by-word "
                "steps. Use it to parse, evaluate or teach; for steps, choose default."
            )
        return self.network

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
        timeline = self.timelines([tokens], beam, {0: constraint} if constraint else {})[0]
        return illustrated(timeline, self.card["kind"])

    def parse(
        self, sentences: Iterable[str], beam: int = NARROW, *, tokenized: bool = False
    ) -> Iterator[nltk.Tree]:
        """The best tree of each sentence, in order. A single string is one sentence."""
        for chunk in _chunks_of(sentences, tokenized):
            yield from (nltk_from_tree(parses[0].tree) for parses in self.k_best(chunk, beam))

    def measure(self, sentences: Source, beam: int = WIDE, **options: Any) -> pd.DataFrame:
        """One row a word, for a sentence, sentences, a DataFrame of stimuli or a file's Path.

        The options are those of `incparse measure`: columns, word_column, group_by, sheet,
        running_text, by, spillover, spillover_columns, next_word_entropy and check_beam.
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
        from incparse.language.parsing import ParserModel
        from incparse.models.generative.network import GenerativeNetwork

        if not isinstance(self.network, GenerativeNetwork):
            raise InputError(
                f"The model {self.folder.name} does not predict words from left to right, so it "
                "is no language model. Choose default or large."
            )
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
        width, size = max(checked_width(beam), CANDIDATES), max(count, CANDIDATES)
        for part in chunks(enumerate(sentences), lambda item: len(item[1].tokens), _LIST_TOKENS):
            given = {at: fixed[index] for at, (index, _) in enumerate(part) if index in fixed}
            lists = self.first_stage([sentence for _, sentence in part], width, size, given)
            ranked += [self.reranker.rerank(parses)[:count] for parses in lists]
        return ranked

    def first_stage(
        self,
        sentences: Sequence[Sentence],
        beam: int = WIDE,
        count: int = CANDIDATES,
        constraints: Constraints | None = None,
    ) -> list[list[Parse]]:
        """The k-best lists before any reranking."""
        if self.card["kind"] == PCFG:
            return cast("Pcfg", self.network).lists(
                sentences, checked_width(beam), count, constraints
            )
        from incparse.models.spans.network import Teacher
        from incparse.search.beam import best_parses

        def search(batch: list[Sentence], fixed: Constraints) -> list[list[Parse]]:
            if isinstance(self.network, Teacher):
                trees = self.network.parse([sentence.words for sentence in batch])
                return [[Parse(tree, 0.0, False)] for tree in trees]
            return best_parses(cast(Scorer, self.network), batch, beam, count, fixed)

        return _batched(search, sentences, checked_width(beam), constraints or {})

    def timelines(
        self,
        sentences: Sequence[Sentence],
        beam: int = WIDE,
        constraints: Constraints | None = None,
        next_word_entropy: bool = False,
    ) -> list[Timeline]:
        """A Timeline takes about 1 kB for each token and tree, so ask for a few at a time."""
        scorer = self.scorer
        from incparse.search.recording import record

        def search(batch: list[Sentence], fixed: Constraints) -> list[Timeline]:
            return record(scorer, batch, beam, fixed, next_word_entropy)

        return _batched(search, sentences, checked_width(beam), constraints or {})

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the folder, and loads it once."""
        files = [each.name for each in self.folder.iterdir() if each.suffix in _MODEL_SUFFIXES]
        return _loaded, (NeededFolder(self.folder, sorted(files)), self.device, bool(self.reranker))

    def __repr__(self) -> str:
        return f"<Parser {self.card['kind']} {self.card['hash']}>"


@lru_cache(maxsize=2)
def _loaded(folder: Path, device: str, rerank: bool) -> Parser:
    return Parser(folder, device, rerank)


def _pcfg(folder: Path) -> Pcfg:
    from incparse.models.pcfg.store import load_pcfg, shipped_pcfg

    return shipped_pcfg() if folder == shipped_folders().get(PCFG) else load_pcfg(folder)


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
    """Search sentences of like length together; the results keep the given order."""
    from incparse.search.beam import search_batches

    results: dict[int, Result] = {}
    for batch in search_batches([len(sentence.tokens) for sentence in sentences], beam):
        fixed = {at: constraints[index] for at, index in enumerate(batch) if index in constraints}
        found = search([sentences[index] for index in batch], fixed)
        results.update(zip(batch, found, strict=True))
    return [results[index] for index in range(len(sentences))]
