"""Keep the treebanks' and test sets' own text out of the prose.

MASC was drawn from the same corpus as much of the prose, so some documents are in both.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

NGRAM = 8  # words
LONGEST_SHARED_RUN = 15  # words
MOST_SHARED_NGRAMS, LARGEST_SHARE = 4, 0.002  # a document is dropped only if it passes both


def ngrams(text: str) -> list[str]:
    """Of the words in lower case, without digits and punctuation.

    A treebank's "did n't" counts as the same words as "didn't".
    """
    words = re.findall("[a-z]+", re.sub(" (?=n['’]t)", "", text.lower()))
    return [" ".join(words[start : start + NGRAM]) for start in range(len(words) - NGRAM + 1)]


def held_out_ngrams(texts: Iterable[str]) -> set[str]:
    return {ngram for text in texts for ngram in ngrams(text)}


def without_overlap(document: Sequence[str], held_out: set[str]) -> list[str]:
    """The paragraphs that share no n-gram with the held-out text; none if many do."""
    shared = [ngram in held_out for ngram in ngrams(" ".join(document))]
    if not any(shared):
        return list(document)
    longest_run = max(len(list(run)) + NGRAM - 1 for found, run in groupby(shared) if found)
    many = sum(shared) > max(MOST_SHARED_NGRAMS, LARGEST_SHARE * len(shared))
    if many or longest_run > LONGEST_SHARED_RUN:
        return []
    return [paragraph for paragraph in document if held_out.isdisjoint(ngrams(paragraph))]
