"""Disfluent sentences with their fluent versions, from Disfl-QA and from MASC's trees."""

from typing import NamedTuple

from incparse.text.tokenized import respaced
from incparse.trees.manifest import manifest
from incparse.trees.tree import Tree
from recipes.data import Data

SPOKEN = ("face-to-face", "telephone", "court-transcript", "debate-transcript")
FILLERS = ("uh", "um", "er", "ah", "eh", "hmm", "mm", "like", "you know", "i mean")


class Pair(NamedTuple):
    disfluent: str
    fluent: str
    unscored: str = ""  # words that may stay or go
    weight: int = 1


def questions(data: Data, split: str) -> list[Pair]:
    rows = data.json_lines(f"disfl_qa/{split}")
    return [Pair(row["disfluent"], row["original"]) for row in rows]


def masc(data: Data, split: str, spoken: bool) -> list[Tree]:
    files = [
        data.path(f"treebanks/{each.file}")
        for each in manifest()
        if (each.corpus, each.split, each.genre in SPOKEN) == ("masc", split, spoken)
    ]
    return [entry.tree for entry in data.entries(files)]


def edited_pair(tree: Tree) -> Pair:
    """Only EDITED words count: interjections and parentheticals are unscored."""
    edited, asides = _under(tree, "EDITED"), _under(tree, "INTJ", "PRN")
    asides |= {place for place, tag in enumerate(tree.tags()) if tag == "UH"}
    return Pair(_text(tree, set()), _text(tree, edited), _text(tree, asides - edited, keep=True))


def disfluent_offsets(tree: Tree) -> tuple[str, list[tuple[int, int]]]:
    """The text, and the character offsets of its EDITED words and fillers."""
    words, deleted = tree.words(), _under(tree, "EDITED")
    for label, start, end in tree.spans():
        phrase = " ".join(word.lower() for word in words[start:end] if word.isalpha())
        if label in ("INTJ", "PRN") and phrase in FILLERS:
            deleted.update(range(start, end))
    deleted |= {place for place, word in enumerate(words) if word.lower() in ("uh", "um")}
    text, tokens, _ = respaced(words)
    return text, [(tokens[place].start, tokens[place].end) for place in deleted]


def _under(tree: Tree, *labels: str) -> set[int]:
    spans = [span for span in tree.spans() if span.label in labels]
    return {place for span in spans for place in range(span.start, span.end)}


def _text(tree: Tree, places: set[int], keep: bool = False) -> str:
    words = [word for place, word in enumerate(tree.words()) if (place in places) == keep]
    return respaced(words).text
