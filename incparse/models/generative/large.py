"""The `large` network: the generative network on top of a pretrained language model.

The language model is used twice. Its lower layers, fine-tuned with LoRA, feed the LSTM. The whole
model, unchanged, predicts words, and its probabilities are mixed with the parser's.
"""

from typing import Any, Self

import torch
from torch import nn

from incparse.errors import InputError
from incparse.grammar.universe import Universe
from incparse.models.encoders.causal import CausalEncoder, CausalPredictor
from incparse.models.encoders.lora import tuned_lower_layers
from incparse.models.encoders.pieces import PieceTokenizer
from incparse.models.encoders.pretrained import check_layers, pretrained, revision_of
from incparse.models.generative.network import GenerativeNetwork
from incparse.models.network import Vocabulary
from incparse.models.settings import Settings

SETTINGS: Settings = {
    "language_model": "openai-community/gpt2",
    "language_model_revision": "",  # a commit, tag or branch; the folder records the commit
    "language_model_layers": 6,  # how many of its layers feed the LSTM
    "tuned_layers": 3,  # how many of those, counted from the top, have LoRA adapters
    "tuning_rank": 32,
}
_PIECES_PER_TOKEN = 16  # more pieces of one token would tell the parser nothing new


class _TunedEncoder(CausalEncoder):
    """It was trained on the last pieces of each token, cut as if the token stood alone."""

    def _cut(self, token: str, continues: bool) -> list[int]:
        return super()._cut(token, continues=False)[-_PIECES_PER_TOKEN:]


def check_settings(settings: Settings) -> None:
    """Refuse a new model whose layers or adapters would not be those that its settings name."""
    name, revision = settings["language_model"], settings["language_model_revision"]
    layers, tuned = settings["language_model_layers"], settings["tuned_layers"]
    check_layers(name, revision, "language_model_layers", layers)
    if tuned > layers:
        raise InputError(
            f"The setting tuned_layers is {tuned}, but language_model_layers is only {layers}. "
            f"Set tuned_layers to {layers} or less."
        )


class LargeNetwork(GenerativeNetwork):
    kind = "large"

    def __init__(self, settings: Settings, vocabulary: Vocabulary, universe: Universe) -> None:
        name = settings["language_model"]
        revision = revision_of(name, settings.get("language_model_revision", ""))
        tokenizer, model = pretrained(name, predicts_words=True, revision=revision)
        # Stored models were trained with the end symbol at the start. In GPT-2 the two are one.
        whole = CausalPredictor(PieceTokenizer(tokenizer, tokenizer.eos_token_id), model)
        lower_layers, adapters = tuned_lower_layers(
            whole.network,
            settings["language_model_layers"],
            settings.get("tuned_layers", 0),
            settings.get("tuning_rank", 0),
        )
        lower = _TunedEncoder(whole.tokenizer, lower_layers)
        settings = settings | {"language_model_revision": revision}
        super().__init__(settings, vocabulary, universe, lower)
        self.language_model, self.tuned_encoder = whole, lower
        self.adapters = adapters
        self.mixture = nn.Buffer(torch.tensor(0.5))

    @property
    def language_model_weight(self) -> float:
        return float(self.mixture)

    def to(self, *arguments: Any, **options: Any) -> Self:
        """The pretrained networks are not submodules, so they must be moved as well."""
        self.language_model.model.to(*arguments, **options)
        self.tuned_encoder.network.to(*arguments, **options)
        return super().to(*arguments, **options)
