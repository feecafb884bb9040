"""Who did what to whom: predicates with their arguments, from a sentence's best tree."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from incparse.applications.channels.sources import BEAM, Inputs, Model, input_list
from incparse.applications.rules.noun_phrases import Words
from incparse.applications.rules.predicates import predications
from incparse.errors import InputError
from incparse.models.protocols import BaseParser
from incparse.text.tokenized import Sentence, sentence_from_text
from incparse.trees.tree import Tree


class Fact(NamedTuple):
    """One tuple, in the sentence's own spelling."""

    subject: str
    predicate: str
    arguments: tuple[str, ...]
    constructions: tuple[str, ...]  # such as "passive" or "control"; none in a plain clause
    agent: str  # of a passive, if the sentence names one

    def has_predicate(self, wanted: str) -> bool:
        """Whether `wanted` starts at a word of the predicate: "writ" finds "was written by"."""
        return " " + " ".join(wanted.casefold().split()) in f" {self.predicate.casefold()}"


class Extraction(NamedTuple):
    observed: str
    tree: Tree
    facts: list[Fact]

    @property
    def text(self) -> str:
        """A line for each tuple: subject, predicate and arguments, with tabs between them."""
        return "\n".join("\t".join((it.subject, it.predicate, *it.arguments)) for it in self.facts)

    def as_json(self) -> dict[str, Any]:
        tuples = [fact._asdict() for fact in self.facts]
        return {"observed": self.observed, "tree": str(self.tree), "tuples": tuples}


def extract(
    inputs: Inputs,
    model: Model,
    *,
    beam: int = BEAM,
    predicate: str | None = None,
    tokenized: bool = False,
) -> list[Extraction]:
    """The tuples of each sentence, or only those whose predicate has the words `predicate`."""
    sentences = [sentence_from_text(text, tokenized) for text in input_list(inputs)]
    extractions = []
    for sentence, tree in zip(sentences, best_trees(model, sentences, beam), strict=True):
        facts = [fact for fact in facts_in(sentence, tree) if fact.has_predicate(predicate or "")]
        extractions.append(Extraction(sentence.text, tree, facts))
    return extractions


def best_trees(parser: Model, sentences: Sequence[Sentence], beam: int) -> list[Tree]:
    if not isinstance(parser, BaseParser):
        raise InputError("This task needs trees, which only a parser gives.")
    return [parses[0].tree for parses in parser.k_best(sentences, beam)]


def facts_in(sentence: Sentence, tree: Tree) -> list[Fact]:
    return [
        Fact(
            _spelled(each.subject, sentence),
            _spelled(each.predicate, sentence),
            tuple(_spelled(argument, sentence) for argument in each.arguments),
            tuple(map(str, each.constructions)),
            _spelled(each.agent, sentence),
        )
        for each in predications(tree)
    ]


def _spelled(words: Words, sentence: Sentence) -> str:
    """The words as text. Tokens that were typed without a space between them get none."""
    tokens, parts = sentence.tokens, []
    for before, word in pairwise(("", *words)):
        if isinstance(word, str):
            parts.append(" " * (word != "'s" or not sentence.typed) + word)
        else:
            joined = isinstance(before, int) and tokens[before].end == tokens[word].start
            parts.append(" " * (not joined) + tokens[word].text)
    return "".join(parts).lstrip()
