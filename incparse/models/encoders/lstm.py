"""A two-layer LSTM as a word encoder. It can also read the vectors of a pretrained encoder."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.grammar.ragged import ranges
from incparse.models.encoders.protocol import END, Branches, WordEncoder
from incparse.models.layers import Linear, index_on, rows_of, zeroed
from incparse.text.tokenized import Sentence
from incparse.text.tokens import tokenize


class LstmSizes(NamedTuple):
    inputs: int
    hidden: int
    outputs: int


class LstmState(NamedTuple):
    vector: Tensor
    memory: Tensor  # [4, hidden]: the lower layer's output and cell, then the upper layer's
    pretrained: Any  # the pretrained encoder's state, if there is such an encoder


class LstmEncoder(nn.Module):
    """A WordEncoder. It reads END before each sentence, which gives the empty prefix a vector."""

    def __init__(
        self,
        embed: Callable[[Sequence[str]], Tensor],
        sizes: LstmSizes,
        dropout: float,
        pretrained: WordEncoder[Any] | None = None,
    ) -> None:
        """`embed` turns tokens into [tokens, sizes.inputs]."""
        super().__init__()
        inputs, hidden, self.width = sizes
        self.embed, self.sizes, self.pretrained = embed, sizes, pretrained
        self.lstm = nn.ModuleList([nn.LSTM(inputs, hidden), nn.LSTM(hidden, hidden)])
        self.dropout = nn.Dropout(dropout)
        self.outputs = Linear(inputs + hidden, self.width)
        if pretrained:
            # A few components of a pretrained vector are many times larger than the others,
            # so the vectors are standardised.
            self.pretrained_mean = nn.Buffer(torch.zeros(pretrained.width))
            self.pretrained_spread = nn.Buffer(torch.ones(pretrained.width))
            # The last layer starts at zero, so training begins from the LSTM's own behaviour.
            self.projection = nn.Sequential(
                nn.Dropout(dropout),
                Linear(pretrained.width, hidden),
                nn.GELU(),
                zeroed(Linear(hidden, inputs + hidden)),
            )

    def encode(self, sentences: Sequence[Sentence], earlier: Sequence[str] = ()) -> Tensor:
        tokens = [token for sentence in sentences for token in (END, *sentence.words)]
        pretrained = self.pretrained.encode(sentences, earlier) if self.pretrained else None
        inputs, bypass = self._inputs(tokens, pretrained)

        lengths = np.array([len(sentence.tokens) + 1 for sentence in sentences])
        sentence, position = ranges(np.zeros_like(lengths), lengths)
        cells = position * len(lengths) + sentence  # in a padded table of [positions, sentences]
        padded = inputs.new_zeros(int(lengths.max()) * len(lengths), self.sizes.inputs)
        padded = padded.index_copy(0, index_on(inputs, cells), inputs)

        lower_memory = upper_memory = None
        if earlier:
            memory = torch.stack([self._memory_after(text) for text in earlier], dim=1).split(1)
            lower_memory, upper_memory = memory[:2], memory[2:]
        lower = self.lstm[0](padded.view(-1, len(lengths), self.sizes.inputs), lower_memory)[0]
        upper = self.lstm[1](lower, upper_memory)[0]
        return self._outputs(inputs, rows_of((lower + upper).flatten(0, 1), cells) + bypass)

    def start(self, earlier: str = "") -> LstmState:
        pretrained = self.pretrained.start(earlier) if self.pretrained else None
        return self._step(self._memory_after(earlier)[None], [END], [pretrained])[0]

    def extend(self, states: Sequence[LstmState], tokens: Sequence[str]) -> list[LstmState]:
        pretrained = [state.pretrained for state in states]
        if self.pretrained:
            pretrained = self.pretrained.extend(pretrained, tokens)
        return self._step(torch.stack([state.memory for state in states]), tokens, pretrained)

    def vectors(self, states: Sequence[LstmState]) -> Tensor:
        return torch.stack([state.vector for state in states])

    def prefetch(
        self, states: Sequence[LstmState], branches: Sequence[Branches]
    ) -> list[LstmState]:
        """Only the pretrained encoder is faster when it reads ahead."""
        if not self.pretrained:
            return list(states)
        ready = self.pretrained.prefetch([state.pretrained for state in states], branches)
        return [state._replace(pretrained=each) for state, each in zip(states, ready, strict=True)]

    def _memory_after(self, text: str) -> Tensor:
        if not text:
            return self.outputs.weight.new_zeros(4, self.sizes.hidden)
        state = self.start()
        for token in tokenize(text):
            (state,) = self.extend([state], [token.text])
        return state.memory

    def _step(
        self, memory: Tensor, tokens: Sequence[str], pretrained_states: Sequence[Any]
    ) -> list[LstmState]:
        pretrained = self.pretrained.vectors(pretrained_states) if self.pretrained else None
        inputs, bypass = self._inputs(tokens, pretrained)
        before = memory.unbind(1)
        # Calling an nn.LSTM would repack its weights for each token, which is slow.
        lower = torch.lstm_cell(inputs, before[:2], *self.lstm[0].parameters())
        upper = torch.lstm_cell(lower[0], before[2:], *self.lstm[1].parameters())
        vectors = self._outputs(inputs, lower[0] + upper[0] + bypass)
        after = torch.stack([*lower, *upper], dim=1)
        return list(map(LstmState, vectors, after, pretrained_states))

    def _inputs(
        self, tokens: Sequence[str], pretrained: Tensor | None
    ) -> tuple[Tensor, Tensor | float]:
        """The LSTM's input, and what the pretrained vectors add directly to its output."""
        inputs = self.dropout(self.embed(tokens))
        if pretrained is None:
            return inputs, 0.0
        projected = self.projection((pretrained - self.pretrained_mean) / self.pretrained_spread)
        to_inputs, bypass = projected.split([self.sizes.inputs, self.sizes.hidden], dim=1)
        return inputs + to_inputs, bypass

    def _outputs(self, inputs: Tensor, hidden: Tensor) -> Tensor:
        outputs: Tensor = self.outputs(torch.cat([inputs, self.dropout(hidden)], dim=1))
        return outputs
