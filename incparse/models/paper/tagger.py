"""A small part-of-speech tagger that reads left to right and never looks ahead."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from incparse.models.network import Vocabulary
from incparse.models.settings import Settings
from incparse.text.tokens import plain_form

UNKNOWN = 0  # the number of any word or clue outside the vocabulary

_MOST_WORDS, _MOST_CLUES = 18_000, 3_000
_RUNS = re.compile(r"(.)\1+")


def clues(word: str) -> list[str]:
    """What spelling tells of a word: its shape ("Xx-x", "d.d"), first letters and endings."""
    shape = "".join(
        "X" if sign.isupper() else "x" if sign.isalpha() else "d" if sign.isdigit() else sign
        for sign in word[:20]
    )
    lower = word.lower()
    endings = [f"{length}:{lower[-length:]}" for length in (1, 2, 3, 4)]
    return ["shape:" + _RUNS.sub(r"\1", shape), f"start:{lower[:2]}", *endings]


def tagger_vocabulary(words: Iterable[str]) -> Vocabulary:
    """Words seen once stay unknown, and so teach the tagger what unknown words are like."""
    forms = Counter(map(plain_form, words))
    lowered: Counter[str] = Counter()
    for form, count in forms.items():
        lowered[form.lower()] += count
    seen = Counter(clue for form in forms for clue in clues(form))
    return {
        "words": [word for word, count in lowered.most_common(_MOST_WORDS) if count > 1],
        "clues": [clue for clue, _ in seen.most_common(_MOST_CLUES)],
    }


class Tagger(nn.Module):
    def __init__(self, settings: Settings, vocabulary: Vocabulary, tags: int) -> None:
        super().__init__()
        self.word_ids = {word: number for number, word in enumerate(vocabulary["words"], 1)}
        self.clue_ids = {clue: number for number, clue in enumerate(vocabulary["clues"], 1)}
        embedding, hidden = settings["tagger_embedding"], settings["tagger_hidden"]
        self.words = nn.Embedding(1 + len(self.word_ids), embedding)
        self.clues = nn.Embedding(1 + len(self.clue_ids), embedding)
        for table in (self.words, self.clues):
            nn.init.normal_(table.weight, std=0.1)
        self.dropout = nn.Dropout(0.2)
        self.reader = nn.LSTM(2 * embedding, hidden, batch_first=True)
        self.output = nn.Linear(hidden + 2 * embedding, tags)

    def knows(self, word: str) -> bool:
        return plain_form(word).lower() in self.word_ids

    def encode(self, word: str) -> list[int]:
        """The word's number, then its clues' numbers."""
        form = plain_form(word)
        known = [self.clue_ids.get(clue, UNKNOWN) for clue in clues(form)]
        return [self.word_ids.get(form.lower(), UNKNOWN), *known]

    def forward(self, sentences: Sequence[np.ndarray]) -> Tensor:
        """From encoded words to [sentences, words, tags] log probabilities, padded at the end."""
        codes = pad_sequence([torch.from_numpy(words) for words in sentences], batch_first=True)
        spelling = self.clues(codes[..., 1:]).sum(dim=2)
        words = self.dropout(torch.cat([self.words(codes[..., 0]), spelling], dim=-1))
        scores: Tensor = self.output(torch.cat([self.reader(words)[0], words], dim=-1))
        return scores.log_softmax(dim=-1)
