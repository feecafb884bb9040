"""The noisy channel: of the sources S in a lattice, find the best by P(observed | S) · P(S).

This is a beam search, node by node. Many lattices are searched together, so that the language model
gets few calls with large batches. Paths with the same words in their *open* (unfinished) sentence
are merged into one state, which holds one prefix of the language model. A language model that
remembers earlier sentences therefore reads each sentence after the best text that leads to it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import chain, takewhile
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from incparse.applications.lattice import (
    FALSE_START,
    RESTART,
    Arc,
    Candidate,
    Lattice,
    Result,
    Weights,
)
from incparse.batching import chunks
from incparse.language.model import END, LanguageModel, Prefetching, Prefix, Remembering
from incparse.progress import report_progress

WIDTH, COUNT, MARGIN = 6, 10, 6.0
_PREFIXES_AT_ONCE = 400
_SCORE = attrgetter("score")


class _Path(NamedTuple):
    score: float  # without the language model's part for the open sentence
    language: float  # of the closed sentences and the false starts
    checksum: int  # of the output so far; of paths with equal outputs, only the best is kept
    arc: Arc | None = None
    before: _Path | None = None


@dataclass
class _State:
    words: tuple[str, ...]  # of the open sentence
    prefix: Prefix
    paths: list[_Path] = field(default_factory=list)
    score: float = float("-inf")  # of the best path, with the open sentence


@dataclass
class _Move:
    """One state that is being extended along one arc."""

    lattice: int
    state: _State
    arc: Arc
    tokens: tuple[str, ...]
    prefix: Prefix
    closed: float = 0.0  # log probability of the sentences that it ends, and of its false starts
    forks: list[Prefix] = field(default_factory=list)  # where a false start began

    def next_token(self, tokens: Iterator[str]) -> str:
        """The next token to read, or "" at the end. It opens and closes any false starts first."""
        while (token := next(tokens, "")) in (FALSE_START, RESTART):
            if token == FALSE_START:
                self.forks.append(self.prefix)
            else:
                abandoned, self.prefix = self.prefix, self.forks.pop()
                self.closed += abandoned.log_probability - self.prefix.log_probability
        return token


class _NoLanguageModel:
    """It gives every string the log probability 0, and serves as its own prefix."""

    log_probability = 0.0

    def start(self) -> Prefix:
        return self

    def extend(self, prefixes: Sequence[Prefix], tokens: Sequence[str]) -> Sequence[Prefix]:
        return prefixes


def decode(
    lattices: Sequence[Lattice],
    model: LanguageModel | None,
    weights: Weights = Weights(),  # noqa: B008
    width: int = WIDTH,
    count: int = COUNT,
    margin: float = MARGIN,
) -> list[Result]:
    """Up to `count` candidates with different texts for each lattice.

    A node keeps `width` states, and drops any state or arc that is `margin` nats behind its best.
    The margin grows with the language model's weight, if that is above 1. Arcs into the last node
    are never dropped, so a list of candidates is scored exactly. With no model, the channel decides
    alone.
    """
    margin *= max(1.0, weights.language)
    order = sorted(range(len(lattices)), key=lambda index: len(lattices[index].arcs))
    results: dict[int, Result] = {}

    def prefixes(index: int) -> int:
        return max([width, *map(len, lattices[index].arcs)])

    for batch in chunks(order, prefixes, _PREFIXES_AT_ONCE):
        search = _Search([lattices[index] for index in batch], model, weights, count)
        results.update(zip(batch, search.run(width, margin), strict=True))
    return [results[index] for index in range(len(lattices))]


class _Search:
    def __init__(
        self, lattices: list[Lattice], model: LanguageModel | None, weights: Weights, count: int
    ) -> None:
        self.lattices, self.weights, self.count = lattices, weights, count
        self.has_model = model is not None
        self.model = _NoLanguageModel() if model is None else model
        self.start = self.model.start()
        self.remembering = model if isinstance(model, Remembering) else None
        self.prefetching = model if isinstance(model, Prefetching) else None
        # By lattice and node, then by the words of the open sentence.
        self.states: dict[tuple[int, int], dict[tuple[str, ...], _State]] = defaultdict(dict)
        for index in range(len(lattices)):
            self.states[index, 0][()] = _State((), self.start, [_Path(0.0, 0.0, 0)], 0.0)

    def run(self, width: int, margin: float) -> list[Result]:
        for node in range(max(len(lattice.arcs) for lattice in self.lattices)):
            moves = [
                move
                for index, lattice in enumerate(self.lattices)
                if node < len(lattice.arcs)
                for move in self._moves(index, node, width, margin)
            ]
            self._prefetch(moves)
            self._read(moves)
            for move in moves:
                self._arrive(move)
        return [self._result(index) for index in range(len(self.lattices))]

    def _moves(self, index: int, node: int, width: int, margin: float) -> list[_Move]:
        arcs = self.lattices[index].arcs
        states = nlargest(width, self.states.pop((index, node), {}).values(), key=_SCORE)
        # The best channel score into each node. The bonus is left out, because it offsets the
        # language model's cost of the arc, which is not known yet.
        best: dict[int, float] = {}
        for arc in arcs[node]:
            best[arc.target] = max(best.get(arc.target, float("-inf")), arc.channel)
        moves = []
        for state in states:
            state.paths = self._best_paths(state)
            for arc in arcs[node]:
                behind = states[0].score - state.score + best[arc.target] - arc.channel
                if arc.target == len(arcs):
                    moves.append(_Move(index, state, arc, (*arc.tokens, END), state.prefix))
                elif behind <= margin:
                    moves.append(_Move(index, state, arc, arc.tokens, state.prefix))
        return moves

    def _prefetch(self, moves: list[_Move]) -> None:
        if not self.prefetching:
            return
        alike = defaultdict(list)
        for move in moves:
            alike[id(move.prefix)].append(move)
        groups = list(alike.values())
        branches = [chain(*(_branches(move.tokens) for move in group)) for group in groups]
        ready = self.prefetching.prefetch([group[0].prefix for group in groups], branches)
        for group, prefix in zip(groups, ready, strict=True):
            for move in group:
                move.prefix = prefix

    def _read(self, moves: list[_Move]) -> None:
        """Extend each move's prefix by its tokens. Equal extensions are computed once."""
        unread = [(move, iter(move.tokens)) for move in moves]
        while unread:
            report_progress()
            steps = [
                (move, rest, token) for move, rest in unread if (token := move.next_token(rest))
            ]
            wanted = {(id(move.prefix), token): move.prefix for move, _, token in steps}
            prefixes, tokens = list(wanted.values()), [token for _, token in wanted]
            longer = self.model.extend(prefixes, tokens) if steps else ()
            found = dict(zip(wanted, longer, strict=True))
            starts: dict[tuple[int, int], Prefix] = {}  # by arc: that of its best move
            for move, _, token in steps:
                move.prefix = found[id(move.prefix), token]
                if token == END:
                    move.closed += move.prefix.log_probability
                    arc = move.lattice, id(move.arc)
                    move.prefix = starts.setdefault(arc, self._start_after(move.prefix))
            unread = [(move, rest) for move, rest, _ in steps]

    def _start_after(self, ended: Prefix) -> Prefix:
        return self.remembering.start_after(ended) if self.remembering else self.start

    def _arrive(self, move: _Move) -> None:
        """Add the move's paths to the state that they reach at the arc's target node."""
        arc = move.arc
        words = _sentences((*move.state.words, *move.tokens))[-1] if self.has_model else ()
        states = self.states[move.lattice, arc.target]
        state = states.get(words) or states.setdefault(words, _State(words, move.prefix))
        gain = self._gain(arc) + self.weights.language * move.closed
        text = arc.text.encode(errors="surrogatepass")
        for path in move.state.paths:
            language, checksum = path.language + move.closed, crc32(text, path.checksum)
            state.paths.append(_Path(path.score + gain, language, checksum, arc, path))
        open_sentence = self.weights.language * move.prefix.log_probability
        if (score := move.state.paths[0].score + gain + open_sentence) > state.score:
            state.score, state.prefix = score, move.prefix

    def _gain(self, arc: Arc) -> float:
        return arc.channel + self.weights.bonus * arc.units + self.weights.rarity * arc.rarity

    def _best_paths(self, state: _State) -> list[_Path]:
        distinct: dict[int, _Path] = {}
        for path in sorted(state.paths, key=_SCORE, reverse=True):
            distinct.setdefault(path.checksum, path)
        return list(distinct.values())[: self.count]

    def _result(self, index: int) -> Result:
        lattice = self.lattices[index]
        paths = self._best_paths(self.states[index, len(lattice.arcs)][()])
        return Result(lattice.observed, [_candidate(path) for path in paths])


def _candidate(last: _Path) -> Candidate:
    arcs, path = [], last
    while path.arc and path.before:
        arcs.append(path.arc)
        path = path.before
    arcs.reverse()
    sentences = _sentences(tuple(token for arc in arcs for token in arc.tokens))
    return Candidate(
        text="".join(arc.text for arc in arcs),
        sentences=tuple(filter(None, sentences)),
        channel=sum(arc.channel for arc in arcs),
        language=float(last.language),
        units=sum(arc.units for arc in arcs),
        score=float(last.score),
        rarity=sum(arc.rarity for arc in arcs),
    )


def _branches(tokens: tuple[str, ...]) -> Iterator[list[str]]:
    """The token sequences that are read before any END: each false start, and the kept text."""
    run: list[str] = []
    forks = []
    for token in takewhile(END.__ne__, tokens):
        if token == FALSE_START:
            forks.append(len(run))
        elif token == RESTART:
            yield run
            run = run[: forks.pop()]
        else:
            run.append(token)
    yield run


def _sentences(tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Split at each END, and drop the false starts. The last sentence is open, or empty."""
    if END not in tokens and RESTART not in tokens:
        return [tokens]
    sentences: list[list[str]] = [[]]
    for token in tokens:
        if token in (END, FALSE_START):
            sentences.append([])
        elif token == RESTART:
            sentences.pop()
        else:
            sentences[-1].append(token)
    return [tuple(sentence) for sentence in sentences]
