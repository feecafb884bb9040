"""Any causal language model of Hugging Face as a word encoder, and as a predictor of words.

Whole sentences go through the model's ordinary forward pass. Single tokens take the faster route
of packed.py where that is known to be right, and otherwise the text is read again from its start.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.batching import batches_by_length, chunks
from incparse.models.encoders import packed
from incparse.models.encoders.pieces import Past, Piece, PieceTokenizer, Window, windows
from incparse.models.encoders.protocol import END, Branches
from incparse.models.layers import array, linear_from, rows_of
from incparse.text.spacing import Spacing
from incparse.text.tokenized import Sentence, respaced

_LARGEST_WINDOW = 2048  # positions, for a model that allows more or states no limit
_BATCH_PIECES = 600


class CausalState(NamedTuple):
    """Making one runs no network. Pieces are read when a vector or a probability is asked for."""

    past: Past
    last_token: Sequence[Window]  # the windows that hold its pieces; none at a sentence's start
    spacing: Spacing
    prefetched: dict[str, "CausalState"]  # the state after each token that was read ahead


class CausalEncoder:
    """A WordEncoder. A token's vector is the network's output at its last piece.

    The empty prefix has a vector of zeros. Each token is cut into pieces by itself, so that no
    piece holds part of a later token. It is not a torch module, so its weights are not saved.
    """

    def __init__(self, tokenizer: PieceTokenizer, network: Any) -> None:
        """`network` is a model without its head."""
        self.tokenizer, self.network = tokenizer, network
        self.width: int = network.get_input_embeddings().embedding_dim
        config = network.config
        positions = getattr(config, "max_position_embeddings", None) or _LARGEST_WINDOW
        self._window = min(positions, _LARGEST_WINDOW)
        # A packed mask would override the short attention span that some layers have.
        span = getattr(config, "sliding_window", None) or self._window
        self._packed_positions = span if config.model_type in packed.ARCHITECTURES else 0

    def encode(self, sentences: Sequence[Sentence], earlier: Sequence[str] = ()) -> Tensor:
        all_windows: list[Window] = []
        rows, total = [], 0  # row 0 is the zeros, and row n the nth new piece of all
        for sentence, past in zip(sentences, self._pasts(sentences, earlier), strict=True):
            texts = _typed_tokens(sentence, continues=len(past) > 1)
            pieces = [self._cut(text, at > 0 or len(past) > 1) for at, text in enumerate(texts)]
            all_windows += windows(past, list(chain(*pieces)), self._window)
            rows += [0, *(total + end for end in accumulate(map(len, pieces)))]
            total += sum(map(len, pieces))
        outputs = self._forward([window.past for window in all_windows])
        new = [each[len(each) - it.new :] for each, it in zip(outputs, all_windows, strict=True)]
        return torch.cat([new[0].new_zeros(1, self.width), *new])[rows]

    def start(self, earlier: str = "") -> CausalState:
        state = CausalState(self._past_of(earlier), (), Spacing(), {})
        self._read([state.past])  # now, so that threads may share the state
        return state

    def extend(self, states: Sequence[CausalState], tokens: Sequence[str]) -> list[CausalState]:
        return [self._after(state, token) for state, token in zip(states, tokens, strict=True)]

    def vectors(self, states: Sequence[CausalState]) -> Tensor:
        self._read([state.past for state in states if state.last_token])
        zeros = torch.zeros(self.width, device=self.network.device)
        return torch.stack(
            [self._last_output(it.past) if it.last_token else zeros for it in states]
        )

    def prefetch(
        self, states: Sequence[CausalState], branches: Sequence[Branches]
    ) -> list[CausalState]:
        """One pass reads all the branches. A pass for each token would spend most of its time
        fetching the weights from memory."""
        roots, ends = [state._replace(prefetched={}) for state in states], []
        for root, runs in zip(roots, branches, strict=True):
            for tokens in runs:
                state = root
                for token in tokens:
                    state = state.prefetched.setdefault(token, self._after(state, token))
                ends.append(self._needed(state.past))
        self._read(ends)
        return roots

    def _needed(self, past: Past) -> Past:
        """The pieces that `prefetch` reads, of a branch that ends in `past`."""
        return past

    def _after(self, state: CausalState, token: str) -> CausalState:
        if token in state.prefetched:
            return state.prefetched[token]
        if token == END:
            return CausalState(state.past, (), Spacing(), {})
        spacing, text = state.spacing.after(token)
        continues = len(state.past) > 1
        if continues and not state.last_token:  # a space separates two sentences
            text = " " + text
        added = windows(state.past, self._cut(text, continues), self._window)
        return CausalState(added[-1].past, added, spacing, {})

    def _cut(self, token: str, continues: bool) -> list[int]:
        return self.tokenizer.numbers(token, continues)

    def _past_of(self, text: str) -> Past:
        numbers = self.tokenizer.cut(text.strip(), continues=False)[0] if text else []
        return windows((Piece(self.tokenizer.start_symbol, 0),), numbers, self._window)[-1].past

    def _pasts(self, sentences: Sequence[Sentence], earlier: Sequence[str]) -> list[Past]:
        return [self._past_of(text) for text in earlier or [""] * len(sentences)]

    def _can_pack(self, past: Past) -> bool:
        return past[-1].position < self._packed_positions

    def _read(self, pasts: Sequence[Past]) -> list[Piece]:
        return packed.read(self.network, filter(self._can_pack, pasts))

    def _last_output(self, past: Past) -> Tensor:
        return past[-1].hidden if self._can_pack(past) else self._forward([past])[0][-1]

    def _numbers(self, past: Past) -> Tensor:
        return torch.tensor([piece.number for piece in past], device=self.network.device)

    def _forward(self, pasts: Sequence[Past]) -> list[Tensor]:
        """[pieces, width] for each past. Padding follows the pieces, so it needs no mask."""
        outputs = {}
        for batch in batches_by_length([len(past) for past in pasts], _BATCH_PIECES):
            numbers = [self._numbers(pasts[index]) for index in batch]
            padded = nn.utils.rnn.pad_sequence(numbers, batch_first=True)
            for index, output in zip(batch, self.network(padded, use_cache=False)[0], strict=True):
                outputs[index] = output[: len(pasts[index])]
        return [outputs[index] for index in range(len(pasts))]


class CausalPredictor(CausalEncoder):
    """A WordPredictor. A token's probability is the product of those of its pieces."""

    def __init__(self, tokenizer: PieceTokenizer, model: Any) -> None:
        """`model` has its head. It is frozen, and its linear layers are replaced by faster ones."""
        self.model = model.eval().requires_grad_(False)
        _use_fast_linear_layers(model)
        super().__init__(tokenizer, model.base_model)

    @torch.no_grad()
    def score(self, sentences: Sequence[Sentence], earlier: Sequence[str] = ()) -> list[np.ndarray]:
        """The text is cut as typed, so a piece may span tokens. It counts for the first of them."""
        all_windows: list[Window] = []
        owners = []  # for each sentence, the token of each piece
        for sentence, past in zip(sentences, self._pasts(sentences, earlier), strict=True):
            texts = _typed_tokens(sentence, continues=len(past) > 1)
            numbers, starts = self.tokenizer.cut("".join(texts), continues=len(past) > 1)
            all_windows += windows(past, numbers, self._window)
            borders = np.cumsum([len(text) for text in texts[:-1]])
            owners.append(np.searchsorted(borders, starts, side="right"))
        scores = np.concatenate(self._score_windows(all_windows))
        by_sentence = np.split(scores, np.cumsum([len(each) for each in owners[:-1]], dtype=int))
        return [
            np.bincount(owner, pieces, len(sentence.tokens))
            for sentence, owner, pieces in zip(sentences, owners, by_sentence, strict=True)
        ]

    @torch.no_grad()
    def score_last_tokens(self, states: Sequence[CausalState]) -> np.ndarray:
        totals = np.zeros(len(states))
        packable: list[tuple[int, Window]] = []
        for place, state in enumerate(states):
            for window in state.last_token:
                # Packing would hold the keys and values of a very long token in memory.
                if self._can_pack(window.past) and 0 < window.new <= packed.PIECES_AT_ONCE:
                    packable.append((place, window))
                else:
                    totals[place] += self._score_windows([window])[0].sum()
        if packable:
            owners = [place for place, window in packable for _ in range(window.new)]
            np.add.at(totals, owners, self._score_packed([window for _, window in packable]))
        return totals

    def shortened(self, state: CausalState, pieces: int) -> CausalState:
        """Pieces that were read already keep their keys, values and positions."""
        start, *rest = state.past  # models rely on attending to the start symbol, so it stays
        return state._replace(past=(start, *rest[-pieces:]), prefetched={})

    def _needed(self, past: Past) -> Past:
        """A piece predicts the next one, so the last waits until a token follows it."""
        return past[:-1] or past

    def _score_windows(self, all_windows: Sequence[Window]) -> list[np.ndarray]:
        """The log probability of each new piece, from the ordinary forward pass."""
        scores = []
        for window, logits in zip(all_windows, self._logits(all_windows), strict=True):
            wanted = self._numbers(window.past)[len(window.past) - window.new :]
            costs = nn.functional.cross_entropy(logits, wanted, reduction="none")
            scores.append(-array(costs).astype(float))
        return scores

    def _logits(self, all_windows: Sequence[Window]) -> Iterator[Tensor]:
        """[new pieces, vocabulary] for each window: one at a time, because they are large."""
        pasts = [window.past for window in all_windows]
        if self.model.config.model_type in packed.ARCHITECTURES:
            for window, outputs in zip(all_windows, self._forward(pasts), strict=True):
                yield self._head(outputs[-window.new - 1 : -1])
        else:  # only the model knows what its head does
            for past, new in all_windows:
                logits = self.model(self._numbers(past)[None], use_cache=False).logits
                yield logits[0, -new - 1 : -1]

    def _score_packed(self, all_windows: Sequence[Window]) -> np.ndarray:
        """The log probability of each new piece. No piece keeps its logits, which are large:
        it keeps their total, and the one logit that is wanted is computed again."""
        self._read([window.past[:-1] for window in all_windows])
        pairs = [pair for past, new in all_windows for pair in pairwise(past[-new - 1 :])]
        before, numbers = [pair[0] for pair in pairs], np.array([pair[1].number for pair in pairs])
        head = self.model.get_output_embeddings()
        logits = (torch.stack([it.hidden for it in before]) * rows_of(head.weight, numbers)).sum(1)
        if head.bias is not None:
            logits += rows_of(head.bias, numbers)
        return np.asarray(array(self._capped(logits)) - [piece.log_total for piece in before])

    def _read(self, pasts: Sequence[Past]) -> list[Piece]:
        pieces = super()._read(pasts)
        for batch in chunks(pieces, lambda _: 1, _BATCH_PIECES):
            totals = self._head(torch.stack([piece.hidden for piece in batch])).logsumexp(dim=1)
            for piece, total in zip(batch, totals.tolist(), strict=True):
                piece.log_total = total
        return pieces

    def _head(self, outputs: Tensor) -> Tensor:
        return self._capped(self.model.get_output_embeddings()(outputs))

    def _capped(self, logits: Tensor) -> Tensor:
        """Gemma 2 squeezes its logits into a fixed range."""
        cap = getattr(self.model.config, "final_logit_softcapping", None)
        return (logits / cap).tanh() * cap if cap else logits


def _use_fast_linear_layers(model: nn.Module) -> None:
    from transformers.pytorch_utils import Conv1D

    for name, layer in list(model.named_modules()):
        if type(layer) in (nn.Linear, Conv1D):  # GPT-2's Conv1D is a transposed linear layer
            weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
            model.set_submodule(name, linear_from(weight, layer.bias))


def _typed_tokens(sentence: Sentence, continues: bool) -> list[str]:
    """Each token as typed, led by one space if any white space or earlier text precedes it."""
    tokens = (sentence if sentence.typed else respaced(sentence.words)).tokens
    spaced = [continues, *(after.start > before.end for before, after in pairwise(tokens))]
    return [" " * space + token.text for space, token in zip(spaced, tokens, strict=True)]
