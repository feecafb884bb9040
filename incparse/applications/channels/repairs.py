"""The channel of `disfluency`: how likely it is that some words are a disfluency.

    a flight   to Boston,   uh, I mean   to Denver
               reparandum   interregnum  repair

The model is log-linear. It knows the editing terms of an interregnum, and that a repair tends to
copy its reparandum. The language model decides whether the remaining words are good English. The
features' names are the keys of the stored weights. In them, a "slip" is a reparandum.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from incparse.applications.calibration.weights import application_assets
from incparse.text.abbreviations import word_set

REPAIRS = "repairs.json"
# The most words in one deletion: with an editing term or a repeated first word, and without.
LONGEST, LONGEST_UNMARKED = 30, 6
_LONGEST_REPAIR = 7
_WORD = re.compile(r"[$£€#@]?\w+(?:(?:['’&./:-]|,(?=\d{3}))\w+)*%?")
_FILLERS = {"uh": "u+h+|a+h+|e+h+", "um": "u+h*m+|e+r+m+|h+m+|m{2,}", "er": "e+r+", "oh": "o+h+"}
_TERMS = {
    tuple(term.split("_"))
    for term in word_set(
        "uh um er oh no nope or rather sorry i'm_sorry wait instead actually like oops oopsie oop "
        "whoops ugh shoot dang_it well yeah okay just maybe really better better_yet nevermind "
        "never_mind my_bad hold_on hang_on excuse_me pardon_me pardon you_know i_mean i_meant "
        "i_mean_to_say i_meant_to_say i_guess make make_that make_it scratch_that strike_that "
        "change_that_to change_this_to that_should_be not_that not_that_but tell_me and_tell_me "
        "let_me_ask i_want_to_know specifically more_specifically how_about that_is correction "
        "i_should_say let's_say let's_go_with let_me_rephrase let_me_rephrase_that swap_that_to "
        "alternatively oy urgh"
    )
}
_LONGEST_TERM = max(map(len, _TERMS))
_KINDS = {  # a repair often swaps one word of a kind for another
    word: kind
    for kind, words in {
        "wh": "what which who whom whose when where why how what's who's",
        "determiner": "a an the this that these those my your his her its our their some any",
        "preposition": "of in on at to for from by with about into during after before under over",
        "pronoun": "i you he she it we they there it's i'm that's they're we're you're",
        "auxiliary": "is are was were be do does did has have had can could will would should may",
        "conjunction": "and but so if because as than",
    }.items()
    for word in words.split()
}


class Deletion(NamedTuple):
    """Words from `start` to `end` are deleted. Those from `middle` on are editing terms."""

    start: int
    middle: int
    end: int


class Utterance:
    """A text as words and gaps. gaps[n] is the text before words[n]; one more gap ends it."""

    def __init__(self, text: str) -> None:
        matches = list(_WORD.finditer(text))
        edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
        self.words = [match[0] for match in matches]
        self.gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        self.forms = [_form(word) for word in self.words]
        self.kinds = [*map(_kind, self.words), "end"]

    def typed(self, start: int, end: int, before: bool = False) -> str:
        """Those words with the gaps between them, and with the gap `before` them if asked."""
        pairs = zip(self.gaps[start:end], self.words[start:end], strict=True)
        return "".join([part for pair in pairs for part in pair][not before :])

    def deletions(self) -> Iterator[Deletion]:
        """Every run of words that could be a disfluency. None covers the whole utterance."""
        forms = self.forms
        for end in range(1, len(forms) + 1):
            terms = self._terms_before(end)
            for start in range(max(0 if end < len(forms) else 1, end - LONGEST), end):
                middle = min(place for place in terms if place >= start)
                cued = middle < end or forms[start : start + 1] == forms[end : end + 1]
                paused = _pause(self.gaps[end]) or set(forms[end : end + 1]) & {*forms[start:end]}
                if cued or (paused and end - start <= LONGEST_UNMARKED):
                    yield Deletion(start, middle, end)

    def features(self, deletion: Deletion) -> list[str]:
        start, middle, end = deletion
        terms, pause = self.forms[middle:end], _pause(self.gaps[end])
        shape = f"{'slip' if start < middle else 'filler'} {min(len(terms), 2)}"
        found = [shape, f"{shape} pause {pause}", f"{shape} at end {end == len(self.forms)}"]
        found.append(f"{shape} pauses {_pause(self.gaps[middle]) if middle else '^'}|{pause}")
        if terms:
            role = f"{start < middle}"
            found += [f"term {term}" for term in terms]
            found += [f"terms {role} {' '.join(terms[-3:])}", f"last term {role} {terms[-1]}"]
            found.append(f"term and pause {role} {terms[-1]} {pause}")
            found.append(f"first term {role} {terms[0]}")
        if start == middle and len(self._terms_before(start)) > 1:
            found.append("follows a term")
        if start == middle and (cue := self._cue_before(start)):
            found += [f"closes a repair {terms[-1]}", f"closes a repair after {cue}"]
        found += [f"precedes term {' '.join(term)}" for term in sorted(self._terms_at(end))]
        if start < middle:
            found += [f"{bool(terms)} {each}" for each in self._repair_features(deletion)]
        return found

    def _cue_before(self, start: int) -> str:
        """An earlier editing term: in "Boston, no, Denver rather", two enclose the repair."""
        earlier = self.forms[max(0, start - _LONGEST_REPAIR) : max(0, start - 1)]
        return next((form for form in reversed(earlier) if (form,) in _TERMS), "")

    def _repair_features(self, deletion: Deletion) -> Iterator[str]:
        """Features that compare the reparandum with the words after the deletion."""
        start, middle, end = deletion
        reparandum, repair = self.forms[start:middle], self.forms[end : end + middle - start + 2]
        same = [first == second for first, second in zip(reparandum, repair, strict=False)]
        copied = [*same, False].index(False)
        recurring = sum(form in repair for form in reparandum)
        length = min(len(reparandum), 4 + len(reparandum) // 4)
        yield f"length {length}"
        yield f"copied {min(copied, 3)} of {min(len(reparandum), 4)}"
        yield f"recurring {4 * recurring // len(reparandum)} of {min(len(reparandum), 3)}"
        yield f"last recurs {reparandum[-1] in repair} {self.kinds[middle - 1]}"
        yield f"opens {start == 0} {self.kinds[end]}"
        yield f"kinds {self.kinds[start]} {self.kinds[end]} {copied > 0}"
        before = self.kinds[start - 1] if start else "start"
        yield f"cuts {before} {self.kinds[start]} {copied > 0}"
        yield f"joins {before} {self.kinds[end]}"
        yield f"breaks off at {self.kinds[middle - 1]} {copied == len(reparandum)}"
        yield f"pause {_pause(self.gaps[middle])} {min(copied, 2)} {copied == len(reparandum)}"
        yield from (f"spans {_pause(gap)}" for gap in self.gaps[start + 1 : middle] if _pause(gap))
        yield f"pause before {_pause(self.gaps[start])} {_pause(self.gaps[middle])}"
        yield from (f"holds {form}" for form in reparandum if (form,) in _TERMS or form == "and")
        yield f"length {length} opens {start == 0} copied {min(copied, 2)}"
        if not copied and repair:
            yield f"endings {reparandum[0][-2:] == repair[0][-2:]}"
            yield f"second copied {reparandum[1:2] == repair[1:2]} {len(reparandum) > 1}"
            aligned = repair[min(len(reparandum), len(repair)) - 1]
            yield f"last comes next {reparandum[-1] == aligned}"
            yield f"first is earlier {repair[0] in self.forms[max(0, start - 8) : start]}"
            yield f"first is inside {repair[0] in reparandum}"
            if repair[0].startswith(reparandum[-1]):
                yield f"fragment {_pause(self.gaps[middle])} {self.kinds[middle - 1]}"

    def _terms_at(self, start: int) -> set[tuple[str, ...]]:
        phrases = (self.forms[start : start + size] for size in range(1, _LONGEST_TERM + 1))
        return _TERMS.intersection(map(tuple, phrases))

    def _terms_before(self, end: int) -> set[int]:
        """Where a run of editing terms that stops at `end` may start, `end` included."""
        starts = {end}
        for start in range(end - 1, max(-1, end - LONGEST), -1):
            if min(starts) - start > _LONGEST_TERM:
                break
            if any(start + len(term) in starts for term in self._terms_at(start)):
                starts.add(start)
        return starts


@cache
def feature_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((application_assets() / REPAIRS).read_bytes())
    return weights


def log_odds(utterance: Utterance, deletion: Deletion) -> float:
    weights = feature_weights()
    return sum(weights.get(feature, 0.0) for feature in utterance.features(deletion))


def _form(word: str) -> str:
    form = word.lower().replace("’", "'")
    return next((name for name, sound in _FILLERS.items() if re.fullmatch(sound, form)), form)


def _kind(word: str) -> str:
    other = "number" if word[-1].isdigit() else "name" if word[0].isupper() else "word"
    return _KINDS.get(_form(word), other)


def _pause(gap: str) -> str:
    """The kind of punctuation in a gap: "-", ".", "," or none."""
    if gap == " ":
        return ""
    if re.search(r"[-–—…]|\.\.", gap):
        return "-"
    return "." if re.search(r"[.?!]", gap) else "," if re.search("[,;:]", gap) else ""
