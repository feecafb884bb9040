"""The `large` network: the generative one, with hints from a pretrained language model."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from incparse.grammar.universe import Universe
from incparse.models.generative.language_model import LanguageModel
from incparse.models.generative.network import GenerativeNetwork, GenerativeStates
from incparse.models.network import Settings, Vocabulary
from incparse.text.tokenized import Sentence

SETTINGS: Settings = {
    "language_model": "openai-community/gpt2",
    "language_model_layers": 6,
    "tuned_layers": 3,  # the last of those; a folder without this setting has none
    "tuning_rank": 32,
}


class LargeNetwork(GenerativeNetwork):
    kind = "large"

    def __init__(self, settings: Settings, vocabulary: Vocabulary, universe: Universe) -> None:
        model = LanguageModel(
            settings["language_model"],
            settings["language_model_layers"],
            settings.get("tuned_layers", 0),
            settings.get("tuning_rank", 0),
        )
        super().__init__(settings | {"hint_width": model.width}, vocabulary, universe)
        self.language_model = model
        self.additions = model.additions
        # A few components of a language model's state are many times larger than the rest.
        self.hint_mean = nn.Buffer(torch.zeros(model.width))
        self.hint_spread = nn.Buffer(torch.ones(model.width))
        self.mixture = nn.Buffer(torch.tensor(0.5))

    def to(self, *arguments: Any, **options: Any) -> Self:
        self.language_model.to(*arguments, **options)
        return super().to(*arguments, **options)

    @property
    def language_model_weight(self) -> float:
        """The reported P(word) is this times the language model's plus the rest of the parser's."""
        return float(self.mixture)

    def hints(self, sentences: Sequence[Sentence]) -> Tensor:
        return self.standardised(self.language_model.states(sentences))

    def standardised(self, states: Tensor) -> Tensor:
        return (states - self.hint_mean) / self.hint_spread

    def start(self, sentences: Sequence[Sentence]) -> GenerativeStates:
        hints = self.hints(sentences)
        return self.empty_trees(self.read([sentence.words for sentence in sentences], hints))

    def language_model_surprisals(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return self.language_model.surprisals(sentences)
