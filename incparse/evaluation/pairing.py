"""Pair the gold sentences with another parser's trees, or with the sentences of another run."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import PurePath
from typing import NamedTuple

from incparse.errors import InputError
from incparse.evaluation.cases import Case, Run
from incparse.inputs.decoding import text_from_bytes
from incparse.progress import report_progress
from incparse.text.tokens import MAX_TOKENS, plain_form
from incparse.trees.brackets import NO_WORDS, Malformed, trees_from_text
from incparse.trees.cleaning import clean
from incparse.trees.dialects import dialects_of
from incparse.trees.tree import Tree

Words = tuple[str, ...]


class _Output(NamedTuple):
    """What the other parser wrote for one sentence: a tree, or a sign that it failed."""

    line: int
    tree: Tree | None = None
    words: Words = ()
    fault: str = ""  # why its brackets are not a tree

    def has(self, words: Words) -> bool:
        return self.tree is not None and self.words == words


def with_parses(gold: Run, file: str, content: bytes) -> Run:
    """Give each gold sentence its tree from a file of parses.

    The file needs one tree, or one sign of failure, for each sentence. There are several ways to
    count both (see `_ways_to_count`), and the one that pairs most trees with their own words is
    taken. A tree that is out of order goes to the sentence whose words it has.
    """
    readings = _readings(text_from_bytes(content, file), file, gold.dialects)
    pairings = list(_ways_to_count(gold, readings))
    if not pairings:
        raise _count_error(gold, file, readings[0])
    outputs, wanted = max(pairings, key=lambda pairing: sum(map(_Output.has, *pairing)))
    pairs = zip(_in_gold_order(outputs, wanted), wanted, strict=True)
    cases = list(map(_with_parse, gold.cases, (output for output, words in pairs if words)))
    name = PurePath(file).name
    return replace(gold, parser=name, cases=cases, model_hash="", beam=0, gold_tags=False)


def _plain_words(words: Sequence[str]) -> Words:
    """Parsers respell quotes and dashes, so words are compared in their plain forms."""
    return tuple(map(plain_form, words))


def _readings(text: str, file: str, gold_dialects: Sequence[str]) -> list[list[_Output]]:
    """The file's outputs, under each view of what stands for a sentence.

    Brackets that hold no word are a failure or only mark-up. A line with no brackets is a failure
    ("null", or a blank line), or only a title or a separator.
    """
    dialects = sorted({*gold_dialects, *dialects_of(text)})
    bracketed, wordless = [], []
    for item in trees_from_text(text, file):
        if isinstance(item, Malformed):
            bracketed.append(_Output(item.line, fault=item.cause))
        elif tree := clean(item[1], dialects):
            bracketed.append(_Output(item[0], tree, _plain_words(tree.words())))
        else:
            wordless.append(_Output(item[0]))
    lines = text.removesuffix("\n").split("\n")
    bare = [number for number, line in enumerate(lines, 1) if not {"(", ")"} & set(line)]
    messages = [_Output(number) for number in bare if lines[number - 1].strip()]
    extras = [[], wordless, wordless + messages, wordless + list(map(_Output, bare))]
    return [sorted(bracketed + extra, key=lambda output: output.line) for extra in extras]


def _ways_to_count(
    gold: Run, readings: list[list[_Output]]
) -> Iterator[tuple[list[_Output], list[Words]]]:
    """Each way to get as many outputs as gold sentences. The sentences are given by their words.

    The parser may also have been given the gold trees that were left out here, because they are
    malformed or hold only mark-up. Those have no words. Lines without a tree at the end of the
    file may be spare.
    """
    sentences = [_plain_words(case.words) for case in gold.cases]
    malformed, wordless = gold.malformed_places, gold.wordless_places
    for places in ([], malformed, wordless, malformed + wordless):
        left_out = {place + earlier for earlier, place in enumerate(sorted(places))}
        count, remaining = len(sentences) + len(left_out), iter(sentences)
        wanted = [() if place in left_out else next(remaining) for place in range(count)]
        for outputs in readings:
            if len(outputs) >= count and not any(it.tree or it.fault for it in outputs[count:]):
                yield outputs[:count], wanted


def _in_gold_order(outputs: list[_Output], wanted: list[Words]) -> list[_Output]:
    """Move each output that has another sentence's words to that sentence."""
    astray = [place for place, words in enumerate(wanted) if not outputs[place].has(words)]
    by_words: dict[Words, deque[int]] = defaultdict(deque)
    for place in astray:
        by_words[outputs[place].words].append(place)
    sources = {
        place: found.popleft()
        for place in astray
        if wanted[place] and (found := by_words[wanted[place]])
    }
    unclaimed = sorted(set(astray) - set(sources.values()))
    sources |= zip([place for place in astray if place not in sources], unclaimed, strict=True)
    return [outputs[sources.get(place, place)] for place in range(len(outputs))]


def _with_parse(case: Case, output: _Output) -> Case:
    report_progress()
    if output.tree is None:
        failure = "no parse"
        if output.fault not in ("", NO_WORDS):
            failure += f": the tree on line {output.line} cannot be read ({output.fault})"
    elif len(case.words) > MAX_TOKENS:
        failure = f"the sentence is over the limit of {MAX_TOKENS:,} tokens"
    elif difference := _first_difference(case, output):
        failure = f"the words differ: {difference}"
    else:
        return replace(case.unparsed(), parse=str(output.tree))
    return replace(case.unparsed(), failure=failure)


def _first_difference(case: Case, output: _Output) -> str:
    """Empty if the output has the gold words, or has no tree."""
    pairs = zip_longest(case.words, output.tree.words(), fillvalue="") if output.tree else ()
    for number, pair in enumerate(pairs, 1):
        if plain_form(pair[0]) != plain_form(pair[1]):
            gold, parsed = (f"“{word[:60]}”" if word else "missing" for word in pair)
            return (
                f"word {number} is {gold} in the gold tree, but {parsed} in the parse on line "
                f"{output.line}"
            )
    return ""


def _count_error(gold: Run, file: str, outputs: list[_Output]) -> InputError:
    message = f"{file} holds {len(outputs):,} trees, but the treebank has {len(gold.cases):,}."
    for case, output in zip(gold.cases, outputs, strict=False):
        if difference := _first_difference(case, output):
            message += f" They first disagree at {case.file}, line {case.line}: {difference}."
            break
    return InputError(
        f"{message} Give one tree for each sentence, or an empty line where the parser failed."
    )


def in_order_of(gold: Run, run: Run) -> Run:
    """`run` with its sentences in the order of `gold`. They must have the same gold trees."""
    if len(run.cases) != len(gold.cases):
        raise InputError(
            f"The run of {run.title} is not on the same gold trees: it has "
            f"{len(run.cases):,} sentences, and the other has {len(gold.cases):,}."
        )
    by_tree: dict[str, deque[Case]] = defaultdict(deque)
    for case in run.cases:
        by_tree[case.gold].append(case)
    cases = []
    for case in gold.cases:
        if not by_tree[case.gold]:
            raise InputError(
                f"The run of {run.title} is not on the same gold trees: it lacks the tree at "
                f"{case.file}, line {case.line}."
            )
        cases.append(by_tree[case.gold].popleft())
    return replace(
        run,
        cases=cases,
        malformed_places=gold.malformed_places,
        wordless_places=gold.wordless_places,
    )
