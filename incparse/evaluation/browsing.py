"""Find the sentences behind each total. A run is indexed once, so clicks and filters are fast."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from incparse.evaluation.cases import Case, Run
from incparse.evaluation.report import label_confusions, length_band, report, tag_confusions
from incparse.text.tokens import plain_form

Topic = tuple[str, ...]  # such as ("genre", "fiction") or ("phrases", "NP", "VP")

NO_PHRASE = "(none)"
_WORD_COLUMNS = ["place", "At word", "Word number"]
_MOST_LABELS = 200  # along each side of a table of confusions; the most confused are kept


class Filters(NamedTuple):
    shortest: int = 1
    longest: float = np.inf
    label: str = ""  # of a wrong bracket or tag, in either tree
    words: str = ""  # all of these, in any letter case
    genre: str = ""
    only_wrong: bool = True


class IndexedRun:
    """A run with its totals and an index by topic. A *place* is an index into `run.cases`.

    `show` is called with the number of sentences indexed so far.
    """

    def __init__(self, run: Run, show: Callable[[int], object] = lambda done: None) -> None:
        self.run = run
        self.places: dict[Topic, list[int]] = defaultdict(list)  # a place for each occurrence
        rows = []
        for place, case in enumerate(run.cases):
            for topic in _topics(case):
                self.places[topic].append(place)
            rows.append(_row(case))
            if place % 200 == 0:
                show(place)
        self.table = pd.DataFrame(rows)
        self.totals = report(run)
        self._misranked = pd.DataFrame(
            [
                (place, case.words[word], word + 1, rank.model, rank.forest)
                for place, case in enumerate(run.cases)
                for word, rank in enumerate(case.ranks)
                if rank.model > 1
            ],
            columns=[*_WORD_COLUMNS, "Rank", "Forest size"],
        ).set_index("place")
        self.treebank = _treebank_name(run)

    def places_of(self, *topic: str) -> list[int]:
        return self.places.get(topic, [])

    def names(self, facet: str) -> list[str]:
        return sorted(topic[1] for topic in self.places if topic[0] == facet)

    def misranked(self, smallest: int, largest: int) -> pd.DataFrame:
        """For a bin of Table 1: the words whose right candidate was not first, indexed by place."""
        return self._misranked[self._misranked["Forest size"].between(smallest, largest)]

    def mistagged(self, gold: str, proposed: str) -> pd.DataFrame:
        """The words with this gold tag and this tag from the parser, indexed by place."""
        cases = {place: self.run.cases[place] for place in self.places_of("tags", gold, proposed)}
        rows = [
            (place, case.words[word], word + 1)
            for place, case in cases.items()
            if case.parse_tree
            for word, tags in enumerate(
                zip(case.gold_tree.tags(), case.parse_tree.tags(), strict=True)
            )
            if tags == (gold, proposed)
        ]
        return pd.DataFrame(rows, columns=_WORD_COLUMNS).set_index("place")

    def confusions(self, facet: str) -> pd.DataFrame:
        """A confusion matrix of "phrases" or "tags". Rows are gold labels, columns the parser's."""
        counts = {topic[1:]: len(each) for topic, each in self.places.items() if topic[0] == facet}
        sides: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        for pair, count in counts.items():
            for side, label in zip(sides, pair, strict=True):
                side[label] += count
        gold, proposed = ([label for label, _ in side.most_common(_MOST_LABELS)] for side in sides)
        cells = [[counts.get((row, column)) for column in proposed] for row in gold]
        return pd.DataFrame(cells, gold, proposed, dtype=float)

    def select(self, places: Sequence[int] | None, filters: Filters) -> pd.DataFrame:
        """The rows, indexed by place, of these cases (or of all) that pass the filters."""
        wanted = [] if places is None else [places]
        wanted += [self.places_of("word", _searchable(word)) for word in filters.words.split()]
        for facet, name in (("label", filters.label), ("genre", filters.genre)):
            if name:
                wanted.append(self.places_of(facet, name))
        passing = self.table["Length"].between(filters.shortest, filters.longest)
        if filters.only_wrong:
            passing &= self.table["Wrong brackets"].gt(0) | self.table["Cause"].ne("")
        for members in wanted:
            passing &= self.table.index.isin(members)
        return self.table[passing]


def _treebank_name(run: Run) -> str:
    """A short name for the gold trees: their file or their folder, such as "gum/dev"."""
    first, *others = map(PurePath, dict.fromkeys(case.file for case in run.cases))
    for path in (first, *first.parents):
        if path.name and all(other.is_relative_to(path) for other in others):
            return f"{path.parent.name}/{path.name}".lstrip("/")
    return f"{first.name} and {len(others):,} more"


def _searchable(word: str) -> str:
    return plain_form(word).casefold()


def _topics(case: Case) -> Iterator[Topic]:
    yield "genre", case.genre
    yield "length", length_band(case)
    for word in set(case.words):
        yield "word", _searchable(word)
    for mistake in case.mistakes:
        yield "kind", mistake.kind
    for facet, pairs in (("phrases", label_confusions(case)), ("tags", tag_confusions(case))):
        for gold, proposed in pairs:
            yield facet, gold or NO_PHRASE, proposed or NO_PHRASE
            yield from (("label", label) for label in (gold, proposed) if label)
    if case.cause:
        yield "cause", case.cause
        if error := case.first_error:
            yield "cause detail", case.cause, "wrong_anchor" if error.wrong_anchor else "wrong_path"
            yield (
                "cause detail",
                case.cause,
                "search_errors" if error.search_error else "model_errors",
            )


def _row(case: Case) -> dict[str, object]:
    counts, error = case.tally, case.first_error if case.cause else None
    return {
        "Sentence": " ".join(case.words),
        "Wrong brackets": counts.gold + counts.proposed - 2 * counts.matched,
        "Cause": str(case.cause),
        "At word": [*case.words, "(end)"][error.word] if error else "",
        "Word number": error.word + 1 if error else np.nan,
        "Error of": ("search" if error.search_error else "model") if error else "",
        "Mistakes": "; ".join(dict.fromkeys(mistake.kind for mistake in case.mistakes)),
        "Length": len(case.words),
        "Genre": case.genre,
        "File": case.file,
        "Line": case.line,
        "Gold tree": case.gold,
        "Parse": case.parse,
    }
