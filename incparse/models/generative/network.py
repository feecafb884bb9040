"""The `default` network: lexical, generative and recursive.

P(step, word | tree) = P(tag | tree) · P(word | tag, tree) · P(anchor, path | tree, word, tag)
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from incparse.grammar.steps import START
from incparse.grammar.universe import Universe
from incparse.models.encoders.lstm import LstmEncoder, LstmSizes, LstmState
from incparse.models.encoders.protocol import END, Branches, WordEncoder
from incparse.models.generative.cells import Composer, Opener
from incparse.models.generative.forking import copy_trees
from incparse.models.generative.forms import CLUE_BUCKETS, describe
from incparse.models.generative.heads import Attacher, Predictor
from incparse.models.generative.prefixes import Prefixes
from incparse.models.generative.states import GenerativeStates, Text, lone_roots
from incparse.models.generative.stored_names import use_stored_names
from incparse.models.generative.words import CASING_WIDTH, UNKNOWN, WordModel
from incparse.models.layers import index_on, rows_of, summed_rows, table
from incparse.models.network import Network, Vocabulary
from incparse.models.scorer import ChosenTrees
from incparse.models.settings import Settings
from incparse.text.tokenized import Sentence

SETTINGS: Settings = {
    "forms": 30_000,
    "form_width": 128,
    "clue_width": 64,
    "lstm_width": 384,
    "subtree_width": 128,
    "node_width": 256,
    "path_width": 64,
    "dropout": 0.15,
    "word_dropout": 0.2,
}


class EncodedPrefix(NamedTuple):
    """The first tokens of a sentence, as the word encoder has read them."""

    state: LstmState
    vectors: Tensor  # a row for each shorter prefix, then one for this prefix


class GenerativeNetwork(Network):
    kind = "default"
    predicts_words = True

    def __init__(
        self,
        settings: Settings,
        vocabulary: Vocabulary,
        universe: Universe,
        pretrained: WordEncoder[Any] | None = None,
    ) -> None:
        """vocabulary["forms"] starts with the symbol for all unknown forms, then END."""
        super().__init__(settings, vocabulary)
        self.universe = universe
        tags, labels = len(universe.tags), len(universe.labels)
        form, clue = settings["form_width"], settings["clue_width"]
        subtree, node = settings["subtree_width"], settings["node_width"]
        self._prefix_widths = [subtree, node, node, node, node, form, CASING_WIDTH]  # see Prefixes
        self.clues = table(CLUE_BUCKETS, clue, scale=0.1)
        sizes = LstmSizes(form + clue, settings["lstm_width"], sum(self._prefix_widths))
        self.encoder = LstmEncoder(self._embed, sizes, settings["dropout"], pretrained)
        self.word_dropout = settings["word_dropout"]
        self.words = WordModel(vocabulary["forms"], tags, form, node)
        self.composer = Composer(labels, subtree)
        self.opener = Opener(labels, subtree, node)
        self.predictor = Predictor(tags, node)
        self.attacher = Attacher(universe, node, settings["path_width"])
        use_stored_names(self)

    def knows(self, word: str) -> bool:
        return describe(word).form in self.words.numbers

    def start(self, sentences: Sequence[Sentence]) -> GenerativeStates:
        text = self.encode(sentences)
        row = np.flatnonzero(np.roll(text.ends, 1))  # the empty prefix of each sentence
        return lone_roots(self, text, np.full(len(row), self.universe.label_ids[START]), row, 0)

    def encode(self, sentences: Sequence[Sentence], gold_tags: np.ndarray | None = None) -> Text:
        """Training passes `gold_tags`, so that an unknown word is spelled for one tag only."""
        parts = self.encoder.encode(sentences).split(self._prefix_widths, dim=1)
        prefixes = Prefixes(*(part.float().contiguous() for part in parts))
        words = self.words.describe([word for each in sentences for word in (*each.words, END)])
        lexical = self.words.word_given_class(
            words, prefixes.next_form, prefixes.next_casing, gold_tags
        )
        ends = np.zeros(len(lexical), bool)
        ends[np.cumsum([len(each.tokens) + 1 for each in sentences]) - 1] = True
        return Text(prefixes, words.number, ends, lexical, self.attacher.path_vectors())

    def empty_prefix(self) -> EncodedPrefix:
        state = self.encoder.start()
        return EncodedPrefix(state, self.encoder.vectors([state]))

    def prefetch(
        self, prefixes: Sequence[EncodedPrefix], branches: Sequence[Branches]
    ) -> list[EncodedPrefix]:
        states = self.encoder.prefetch([prefix.state for prefix in prefixes], branches)
        return list(map(EncodedPrefix, states, [prefix.vectors for prefix in prefixes]))

    def fork(
        self, prefixes: Sequence[EncodedPrefix], tokens: Sequence[str], trees: Sequence[ChosenTrees]
    ) -> tuple[GenerativeStates, list[EncodedPrefix]]:
        states = self.encoder.extend([prefix.state for prefix in prefixes], tokens)
        pairs = zip(prefixes, self.encoder.vectors(states).split(1), strict=True)
        vectors = torch.cat([part for prefix, added in pairs for part in (prefix.vectors, added)])
        lengths = [len(prefix.vectors) + 1 for prefix in prefixes]
        encoded = Prefixes(*vectors.split(self._prefix_widths, dim=1))

        rows = np.cumsum(lengths) - 2  # of each prefix before its new token
        words = self.words.describe(tokens)
        lexical = self.words.word_given_class(
            words, rows_of(encoded.next_form, rows), rows_of(encoded.next_casing, rows)
        )
        ends = np.array([token == END for token in tokens])
        # A Text has a token in every row, but only those in `rows` are read. The rest are copies.
        owner = np.repeat(range(len(prefixes)), lengths)
        paths = self.attacher.path_vectors()
        text = Text(encoded, words.number[owner], ends[owner], rows_of(lexical, owner), paths)
        longer = list(map(EncodedPrefix, states, vectors.split(lengths)))
        return copy_trees(trees, text, rows), longer

    def word_given_tags(self, text: Text, row: np.ndarray, context: Tensor) -> Tensor:
        """[trees, tags]: log P(word | tag, tree). Only the end tag can end a sentence."""
        scores = self.words.class_given_tags(context, text.number[row])
        scores = scores + rows_of(text.lexical, row)
        ending = torch.full_like(scores[0], -torch.inf)
        ending[self.universe.end] = 0
        return torch.where(index_on(scores, text.ends[row])[:, None], ending, scores)

    def _embed(self, tokens: Sequence[str]) -> Tensor:
        """The encoder's input: a vector for each token's form, and one for its surface clues."""
        words, forms = self.words.describe(tokens), self.words.embedding
        number = words.number
        if self.training:  # hide some words, mostly rare ones, to learn to read unknown words
            rate = self.word_dropout * np.sqrt(number / len(forms))
            number = np.where(torch.rand(len(number)).numpy() < rate, UNKNOWN, number)
        return torch.cat([rows_of(forms, number), summed_rows(self.clues, words.clues)], dim=1)
