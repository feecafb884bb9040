"""Complete a passage's words from a column that holds its whole text.

Eye-tracking corpora often have no row for a text's first word, and give words without their
punctuation. Readers saw both.
"""

from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from incparse.tables.cells import bare
from incparse.tables.roles import Roles
from incparse.tables.stimulus import NO_ROW
from incparse.tables.table import Row
from incparse.text.sentences import sentence_lengths


class _Text(NamedTuple):
    words: list[str]
    bare_words: list[str]
    sentence_bounds: list[int]


def words_from_text(rows: list[Row], roles: Roles, text: str) -> list[tuple[str, Row]] | None:
    """Every word of the sentences that the rows fall in, each with its row.

    None if a row's word is not in the text, as where punctuation has rows of its own.
    """
    whole = _split(text)
    places = _places(rows, roles, whole)
    if not places:
        return None
    start = max(bound for bound in whole.sentence_bounds if bound <= places[0])
    end = min(bound for bound in whole.sentence_bounds if bound > places[-1])
    listed, words = dict(zip(places, rows, strict=True)), []
    nearest = rows[0]
    for place in range(start, end):
        nearest = listed.get(place, nearest)
        words.append((whole.words[place], listed.get(place, Row(NO_ROW, nearest.cells))))
    return words


@lru_cache(maxsize=1)  # a text's passages follow each other
def _split(text: str) -> _Text:
    words = text.split()
    return _Text(words, list(map(bare, words)), [0, *accumulate(sentence_lengths(words))])


def _places(rows: list[Row], roles: Roles, text: _Text) -> list[int]:
    """Where the rows' words are in the text. Empty if they are not all there, in this order."""
    words = [bare(row.cells[roles.content]) for row in rows]
    positions = [roles.position_of(row) or 0 for row in rows]
    # Positions count from 1 or from 0, in the whole text or in one of its sentences.
    for offset in (bound - first for bound in text.sentence_bounds for first in (1, 0)):
        found = (text.bare_words[at + offset : at + offset + 1] for at in positions)
        is_match = all(there == [word] for there, word in zip(found, words, strict=True))
        if is_match and all(left < right for left, right in pairwise([-offset - 1, *positions])):
            return [position + offset for position in positions]
    # Otherwise the words are looked for side by side, and then with gaps between them.
    joined = f" {' '.join(text.bare_words)} "
    if (start := joined.find(f" {' '.join(words)} ")) >= 0:
        first = joined.count(" ", 0, start)
        return list(range(first, first + len(words)))
    remaining = enumerate(text.bare_words)
    places = [next((at for at, there in remaining if there == word), -1) for word in words]
    return [] if -1 in places else places
