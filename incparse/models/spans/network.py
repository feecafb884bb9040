"""The teacher: a span classifier over a bidirectional encoder. It sees the whole sentence.

It labels plain text for self-training and is never offered as an incremental model. Each span
gets a chain of labels, or none, and CKY finds the best tree (as in Kitaev and Klein 2018).
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from incparse.batching import batches_by_length
from incparse.models.constraints import Constraints
from incparse.models.encoders.pretrained import pretrained, revision_of
from incparse.models.network import Network, Vocabulary, low_precision
from incparse.models.parses import Parse
from incparse.models.settings import Settings
from incparse.text.tokenized import Sentence
from incparse.text.tokens import plain_form
from incparse.trees.tree import Label, Tree

SETTINGS: Settings = {
    "encoder": "FacebookAI/roberta-base",
    "encoder_revision": "",  # a commit, tag or branch; the folder records the commit
    "layers": 8,  # how many of the encoder's layers are kept
    "width": 256,
}
NO_PHRASE = 0
_WINDOW = 500  # pieces that the encoder reads at once
_PIECES_PER_WORD = 6
_BATCH_WORDS = 900


class Teacher(Network):
    kind = "teacher"

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        """vocabulary["chains"] holds labels joined by spaces, highest first; the first is ""."""
        revision = revision_of(settings["encoder"], settings.get("encoder_revision", ""))
        super().__init__(settings | {"encoder_revision": revision}, vocabulary)
        self.tokenizer, self.encoder = pretrained(
            settings["encoder"],
            revision=revision,
            num_hidden_layers=settings["layers"],
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.pooler = None
        size, width = self.encoder.config.hidden_size, settings["width"]
        self.edges = nn.Linear(size, 4 * width)
        self.chain = nn.Linear(2 * width, len(vocabulary["chains"]))
        self.tag = nn.Linear(size, len(vocabulary["tags"]))
        self._pieces: dict[str, list[int]] = {}

    @property
    def tags(self) -> Sequence[Label]:
        return self.vocabulary["tags"]

    def k_best(
        self, sentences: Sequence[Sentence], beam: int, count: int, constraints: Constraints
    ) -> list[list[Parse]]:
        """CKY needs no beam. It finds one tree, and gives it no probability."""
        trees = self.parse([sentence.words for sentence in sentences])
        return [[Parse(tree, 0.0, fallback=False)] for tree in trees]

    def pieces(self, word: str) -> list[int]:
        if word not in self._pieces:
            pieces = self.tokenizer.encode(" " + plain_form(word), add_special_tokens=False)
            self._pieces[word] = pieces[-_PIECES_PER_WORD:]
        return self._pieces[word]

    def forward(self, sentences: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """Scores [words, tags] and [spans, chains]; spans are in the order of `span_order`."""
        words = self._encode(sentences)
        lengths = [len(sentence) for sentence in sentences]
        offsets = np.cumsum([0, *lengths])
        spans = [span_order(n) + offset for n, offset in zip(lengths, offsets, strict=False)]
        firsts, lasts = self.tensor(np.concatenate(spans, axis=1))
        starts, ends = self.edges(words).chunk(2, dim=1)
        start_sum, start_product = starts.index_select(0, firsts).chunk(2, dim=1)
        end_sum, end_product = ends.index_select(0, lasts).chunk(2, dim=1)
        features = torch.cat([(start_sum + end_sum).relu(), start_product * end_product], dim=1)
        return self.tag(words), self.chain(features)

    def _encode(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """One vector for each word: that of its last piece."""
        rows: list[list[int]] = []
        places = []
        for sentence in sentences:
            rows.append([self.tokenizer.cls_token_id])
            for word in sentence:
                if len(rows[-1]) > _WINDOW:
                    rows.append([self.tokenizer.cls_token_id])
                rows[-1] += self.pieces(word)
                places.append((len(rows) - 1, len(rows[-1]) - 1))
        padding = self.tokenizer.pad_token_id
        pieces = np.full((len(rows), max(map(len, rows)) + 1), padding)
        for number, row in enumerate(rows):
            pieces[number, : len(row) + 1] = [*row, self.tokenizer.sep_token_id]
        states = self.encoder(self.tensor(pieces), self.tensor(pieces != padding))[0]
        row_of, column_of = self.tensor(np.array(places).T)
        words: Tensor = states[row_of, column_of]
        return words

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        """The best tree of each sentence."""
        trees: dict[int, Tree] = {}
        for batch in batches_by_length([len(sentence) for sentence in sentences], _BATCH_WORDS):
            parsed = self._parse_batch([sentences[index] for index in batch])
            trees.update(zip(batch, parsed, strict=True))
        return [trees[index] for index in range(len(sentences))]

    @torch.inference_mode()
    def _parse_batch(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        """Sentences of one length are decoded together."""
        with low_precision(self.device):
            tag_scores, chain_scores = self(sentences)
        tags = iter(tag_scores.argmax(dim=1).tolist())
        best, chains = chain_scores[:, 1:].max(dim=1)
        gains = (best.float() - chain_scores[:, NO_PHRASE].float()).cpu().numpy()
        labels = (chains + 1).cpu().numpy()
        lengths = np.array([len(sentence) for sentence in sentences])
        offsets = np.cumsum([0, *(lengths * (lengths + 1) // 2)])
        leaves = [
            [Tree(self.vocabulary["tags"][next(tags)], (), word) for word in sentence]
            for sentence in sentences
        ]
        trees = {}
        for length in np.unique(lengths):
            members = np.flatnonzero(lengths == length)
            spans = offsets[members, None] + np.arange(length * (length + 1) // 2)
            firsts, lasts = span_order(length)
            gain = np.zeros((len(members), length, length), np.float32)
            label = np.zeros(gain.shape, int)
            gain[:, firsts, lasts - firsts] = gains[spans]
            label[:, firsts, lasts - firsts] = labels[spans]
            if length > 1:
                gain[:, 0, -1] = 1  # the whole sentence is always a phrase
            label[gain <= 0] = NO_PHRASE
            for member, chain, split in zip(members, label, best_splits(gain), strict=True):
                trees[int(member)] = self._tree(leaves[member], chain, split)
        return [trees[member] for member in range(len(sentences))]

    def _tree(self, leaves: list[Tree], chain: np.ndarray, split: np.ndarray) -> Tree:
        spans = [(0, len(leaves))]
        for start, end in spans:
            if end - start > 1:
                spans += pairwise((start, start + int(split[start, end - start - 1]), end))
        built: dict[int, list[Tree]] = {start: [leaf] for start, leaf in enumerate(leaves)}
        for start, end in reversed(spans):
            if end - start > 1:
                built[start] += built.pop(start + int(split[start, end - start - 1]))
            for label in self.vocabulary["chains"][chain[start, end - start - 1]].split()[::-1]:
                built[start] = [Tree(label, tuple(built[start]))]
        return built[0][0]


def span_order(length: int) -> np.ndarray:
    """[2, spans]: the first and last word of every span of a sentence."""
    return np.array(np.triu_indices(length))


def best_splits(gain: np.ndarray) -> np.ndarray:
    """CKY. Both arrays are [sentence, start, width - 1]; a split is the left part's width."""
    length = gain.shape[1]
    by_start = np.maximum(gain, 0)
    by_end = by_start.copy()
    split = np.zeros(gain.shape, int)
    for width in range(2, length + 1):
        count = length - width + 1
        totals = by_start[:, :count, : width - 1] + by_end[:, width - 1 :, width - 2 :: -1]
        split[:, :count, width - 1] = totals.argmax(axis=2) + 1
        by_start[:, :count, width - 1] += totals.max(axis=2)
        by_end[:, width - 1 :, width - 1] = by_start[:, :count, width - 1]
    return split
