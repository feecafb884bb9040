"""A pretrained left-to-right language model: its tuned middle layer, and its own surprisal."""

import math
import threading
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.jobs.batching import alike_batches, chunks
from incparse.models.encoders.pretrained import pretrained
from incparse.models.generative.pieces import Past, longer, read
from incparse.models.generative.reader import BOUNDARY
from incparse.models.generative.tuning import lower_layers
from incparse.models.layers import array, linear_from, rows_of
from incparse.text.spacing import Spacing
from incparse.text.tokenized import Sentence, respaced

_WINDOW = 1000  # pieces read at once; a longer sentence starts afresh
_REMEMBERED = 48  # pieces of earlier sentences
_BATCH_PIECES = 600
_PIECES_PER_TOKEN = 16  # more than this tell the parser nothing new


class Context(NamedTuple):
    """What the language model holds after a prefix."""

    spacing: Spacing
    lower: Past  # of the tuned lower layers
    whole: Past  # its last piece is read only when a token follows, so pruned prefixes cost less
    newest: int  # how many of those are the last token's
    ahead: dict[str, "Context"]  # after each token that was foreseen


class LanguageModel:
    """Not a torch module: of its weights, only `additions` are ours."""

    def __init__(self, name: str, layers: int, tuned: int, rank: int) -> None:
        self.tokenizer, self.model = pretrained(name, predicts_words=True)
        self.model.eval().requires_grad_(False)
        _use_our_layers(self.model)
        self.width: int = self.model.config.hidden_size
        self._lower_layers, self.additions = lower_layers(
            self.model.base_model, layers, tuned, rank
        )
        self._tokenizing = threading.Lock()  # a fast tokeniser is not safe to share

    def to(self, *arguments: Any, **options: Any) -> None:
        for network in (self.model, self._lower_layers):
            network.to(*arguments, **options)

    def states(self, sentences: Sequence[Sentence]) -> Tensor:
        """A row for each prefix of each sentence, the empty one being zeros.

        Tokens are cut into pieces one by one, so that no piece holds part of a later token.
        """
        pieces = self._encode([each for one in sentences for each in _spaced(_as_typed(one))])
        tokens = iter(each[-_PIECES_PER_TOKEN:] for each in pieces.input_ids)
        sequences, rows, total = [], [], 0
        for sentence in sentences:
            rows.append(0)
            sequence: list[int] = []
            for _ in sentence.tokens:
                sequence += next(tokens)
                rows.append(total + len(sequence))
            sequences.append(sequence)
            total += len(sequence)
        states = [state[1:] for state in self._read(self._lower_layers, sequences)[1]]
        return torch.cat([states[0].new_zeros(1, self.width), *states])[rows]

    @torch.no_grad()
    def surprisals(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """Bits a token, from the text as typed. A piece counts for the token that it starts in."""
        typed = [_as_typed(sentence) for sentence in sentences]
        encoded = self._encode(["".join(_spaced(sentence)) for sentence in typed])
        head, costs = self.model.get_output_embeddings(), []
        for window, state in zip(
            *self._read(self.model.base_model, encoded.input_ids), strict=True
        ):
            costs.append(
                nn.functional.cross_entropy(head(state[:-1]), window[1:], reduction="none")
            )
        bits = iter(array(torch.cat(costs)).astype(float) / math.log(2))
        surprisals = []
        for sentence, offsets in zip(typed, encoded.offset_mapping, strict=True):
            ends = np.cumsum([len(token) for token in _spaced(sentence)])
            owners = np.searchsorted(ends, [start for start, _ in offsets], side="right")
            weights = [next(bits) for _ in offsets]
            surprisals.append(np.bincount(np.minimum(owners, len(ends) - 1), weights, len(ends)))
        return surprisals

    def empty_context(self) -> Context:
        lower, whole = (longer((), [self.tokenizer.eos_token_id]) for _ in range(2))
        read(self._lower_layers, [lower])
        self._read_and_predict([whole])
        return Context(Spacing(), lower, whole, 1, {})

    def next_sentence(self, ended: Context, empty: Context) -> Context:
        """The whole model goes on through the text. The tuned layers know single sentences."""
        if ended.whole[-1].position > _WINDOW * 3 // 4:
            return empty
        first, *rest = ended.whole  # attention with nothing to look for rests on the first
        return empty._replace(whole=(first, *rest[-_REMEMBERED:]))

    def extend(
        self, contexts: Sequence[Context], tokens: Sequence[str]
    ) -> tuple[list[Context], Tensor, np.ndarray]:
        """After each token: the context, its row of `states`, and its own log probability.

        BOUNDARY is not read, and leaves zeros.
        """
        after, guesses = list(contexts), np.zeros(len(tokens))
        hints = contexts[0].lower[0].state.new_zeros(len(tokens), self.width)
        places = [place for place, token in enumerate(tokens) if token != BOUNDARY]
        if places:
            moved, hints[places], guesses[places] = self._extend(
                [contexts[place] for place in places], [tokens[place] for place in places]
            )
            for place, context in zip(places, moved, strict=True):
                after[place] = context
        return after, hints, guesses

    def foresee(
        self, contexts: Sequence[Context], branches: Sequence[Iterable[Sequence[str]]]
    ) -> list[Context]:
        """The same contexts, with what may follow each read in one pass. No result changes.

        A pass for each token would spend most of its time fetching weights.
        """
        roots, ends = [each._replace(ahead={}) for each in contexts], []
        for root, sequences in zip(roots, branches, strict=True):
            for tokens in sequences:
                context = root
                for token in tokens:
                    context = context.ahead.setdefault(token, self._after(context, token))
                ends.append(context)
        self._read_up_to(ends)
        return roots

    def _after(self, context: Context, token: str) -> Context:
        if token in context.ahead:
            return context.ahead[token]
        spacing, text = context.spacing.after(token)
        goes_on = len(context.lower) == 1 < len(context.whole)  # from an earlier sentence
        alone, running = self._encode([text, " " * goes_on + text]).input_ids
        running = running[-_WINDOW:]
        if context.whole[-1].position + len(running) > _WINDOW:
            context = self.empty_context()
        lower = longer(context.lower, alone[-_PIECES_PER_TOKEN:])
        return Context(spacing, lower, longer(context.whole, running), len(running), {})

    def _read_up_to(self, contexts: Sequence[Context]) -> None:
        read(self._lower_layers, [each.lower for each in contexts])
        self._read_and_predict([each.whole[:-1] for each in contexts])

    def _extend(
        self, contexts: list[Context], tokens: list[str]
    ) -> tuple[list[Context], Tensor, np.ndarray]:
        after = list(map(self._after, contexts, tokens))
        self._read_up_to(after)
        pairs = [list(pairwise(each.whole[-each.newest - 1 :])) for each in after]
        before, pieces = zip(*chain.from_iterable(pairs), strict=True)
        head = self.model.get_output_embeddings()
        wanted = rows_of(head.weight, np.array([each.number for each in pieces]))
        scores = array((torch.stack([each.state for each in before]) * wanted).sum(dim=1))
        firsts = np.cumsum([0, *map(len, pairs[:-1])])
        guesses = np.add.reduceat(scores - [each.log_total for each in before], firsts)
        return after, torch.stack([each.lower[-1].state for each in after]), guesses

    def _read_and_predict(self, pasts: list[Past]) -> None:
        head = self.model.get_output_embeddings()
        for batch in chunks(read(self.model.base_model, pasts), lambda _: 1, _BATCH_PIECES):
            totals = head(torch.stack([piece.state for piece in batch])).logsumexp(dim=1)
            for piece, total in zip(batch, totals.tolist(), strict=True):
                piece.log_total = total

    def _encode(self, texts: list[str]) -> Any:
        with self._tokenizing:
            return self.tokenizer(
                texts,
                add_special_tokens=False,
                split_special_tokens=True,
                return_offsets_mapping=True,
            )

    def _read(self, network: Any, sequences: list[list[int]]) -> tuple[list[Tensor], list[Tensor]]:
        """Each window of pieces, led by the start symbol, and the network's states over it."""
        start = self.tokenizer.eos_token_id
        windows = [
            torch.tensor([start, *pieces[first : first + _WINDOW]], device=self.model.device)
            for pieces in sequences
            for first in range(0, len(pieces), _WINDOW)
        ]
        states = {}
        for batch in alike_batches([len(window) for window in windows], _BATCH_PIECES):
            padded = nn.utils.rnn.pad_sequence([windows[index] for index in batch], True)
            for index, state in zip(batch, network(padded, use_cache=False)[0], strict=True):
                states[index] = state[: len(windows[index])]
        return windows, [states[index] for index in range(len(windows))]


def _use_our_layers(model: nn.Module) -> None:
    """They are faster. GPT-2's own kind of layer keeps its weights transposed."""
    from transformers.pytorch_utils import Conv1D

    for name, part in list(model.named_modules()):
        if isinstance(part, Conv1D | nn.Linear):
            weight = part.weight.T if isinstance(part, Conv1D) else part.weight
            model.set_submodule(name, linear_from(weight, part.bias))


def _as_typed(sentence: Sentence) -> Sentence:
    return sentence if sentence.typed else respaced(sentence.words)


def _spaced(sentence: Sentence) -> list[str]:
    """Each token, after one space if any white space precedes it."""
    ends = [sentence.tokens[0].start, *(token.end for token in sentence.tokens)]
    pairs = zip(sentence.tokens, ends, strict=False)
    return [" " * (token.start > end) + token.text for token, end in pairs]
