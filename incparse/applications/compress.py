"""Shorten a sentence: the channel added optional constituents to a short one.

The channel's score has two parts. One is the probability that exactly these constituents were
optional. The other is the probability of their words, as the language model gives it in the long
sentence. So a rare word costs the same whether it is kept or dropped, and the language model judges
only how well the kept words fit together.
"""

from __future__ import annotations

from math import ceil, isfinite

import numpy as np

from incparse.applications.channels.sources import (
    BEAM,
    Inputs,
    Model,
    input_list,
    language_model_of,
)
from incparse.applications.compression.deletions import shortenings, typed_words
from incparse.applications.compression.optionality import shipped_optionality
from incparse.applications.compression.remainder import kept_marks, written
from incparse.applications.decoder import decode
from incparse.applications.extract import best_trees
from incparse.applications.lattice import Lattice, Result, Weights, lattice_from_candidates
from incparse.applications.rules.phrases import phrase_from_tree
from incparse.errors import InputError
from incparse.language.perplexity import token_log_probabilities
from incparse.models.protocols import BaseParser
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import Tree

LENGTH = 0.5
CANDIDATES = 20
_CANDIDATE_WORDS = 2000  # in all candidates together, so a very long sentence gets fewer candidates


def compress(
    inputs: Inputs,
    model: Model,
    *,
    beam: int = BEAM,
    weights: Weights | None = None,
    parser: BaseParser | None = None,
    length: float | None = None,
) -> list[Result]:
    """`length` is a number of words or, below 1, a share of each sentence's.

    If `model` is not a parser, give a `parser` to find the constituents.
    """
    length = LENGTH if length is None else length
    if not (isfinite(length) and length > 0) or (length > 1 and length % 1):
        raise InputError("The length is a whole number of words, or a share such as 0.5.")
    sentences = [sentence_from_text(text) for text in input_list(inputs)]
    trees = best_trees(parser or model, sentences, beam)
    return compress_parsed(sentences, trees, [length] * len(trees), model, beam, weights)


def compress_parsed(
    sentences: list[Sentence],
    trees: list[Tree],
    lengths: list[float],
    model: Model,
    beam: int = BEAM,
    weights: Weights | None = None,
) -> list[Result]:
    """Like `compress`, for sentences whose trees are known, each with its own length."""
    language_model = language_model_of(model, beam)
    words = [sentence.words for sentence in sentences]
    if language_model is None:
        scores = [np.zeros(len(each)) for each in words]
    else:
        scores = token_log_probabilities(language_model, words)
    lattices = list(map(_lattice, sentences, trees, lengths, scores))
    return decode(lattices, language_model, weights or Weights())


def _lattice(sentence: Sentence, tree: Tree, length: float, token_scores: np.ndarray) -> Lattice:
    root = phrase_from_tree(tree)
    tags = [node for node in root.nodes() if not node.children]
    words = typed_words(sentence, tags)
    wanted = ceil(length * len(words)) if length < 1 else int(length)
    if wanted >= len(words):
        return lattice_from_candidates(sentence.text, [(sentence.text, sentence.words, 0.0)])
    count = min(CANDIDATES, _CANDIDATE_WORDS // len(words) + 1)
    candidates = []
    for log_probability, chosen in shortenings(root, words, wanted, count, shipped_optionality()):
        kept = {token for place, word in enumerate(words) if chosen >> place & 1 for token in word}
        places = sorted(kept | kept_marks(tags, words, kept))
        dropped = token_scores[: len(tags)].sum() - token_scores[places].sum()
        text, tokens = written(sentence, places, words[0].start)
        candidates.append((text, tokens, log_probability + float(dropped)))
    return lattice_from_candidates(sentence.text, candidates)
