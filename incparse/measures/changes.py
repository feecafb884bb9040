"""Changes of mind: the words at which the parser gives up what it thought about earlier words.

A new reading takes the lead, and gives an earlier word another role or word class, not just another
label. One of the two must be well ahead of the other, before or after. So it is no change of mind
when two close readings swap places, nor when the first of them then takes the lead back.

The `reanalysis` measures in `beliefs.py` and `columns.py` are graded, and do not use this test.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from incparse.measures.readings import Reading, sources
from incparse.measures.roles import Relation, Role, Roles, is_word

if TYPE_CHECKING:
    from incparse.search.timeline import Timeline

CLEAR_LEAD = 3  # a reading is well ahead of another if it is this many times as probable

# These pairs revise nothing. In "saw the man leave", "the man" is still what was seen, and a main
# clause may turn out to be the first of two.
_COUNTS_AS = {
    Relation.SMALL_CLAUSE_SUBJECT: Relation.OBJECT,
    Relation.MAIN_SUBJECT: Relation.NEW_SUBJECT,
}


class Change(NamedTuple):
    position: int  # of the latest earlier word that is now analysed differently
    now: Roles
    before: Roles  # the reading that led at the word before


def changes_of_mind(
    timeline: Timeline, readings: Sequence[Sequence[Reading]]
) -> Iterator[Change | None]:
    """One result for each moment. `readings` are those of `readings_over_time`."""
    moments = timeline.moments
    overtaken: int | None = None  # the rank of a reading that lost the lead only narrowly
    yield None
    for at, (earlier, current) in enumerate(pairwise(readings), 1):
        origins = sources(current, moments[at].beam, earlier)
        heirs = {origin: rank for rank, origin in reversed(list(enumerate(origins)))}
        change = None
        if origins[0] in (0, overtaken):  # the leader goes on, or comes back
            overtaken = heirs.get(overtaken) if overtaken and origins[0] == 0 else None
        elif _is_close(earlier, origins[0]) and _is_close(current, heirs.get(0)):
            overtaken = heirs[0]
        else:
            now = Roles(moments[at].beam[current[0].places[0]].root)
            before = Roles(moments[at - 1].beam[earlier[0].places[0]].root)
            change, overtaken = _latest_revision(now, before), None
        if not _is_close(current, overtaken):
            overtaken = None
        yield change


def _is_close(readings: Sequence[Reading], rank: int | None) -> bool:
    """Whether there is a reading at this rank, and the leader is not well ahead of it."""
    return rank is not None and readings[0].probability < CLEAR_LEAD * readings[rank].probability


def _latest_revision(now: Roles, before: Roles) -> Change | None:
    for position in reversed(range(len(before.words))):
        if is_word(before.words[position]) and (
            now.word_class(position) != before.word_class(position)
            or _coarse(now.role(position)) != _coarse(before.role(position))
        ):
            return Change(position, now, before)
    return None


def _coarse(role: Role | None) -> Role | None:
    return role and role._replace(relation=_COUNTS_AS.get(role.relation, role.relation))
