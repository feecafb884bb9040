"""From each source's format to clean paragraphs."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from xml.etree import ElementTree

import incparse

_XHTML = "{http://www.w3.org/1999/xhtml}"
_WIDEST_WRAPPING = 150  # characters; a document with longer lines has one paragraph a line
_SENTENCE_END = re.compile(r"""[.?!]["'”’)\]]*$|[”"]$""")
_CITATION = re.compile(r" ?\[[\d\s,–-]+\](?: (?=[.,;]))?")  # such as " [ 1 2 ] " before a stop
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_LIGATURE = re.compile("[ﬀ-ﬆ]")
_FEWEST_WORDS = 3
_LEAST_LETTERS = 0.75  # as a share of the characters that are not spaces


def xhtml_paragraphs(document: str) -> Iterator[str]:
    root = ElementTree.fromstring(document)
    for link in root.iter(f"{_XHTML}a"):
        link.text = ""  # the number of an endnote
    return ("".join(paragraph.itertext()) for paragraph in root.iter(f"{_XHTML}p"))


def gap_passages(document: str) -> Iterator[str]:
    """GAP writes quotation marks as `` and '', and any character outside ASCII as an asterisk."""
    for row in csv.DictReader(document.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        if "*" not in row["Text"]:
            yield re.sub("``|''", '"', row["Text"])


def sentences(document: str) -> list[str]:
    """For a document that has lost its paragraph breaks."""
    return incparse.split(document)


def unwrapped(document: str) -> Iterator[str]:
    """Join lines that were wrapped at a fixed width.

    A line ends a paragraph if the next word would have fitted on it, that word does not start in
    lower case, and the line either ends a sentence or stands alone, as a heading does.
    """
    lines = document.splitlines()
    lengths = sorted(len(line) for line in lines if line.strip()) or [0]
    width = lengths[len(lengths) * 9 // 10]
    paragraph: list[str] = []
    for line, following in zip_longest(lines, lines[1:], fillvalue=""):
        paragraph += [line] if line.strip() else []
        next_word = "".join(following.split()[:1])
        is_short = len(line) + len(next_word) < width and not next_word[:1].islower()
        is_heading = len(paragraph) == 1 and len(line) < 0.8 * width and not line.endswith(" ")
        ends = is_short and (is_heading or _SENTENCE_END.search(line.rstrip()))
        if ends or not next_word or width > _WIDEST_WRAPPING:
            yield " ".join(paragraph)
            paragraph = []


def cleaned(paragraph: str) -> str:
    """Without ligatures, invisible characters, bracketed citation numbers and extra spaces."""
    paragraph = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), paragraph)
    return _CITATION.sub("", " ".join(_INVISIBLE.sub("", paragraph).split())).strip()


def is_prose(paragraph: str) -> bool:
    """False for a heading, a fragment, a line full of symbols, or one with a damaged character."""
    return (
        len(paragraph.split()) >= _FEWEST_WORDS
        and _SENTENCE_END.search(paragraph) is not None
        and not paragraph[0].islower()
        and not paragraph.isupper()
        and sum(map(str.isalpha, paragraph)) >= _LEAST_LETTERS * len(paragraph.replace(" ", ""))
        and "\ufffd" not in paragraph
    )
