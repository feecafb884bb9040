"""Complete a passage's words from a column that holds its whole text.

Eye-tracking corpora often have no row for a text's first word, and give words without their
punctuation. Readers saw both.
"""

from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate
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
    places = _places(rows, roles, whole.bare_words)
    if len(places) != len(rows):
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


def _places(rows: list[Row], roles: Roles, text: list[str]) -> list[int]:
    """Where the rows' words are in the text: at their positions, or else wherever they match."""
    words = [bare(row.cells[roles.content]) for row in rows]
    for first in (1, 0):
        positions = (roles.position_of(row) for row in rows)
        places = sorted({at - first for at in positions if at is not None})
        if [text[place] for place in places if 0 <= place < len(text)] == words:
            return places
    blocks = SequenceMatcher(None, text, words, autojunk=False).get_matching_blocks()
    return [place for block in blocks for place in range(block.a, block.a + block.size)]
