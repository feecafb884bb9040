"""The channel of `commas`, `boundaries` and `speech`: where marks and capitals were deleted.

A small bidirectional LSTM predicts the punctuation mark before each token, and the token's casing.
It reads either a sentence that lacks only its commas, or a *bare* transcript, which has lower-case
words and nothing else.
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

from incparse.applications.calibration.weights import application_assets
from incparse.applications.channels.sources import is_word
from incparse.models.generative.forms import Casing, as_bytes, describe

MARK_TAGGER = "marks.npz"
STOPS = (".", "?")
MARKS = ("", ",", *STOPS)
EDGE = " "  # the token before and after the text; no real token contains a space
FORM_WIDTH = 64
_FEATURE_BUCKETS, _FEATURE_WIDTH, _LSTM_WIDTH = 2048, 32, 160
_LEVELS_PER_DEVIATION = 9  # stored weights are rounded to a ninth of their row's root mean square
_SIGNS = frozenset("$%&£€")  # spoken as words


class MarkScores(NamedTuple):
    marks: np.ndarray  # log probabilities of MARKS before each token, and after the last
    casings: np.ndarray  # of each token, supposing that it does not start a sentence


class MarkTagger(nn.Module):
    def __init__(self, forms: Sequence[str]) -> None:
        """The first form stands for all that are not listed."""
        super().__init__()
        self.numbers = {form: number for number, form in enumerate(forms)}
        self.forms = nn.Embedding(len(forms), FORM_WIDTH)
        self.clues = nn.Embedding(_FEATURE_BUCKETS, _FEATURE_WIDTH)  # spelling features
        self.lstm = nn.LSTM(FORM_WIDTH + _FEATURE_WIDTH, _LSTM_WIDTH, 2, bidirectional=True)
        self.output = nn.Linear(2 * _LSTM_WIDTH, len(MARKS) + len(Casing))

    def encode(self, token: str, bare: bool) -> list[int]:
        """The index of the token's form, then the hashed features of its shape and its suffixes."""
        form, _, _, (*spelling, shape) = describe(token.lower() if bare else token)
        features = [crc32(as_bytes(f"{bare} {shape}")), *spelling[1:3]]
        return [self.numbers.get(form, 0), *(each % _FEATURE_BUCKETS for each in features)]

    def embed(self, codes: Tensor) -> Tensor:
        return torch.cat([self.forms(codes[..., 0]), self.clues(codes[..., 1:]).sum(-2)], dim=-1)

    @torch.inference_mode()
    def predict(self, texts: Sequence[Sequence[str]], bare: bool) -> list[MarkScores]:
        if not texts:
            return []
        codes = [[self.encode(token, bare) for token in (EDGE, *text, EDGE)] for text in texts]
        given = [self.embed(torch.tensor(each)) for each in codes]
        states = unpack_sequence(self.lstm(pack_sequence(given, enforce_sorted=False))[0])
        scores = (self.output(each[1:]).split(len(MARKS), dim=1) for each in states)
        return [
            MarkScores(marks.log_softmax(1).double().numpy(), casings[:-1].argmax(1).numpy())
            for marks, casings in scores
        ]

    def save(self, file: Path) -> None:
        """Weights are rounded to small integers, with a scale for each row."""
        arrays = {"spellings": np.frombuffer("\n".join(self.numbers).encode(), np.uint8)}
        for name, weights in self.state_dict().items():
            values = weights.numpy()
            spread = np.sqrt((values**2).mean(-1, keepdims=True))
            scale = (spread / _LEVELS_PER_DEVIATION).astype(np.float16)
            arrays[name] = np.rint(values / scale).clip(-127, 127).astype(np.int8)
            arrays[f"{name}.scale"] = scale
        np.savez_compressed(file, allow_pickle=False, **arrays)


@cache
def mark_tagger() -> MarkTagger:
    with np.load(application_assets() / MARK_TAGGER) as arrays:
        tagger = MarkTagger(arrays["spellings"].tobytes().decode().split("\n"))
        weights = {
            name: torch.from_numpy(arrays[name] * arrays[f"{name}.scale"].astype(np.float32))
            for name in tagger.state_dict()
        }
    tagger.load_state_dict(weights)
    return tagger.eval()


def is_spoken(token: str) -> bool:
    """Whether a transcript would keep the token."""
    return token in _SIGNS or is_word(token)


def recased(token: str, casing: int, opens_sentence: bool = False) -> str:
    if casing == Casing.UPPER:
        return token.upper()
    return token.capitalize() if opens_sentence or casing != Casing.LOWER else token.lower()
