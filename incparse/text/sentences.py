"""Running text into sentences. Unlike the tokeniser, this may look ahead.

A blank line ends a sentence and a single line break does not, with two exceptions: before a word
such as "The", which is capitalised only to open a sentence, and in a stretch that never reaches a
closing mark, which is taken to be a list of sentences typed one to a line.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from incparse.text.abbreviations import LEADING, word_set
from incparse.text.tokens import MAX_WORDS, tokenize

LOOKAHEAD_WORDS = 10 * MAX_WORDS

_OPENING_MARKS = "\"'“‘«([`¿¡"
_CLOSING_MARKS = "\"'”’»)]}"
_STOPS = (".", "?", "!", "…")
_OPENERS = word_set(
    "The A An This That These Those There Here He She It We They You His Her Its Our Their My Your "
    "But And Or So Yet However Then Thus If When While Although Because After Before Since As In "
    "On At For With What Who Why How Where Which Some Many Most All Each Every No Not Now Do Did "
    "Does Is Are Was Were"
)
_DANGLING = word_set("the a an of and or but to in on at by for with from as than my your their")
_SPEECH_VERBS = word_set(
    "said says asked asks cried shouted exclaimed replied whispered demanded called yelled"
)
_SPACED_WORD = re.compile(r"(\s*)(\S+)")
# After a sentence's closing mark: [1], [2][3], [citation], a raised number, or one that was raised.
_FOOTNOTES = re.compile(
    r"""(?<=[.?!"”’)])(?:(?:\[[\w,–-]{1,12}\]){1,20}|[⁰¹²³⁴-⁹†‡]{1,4})$|(?<=[a-z]{3}\.)\d{1,3}$"""
)
# Two words with a closing mark between them, but no space: "Tea?I" or "left.She".
_RUN_TOGETHER = re.compile(
    r"""(?P<end>["“(]?(?P<last>[\w'’-]*\w\w)(?:\.|[?!]+)(?:[”’)]|\[\d+\])?)"""
    r"""(?P<start>[“‘(]?(?P<first>[A-Z][a-z]*)(?:['’]\w+)?\W*)"""
)


class _Word(NamedTuple):
    text: str
    space: str  # the white space before it
    line: int


def split(text: str) -> list[str]:
    """The sentences of `text`, as typed."""
    lines = text.splitlines(keepends=True)
    return [sentence for _, sentence in sentences_from_lines(lines, lookahead=sys.maxsize)]


def sentences_from_lines(
    lines: Iterable[str], lookahead: int = LOOKAHEAD_WORDS
) -> Iterator[tuple[int, str]]:
    """Each sentence with the line, from 1, where it starts.

    At most `lookahead` words are held. A longer sentence comes out with its middle missing, but
    still over the limit, so that `check_length` refuses it.
    """
    for words in _sentences(lines, lookahead):
        yield words[0].line, words[0].text + "".join(word.space + word.text for word in words[1:])


def sentence_lengths(words: Iterable[str]) -> Iterator[int]:
    """How many of `words`, which are as typed and have no line breaks, each sentence takes."""
    stretch: list[_Word] = []
    for text, after in pairwise(chain(words, [""])):
        word = _Word(text, " ", 1)
        if stretch and (len(stretch) >= LOOKAHEAD_WORDS or _ends_before(stretch, word, after)):
            yield len(stretch)
            stretch = []
        stretch.append(word)
    if stretch:
        yield len(stretch)


def _sentences(lines: Iterable[str], lookahead: int) -> Iterator[list[_Word]]:
    stretch: list[_Word] = []
    for word, after in _words(lines):
        if stretch and (word.line > stretch[-1].line + 1 or _ends_before(stretch, word, after)):
            yield from _cut_at_lines(stretch)
            stretch = []
        elif len(stretch) >= lookahead:
            *finished, stretch = _cut_at_lines(stretch)
            yield from finished
            del stretch[MAX_WORDS + 1 : -2]
        stretch.append(word)
    if stretch:
        yield from _cut_at_lines(stretch)


def _words(lines: Iterable[str]) -> Iterator[tuple[_Word, str]]:
    """Each word, with the next word of its line."""
    line_break = ""
    for number, line in enumerate(lines, 1):
        content = line.rstrip()
        typed = (_Word(match[2], match[1], number) for match in _SPACED_WORD.finditer(content))
        words = chain.from_iterable(map(_cut_at_missing_space, typed))
        if word := next(words, None):
            word = word._replace(space=line_break + word.space)
            for following in words:
                yield word, following.text
                word = following
            yield word, ""
        line_break = line[len(content) :] or "\n"


def _cut_at_missing_space(word: _Word) -> list[_Word]:
    """Names such as "Yahoo!Mail" and "System.Console" stay whole."""
    match = len(word.text) < 100 and _RUN_TOGETHER.fullmatch(word.text)
    if match and (match["last"].islower() or match["first"] in _OPENERS or match["first"] == "I"):
        return [word._replace(text=match["end"]), _Word(match["start"], "", word.line)]
    return [word]


def _without_footnotes(word: str) -> str:
    return _FOOTNOTES.sub("", word[-300:])


def _ends_before(stretch: list[_Word], word: _Word, after: str) -> bool:
    """Whether the punctuation that ends `stretch` ends a sentence."""
    last = _without_footnotes(stretch[-1].text)
    bare = last.rstrip(_CLOSING_MARKS)
    if not last.strip(_CLOSING_MARKS) and len(stretch) > 1:
        bare = stretch[-2].text  # a closing mark set off by a space
    if not bare.endswith(_STOPS) or _continues(stretch, word.text):
        return False
    following = word.text.lstrip(_OPENING_MARKS)
    if bare.endswith(("..", "…")) or (bare == "." and len(stretch) > 1 and stretch[-2].text == "."):
        return following[:1].isupper() and following != "I"
    if bare != last:
        is_speaker = not bare.endswith(".") and after.rstrip(".,;") in _SPEECH_VERBS
        return not is_speaker and (not following[:1].islower() or _is_lower_case(stretch, bare))
    if not bare.endswith("."):
        return not following[:1].islower() or not bare[0].isupper()  # but "Yahoo! is"
    return _stop_ends(stretch, following)


def _continues(stretch: list[_Word], word: str) -> bool:
    """Whether `word` is punctuation that cannot open a sentence."""
    if word == '"':
        return sum(earlier.text.count('"') for earlier in stretch[-MAX_WORDS:]) % 2 == 1
    return not word.strip(_CLOSING_MARKS + ".,;:?!")


def _is_lower_case(stretch: list[_Word], bare: str) -> bool:
    return bare.endswith(".") and stretch[0].text.islower()


def _stop_ends(stretch: list[_Word], following: str) -> bool:
    last = tokenize(" ".join(_without_footnotes(word.text) for word in stretch[-2:]))[-1].text
    if last == ".":
        return not (following[:1].isdigit() and stretch[-1].text.lower() in ("no.", "art.", "fig."))
    if len(stretch) == 1 or last[:-1].lower() in LEADING:
        return False
    return following.rstrip(",") in _OPENERS or following == "I"


def _cut_at_lines(stretch: list[_Word]) -> Iterator[list[_Word]]:
    is_list = not _without_footnotes(stretch[-1].text).rstrip(_CLOSING_MARKS).endswith(_STOPS)
    start = 0
    for index, (last, word) in enumerate(pairwise(stretch), 1):
        if word.line == last.line or last.text in _DANGLING or last.text[-1] in ",;:-–—":
            continue
        opening = word.text.lstrip(_OPENING_MARKS)
        if opening in _OPENERS or (is_list and _opens_entry(stretch, start, index)):
            yield stretch[start:index]
            start = index
    yield stretch[start:]


def _opens_entry(stretch: list[_Word], start: int, index: int) -> bool:
    """Whether the line at `index` looks like a sentence of a list, as the one at `start` does."""
    word = stretch[index]
    if stretch[index - 1].text.endswith("."):  # an abbreviation
        return False
    if not word.text[0].islower():
        return True
    has_more_words = index + 1 < len(stretch) and stretch[index + 1].line == word.line
    return stretch[start].text[0].islower() and has_more_words
