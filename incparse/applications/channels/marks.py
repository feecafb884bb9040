"""The channel of `commas`, `boundaries` and `speech`: where marks and capitals were deleted.

A small two-way LSTM guesses the mark before each token, and the token's capitals. It reads either
a sentence that lacks only its commas, or a *bare* transcript: lower-case words and nothing else.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from incparse.applications.calibration.tuning import assets
from incparse.models.generative.forms import Casing, as_bytes, describe

STOPS = (".", "?")
MARKS = ("", ",", *STOPS)
EDGE = " "  # a token that no word can be; it stands on both sides of the text
FORM_WIDTH = 64
_CLUE_BUCKETS, _CLUE_WIDTH, _MEMORY = 2048, 32, 160
_LEVELS_A_DEVIATION = 9  # of a stored row of weights
_SIGNS = frozenset("$%&£€")  # spoken as words


class Guess(NamedTuple):
    marks: np.ndarray  # log probabilities of MARKS before each token, and after the last
    casings: np.ndarray  # of each token, were it inside a sentence


class MarkTagger(nn.Module):
    def __init__(self, forms: Sequence[str]) -> None:
        """The first form stands for all that are not listed."""
        super().__init__()
        self.numbers = {form: number for number, form in enumerate(forms)}
        self.forms = nn.Embedding(len(forms), FORM_WIDTH)
        self.clues = nn.Embedding(_CLUE_BUCKETS, _CLUE_WIDTH)
        self.lstm = nn.LSTM(FORM_WIDTH + _CLUE_WIDTH, _MEMORY, 2, bidirectional=True)
        self.output = nn.Linear(2 * _MEMORY, len(MARKS) + len(Casing))

    def encode(self, token: str, bare: bool) -> list[int]:
        """The number of its form, then those of its clues."""
        form, _, _, (*spelling, shape) = describe(token.lower() if bare else token)
        clues = [crc32(as_bytes(f"{bare} {shape}")), *spelling[1:3]]
        return [self.numbers.get(form, 0), *(clue % _CLUE_BUCKETS for clue in clues)]

    def embed(self, codes: Tensor) -> Tensor:
        return torch.cat([self.forms(codes[..., 0]), self.clues(codes[..., 1:]).sum(-2)], dim=-1)

    @torch.inference_mode()
    def guess(self, texts: Sequence[Sequence[str]], bare: bool) -> list[Guess]:
        if not texts:
            return []
        codes = [[self.encode(token, bare) for token in (EDGE, *text, EDGE)] for text in texts]
        given = [self.embed(torch.tensor(each)) for each in codes]
        states = unpack_sequence(self.lstm(pack_sequence(given, enforce_sorted=False))[0])
        scores = (self.output(each[1:]).split(len(MARKS), dim=1) for each in states)
        return [
            Guess(marks.log_softmax(1).double().numpy(), casings[:-1].argmax(1).numpy())
            for marks, casings in scores
        ]

    def save(self, file: Path) -> None:
        """Weights are rounded to small integers, with a scale for each row."""
        arrays = {"spellings": np.frombuffer("\n".join(self.numbers).encode(), np.uint8)}
        for name, weights in self.state_dict().items():
            values = weights.numpy()
            spread = np.sqrt((values**2).mean(-1, keepdims=True))
            scale = (spread / _LEVELS_A_DEVIATION).astype(np.float16)
            arrays[name] = np.rint(values / scale).clip(-127, 127).astype(np.int8)
            arrays[f"{name}.scale"] = scale
        np.savez_compressed(file, allow_pickle=False, **arrays)


@cache
def mark_tagger() -> MarkTagger:
    with np.load(assets() / "marks.npz") as arrays:
        tagger = MarkTagger(arrays["spellings"].tobytes().decode().split("\n"))
        weights = {
            name: torch.from_numpy(arrays[name] * arrays[f"{name}.scale"].astype(np.float32))
            for name in tagger.state_dict()
        }
    tagger.load_state_dict(weights)
    return tagger.eval()


def is_spoken(token: str) -> bool:
    """Whether a transcript would keep it."""
    return token in _SIGNS or any(character.isalnum() for character in token)


def recased(token: str, casing: int, opens_sentence: bool = False) -> str:
    if casing == Casing.UPPER:
        return token.upper()
    return token.capitalize() if opens_sentence or casing != Casing.LOWER else token.lower()
