"""Shorten a sentence: the channel added optional constituents to a short one.

The channel's score has two parts: that just these constituents were optional, and that their words
were chosen, each as probable as the language model finds it in the long sentence. So a rare word
costs the same whether it stays or goes, and the language model judges only how well the rest joins.
"""

from __future__ import annotations

from math import ceil, isfinite

import numpy as np

from incparse.applications.channels.decoder import decode
from incparse.applications.channels.sources import BEAM, Inputs, Model, each_input, source_of
from incparse.applications.compression.deletions import shortenings, typed_words
from incparse.applications.compression.optionality import shipped_optionality
from incparse.applications.compression.remainder import kept_marks, written
from incparse.applications.extract import best_trees
from incparse.applications.lattice import Lattice, Result, Weights, lattice_from_candidates
from incparse.applications.rules.phrases import phrase_from_tree
from incparse.errors import InputError
from incparse.language.perplexity import token_log_probabilities
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import Tree

LENGTH = 0.5
CANDIDATES = 20
_CANDIDATE_WORDS = 2000  # a very long sentence gets fewer candidates


def compress(
    inputs: Inputs,
    model: Model,
    *,
    beam: int = BEAM,
    weights: Weights | None = None,
    parser: object = None,
    length: float | None = None,
) -> list[Result]:
    """`length` is a number of words or, below 1, a share of each sentence's.

    `parser` finds the constituents where `model` is no parser.
    """
    length = LENGTH if length is None else length
    if not (isfinite(length) and length > 0) or (length > 1 and length % 1):
        raise InputError("The length is a whole number of words, or a share such as 0.5.")
    sentences = [sentence_from_text(text) for text in each_input(inputs)]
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
    source, words = source_of(model, beam).model, [sentence.words for sentence in sentences]
    if source is None:
        scores = [np.zeros(len(each)) for each in words]
    else:
        scores = token_log_probabilities(source, words)
    lattices = list(map(_lattice, sentences, trees, lengths, scores))
    return decode(lattices, source, weights or Weights())


def _lattice(sentence: Sentence, tree: Tree, length: float, token_scores: np.ndarray) -> Lattice:
    root = phrase_from_tree(tree)
    tags = [node for node in root.nodes() if not node.children]
    words = typed_words(sentence, tags)
    wanted = ceil(length * len(words)) if length < 1 else int(length)
    if wanted >= len(words):
        return lattice_from_candidates(sentence.text, [(sentence.text, sentence.words, 0.0)])
    count = min(CANDIDATES, _CANDIDATE_WORDS // len(words) + 1)
    candidates = []
    for structure, chosen in shortenings(root, words, wanted, count, shipped_optionality()):
        kept = {token for place, word in enumerate(words) if chosen >> place & 1 for token in word}
        places = sorted(kept | kept_marks(tags, words, kept))
        dropped = token_scores[: len(tags)].sum() - token_scores[places].sum()
        candidates.append((*written(sentence, places, words[0].start), structure + float(dropped)))
    return lattice_from_candidates(sentence.text, candidates)
