"""The left-to-right reader of words: an LSTM, and what the other parts take from it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from incparse.grammar.ragged import ranges
from incparse.models.generative.forms import CLUE_BUCKETS
from incparse.models.generative.words import CASING_WIDTH, UNKNOWN, Words
from incparse.models.layers import Linear, index_on, rows_of, silent, summed_rows, table
from incparse.models.network import Settings

BOUNDARY = " "  # a token that no word can be; it follows each sentence


class Prefixes(NamedTuple):
    """One row for each prefix of each sentence, the empty one included.

    Row r has read everything before token r, so row r + 1 is the first to know that token.
    """

    leaf: Tensor  # the last word, as a subtree
    first: Tensor  # for a node that starts with the last word
    latest: Tensor  # for a node whose latest child starts with the last word
    attach: Tensor  # to attach the last word
    predict: Tensor  # to predict the next tag and class of word
    guess: Tensor  # to predict the next form within its class
    casing: Tensor


class Reader(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        given, memory = settings["form_width"] + settings["clue_width"], settings["lstm_width"]
        self.memory_width: int = memory
        self.clues = table(CLUE_BUCKETS, settings["clue_width"], scale=0.1)
        self.lstm = nn.ModuleList([nn.LSTM(given, memory), nn.LSTM(memory, memory)])
        self.dropout = nn.Dropout(settings["dropout"])
        self.word_dropout = settings["word_dropout"]
        self.sizes = [settings["subtree_width"], *4 * [settings["node_width"]]]
        self.sizes += [settings["form_width"], CASING_WIDTH]
        self.outputs = Linear(given + memory, sum(self.sizes))
        if hints := settings.get("hint_width"):
            self.hint = nn.Sequential(
                nn.Dropout(settings["dropout"]),
                Linear(hints, memory),
                nn.GELU(),
                silent(Linear(memory, given + memory)),
            )

    def forward(
        self, words: Words, embedding: Tensor, lengths: np.ndarray, hints: Tensor | None
    ) -> Prefixes:
        """`lengths` count the boundary. `hints` are a pretrained model's states, one a row."""
        number, clues = np.roll(words.number, 1), np.roll(words.clues, 1, axis=0)
        given, hinted = self._given(number, clues, embedding, hints)
        sentence, position = ranges(np.zeros_like(lengths), lengths)
        cells = position * len(lengths) + sentence
        padded = given.new_zeros(int(lengths.max()) * len(lengths), given.shape[1])
        padded = padded.index_copy(0, index_on(given, cells), given)
        lower = self.lstm[0](padded.view(-1, len(lengths), given.shape[1]))[0]
        memory = rows_of((lower + self.lstm[1](lower)[0]).flatten(0, 1), cells)
        outputs = self.outputs(torch.cat([given, self.dropout(memory + hinted)], dim=1))
        return Prefixes(*(part.float().contiguous() for part in self.prefixes(outputs)))

    def step(
        self, words: Words, embedding: Tensor, memory: Tensor | None, hints: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """One more token for each of some prefixes: the outputs, and the memory to go on from."""
        given, hinted = self._given(words.number, words.clues, embedding, hints)
        if memory is None:
            memory = given.new_zeros(len(given), 4, self.memory_width)
        before = memory.unbind(1)
        # The layers' own call would repack their weights for each token.
        lower = torch.lstm_cell(given, before[:2], *self.lstm[0].parameters())
        upper = torch.lstm_cell(lower[0], before[2:], *self.lstm[1].parameters())
        outputs = self.outputs(torch.cat([given, lower[0] + upper[0] + hinted], dim=1))
        return outputs, torch.stack([*lower, *upper], dim=1)

    def prefixes(self, outputs: Tensor) -> Prefixes:
        return Prefixes(*outputs.split(self.sizes, dim=1))

    def _given(
        self, number: np.ndarray, clues: np.ndarray, embedding: Tensor, hints: Tensor | None
    ) -> tuple[Tensor, Tensor | float]:
        """The LSTM's input, and what the hints add to its output."""
        if self.training:  # so that the reader learns to cope with unknown words
            rate = self.word_dropout * np.sqrt(number / len(embedding))
            number = np.where(torch.rand(len(number)).numpy() < rate, UNKNOWN, number)
        given = torch.cat([rows_of(embedding, number), summed_rows(self.clues, clues)], dim=1)
        given = self.dropout(given)
        if hints is None:
            return given, 0.0
        hint = self.hint(hints)
        return given + hint[:, : given.shape[1]], hint[:, given.shape[1] :]
