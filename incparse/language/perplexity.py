"""How well a language model predicts each token of some sentences."""

from collections.abc import Sequence

import numpy as np

from incparse.batching import chunks
from incparse.language.interpolation import extended
from incparse.language.model import END, LanguageModel, Prefetching, Prefix

_SENTENCES_AT_ONCE = 200


def token_log_probabilities(
    model: LanguageModel, sentences: Sequence[Sequence[str]]
) -> list[np.ndarray]:
    """For each sentence, the log probability of each token and then of END."""
    scores = [np.zeros(len(sentence) + 1) for sentence in sentences]
    order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
    for batch in chunks(order, lambda _: 1, _SENTENCES_AT_ONCE):
        ended = [(*sentences[index], END) for index in batch]
        prefixes: Sequence[Prefix] = [model.start()] * len(batch)
        if isinstance(model, Prefetching):
            prefixes = model.prefetch(prefixes, [[sentences[index]] for index in batch])
        for position in range(len(ended[0])):
            tokens = [each[position] for each in ended if position < len(each)]
            prefixes, found = extended(model, prefixes[: len(tokens)], tokens)
            for index, score in zip(batch, found, strict=False):
                scores[index][position] = score
    return scores


def perplexity(token_scores: np.ndarray) -> float:
    return float(np.exp(-token_scores.mean()))
