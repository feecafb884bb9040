"""Whether a stimulus is what readers saw, and can be measured."""

import re

from ftfy.badness import is_bad

from incparse.errors import InputError
from incparse.text.tokens import check_length

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ADDRESS = re.compile(r"(?i)(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]+@[\w-]+\.\w+")
_DOUBTS = {
    "looks like several cells of a table": re.compile(
        r"""
          \t | \w;\w | [^\W\d],\w | \w,[^\W\d] | (?:(?<!\S)\d+\ ){3}
        | (?<!,)"\ (?:\d+\ )?"\w                        # quoted cells, but not a list of titles
        """,
        re.VERBOSE,
    ),
    "looks like the mark of an empty cell": re.compile(r"(?<!\S)(?:NA|NaN|NULL|#N/A)(?!\S)"),
    "looks like the number of an item": re.compile(
        r"^\(?(?:(?:\d{1,3}[a-z]?|[a-h])[.):]|\d{1,3}[a-h])(?= )"
    ),
    "looks like mark-up": re.compile(
        r"""
          </?[A-Za-z][^<>]{0,200}> | &\#?\w{1,10};      # HTML
        | [\[\]{}\\*_^|~]
        | (?<!\S) [/\#@=+<>]+ (?!\S)                    # a mark that stands alone
        | (?<=[^\W\d]) [\#@%+=] (?=\w)                  # a mark inside a word
        | (?<=[^\W\d]) /\w+/ | \ /(?=\w) | (?<=\w)/\    # slashes that are not those of "and/or"
        | ^[\#?%=] | (?<!\d)(?<!\d\ )% | x-x-x
        """,
        re.VERBOSE,
    ),
    # As in "cafŽ didnÕt", which is a Mac's text read with the encoding of Windows.
    "looks like text in another encoding": re.compile(r"[a-z][À-ÖØ-ÞŠŒŽŸ]|Ò\w"),
}


def problem_with(sentence: str) -> str:
    """Why the sentence cannot be measured, or ""."""
    if not sentence.strip():
        return "there is no sentence"
    if "\ufffd" in sentence:
        return "the character \ufffd shows that a letter was lost when the file was saved"
    if control := _CONTROL.search(sentence):
        return f"it holds the control character U+{ord(control[0]):04X}"
    try:
        check_length(sentence)
    except InputError as error:
        return str(error)
    return ""


def doubt_about(sentence: str) -> str:
    """Why readers may not have seen the sentence as it stands, or ""."""
    text = without_addresses(sentence)
    for doubt, pattern in _DOUBTS.items():
        if match := pattern.search(text):
            start = text.rfind(" ", 0, match.start() + 1) + 1
            return f"“{text[start:].partition(' ')[0][:40]}” {doubt}"
    return "it looks like text in another encoding" if is_bad(text) else ""


def without_addresses(text: str) -> str:
    """The marks in a web or e-mail address are text."""
    return _ADDRESS.sub("address", text)
