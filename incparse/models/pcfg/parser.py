"""`pcfg`: a head-lexicalised probabilistic grammar (after Charniak 2000), parsed coarse to fine."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice

import numpy as np

from incparse.models.constraints import Constraint, Constraints
from incparse.models.parses import Parse
from incparse.models.pcfg.choices import Symbols, choices_from_trees
from incparse.models.pcfg.coarse import coarse_grammar
from incparse.models.pcfg.fine import fine_chart
from incparse.models.pcfg.inside_outside import coarse_outside
from incparse.models.pcfg.kbest import Hypergraph, best_trees
from incparse.models.pcfg.lexicon import Lexicon, TagCounts
from incparse.models.pcfg.smoothing import Tallies, sum_of_logs, table_from_tallies
from incparse.progress import report_progress
from incparse.text.tokenized import Sentence
from incparse.trees.labels import UNKNOWN_PHRASE
from incparse.trees.tree import Label, Tree

LONGEST = 100  # tokens in one chart; parsing time grows with the cube of the length
_THRESHOLD_AT_BEAM_1 = 5e-4
_RETRIES = (1, 1 / 50, 100)  # factors on the threshold, in case it kept too little or too much
_UNLISTED_TAG = 1e-3
# How good a place each mark is to cut a long sentence.
_BREAKS = {".": 3, "?": 3, "!": 3, ";": 3, ":": 2, "--": 2, "—": 2, ",": 1}


def threshold_at(beam: int) -> float:
    """A chart has no beam. A greater width lowers its pruning threshold instead."""
    return _THRESHOLD_AT_BEAM_1 / beam


def _allowed(tag_scores: np.ndarray) -> np.ndarray:
    """The scores of given tags, which are possible even where the lexicon rules them out."""
    return np.where(tag_scores > 0, tag_scores, _UNLISTED_TAG)


class Pcfg:
    """It keeps no state between calls, so threads may share it."""

    def __init__(self, symbols: Symbols, tallies: Tallies, tag_counts: TagCounts) -> None:
        self.symbols = symbols
        self.lexicon = Lexicon(tag_counts, symbols)
        self.table = table_from_tallies(tallies, symbols.first_tag)
        self.coarse = coarse_grammar(tallies, symbols)

    @property
    def tags(self) -> Sequence[Label]:
        return self.symbols.tags

    def k_best(
        self, sentences: Sequence[Sentence], beam: int, count: int, constraints: Constraints
    ) -> list[list[Parse]]:
        given = [constraints.get(at, Constraint()) for at in range(len(sentences))]
        return [
            self.parse(sentence.words, threshold_at(beam), count, constraint.tags)
            for sentence, constraint in zip(sentences, given, strict=True)
        ]

    def parse(
        self,
        words: Sequence[str],
        threshold: float,
        count: int = 1,
        tags: Mapping[int, Collection[Label]] | None = None,
    ) -> list[Parse]:
        """The best trees of the pruned chart. `tags` are those allowed at some positions.

        A sentence that is too long, or has no tree, gets one parse: its pieces' trees under X.
        """
        tag_scores = self._tag_scores(words)
        for position, allowed in (tags or {}).items():
            known = [self.symbols.tag_ids[tag] for tag in allowed if tag in self.symbols.tag_ids]
            if known and position < len(words):
                scores = _allowed(tag_scores[position, known])
                tag_scores[position] = 0
                tag_scores[position, known] = scores
        if parses := self._parses(words, tag_scores, threshold, count):
            return parses
        tree = Tree(UNKNOWN_PHRASE, tuple(self._pieces(words, tag_scores, threshold)))
        return [Parse(tree, self.log_probability(tree), fallback=True)]

    def log_probability(self, tree: Tree) -> float:
        """The log probability of any tree with its words: the sum over its choices."""
        words = tree.words()
        tags = [self.symbols.tag_ids.get(tag, 0) for tag in tree.tags()]
        tag_scores = self._tag_scores(words)[np.arange(len(words)), tags]
        lexical = np.log(_allowed(tag_scores)).sum() + self._log_frequency(words)
        choices = choices_from_trees([tree], self.symbols).astype(np.int64)
        return float(lexical + sum_of_logs(self.table, choices))

    def _tag_scores(self, words: Sequence[str]) -> np.ndarray:
        first = next((place for place, word in enumerate(words) if word[:1].isalnum()), 0)
        return np.array(
            [self.lexicon.tag_scores(word, at == first) for at, word in enumerate(words)]
        )

    def _log_frequency(self, words: Sequence[str]) -> float:
        return sum(map(self.lexicon.log_frequency, words))

    def _parses(
        self, words: Sequence[str], tag_scores: np.ndarray, threshold: float, count: int
    ) -> list[Parse]:
        report_progress()
        graph = self._chart(words, tag_scores, threshold) if len(words) <= LONGEST else None
        if graph is None:
            return []
        frequency = self._log_frequency(words)
        ranked = islice(best_trees(graph, self.symbols.labels, words), count)
        return [Parse(tree, score + frequency, fallback=False) for tree, score in ranked]

    def _chart(
        self, words: Sequence[str], tag_scores: np.ndarray, threshold: float
    ) -> Hypergraph | None:
        numbers = np.array([self.symbols.word_ids(word) for word in words], np.int64)
        for least in (float(threshold * factor) for factor in _RETRIES):
            outside = coarse_outside(self.coarse, tag_scores, least)
            if outside is None:
                return None
            if graph := fine_chart(self.table, self.coarse, outside, tag_scores, numbers, least):
                return graph
        return None

    def _pieces(self, words: Sequence[str], tag_scores: np.ndarray, threshold: float) -> list[Tree]:
        """Cut at the strongest punctuation near the middle, and again where that is not enough."""
        if len(words) == 1:
            return [Tree(self.symbols.labels[tag_scores[0].argmax()], (), words[0])]
        cuts = range(max(len(words) // 4, 1), len(words) - len(words) // 4)
        cut = max(cuts, key=lambda at: (_BREAKS.get(words[at - 1], 0), -abs(2 * at - len(words))))
        pieces = []
        for part in (slice(cut), slice(cut, None)):
            best = self._parses(words[part], tag_scores[part], threshold, 1)
            trees = [parse.tree for parse in best]
            pieces += trees or self._pieces(words[part], tag_scores[part], threshold)
        return pieces
