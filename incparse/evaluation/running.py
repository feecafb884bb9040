"""Run a parser over gold sentences: its parses, its ranks and its first errors."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from incparse.errors import InputError
from incparse.evaluation.cases import Case, Run
from incparse.evaluation.gold_tracking import TOLERANCE, GoldTracker
from incparse.evaluation.ranks import word_rank
from incparse.evaluation.saving import case_from_json
from incparse.grammar.steps import steps_from_tree
from incparse.jobs.resuming import IN_THIS_PROCESS, Job
from incparse.models.constraints import given_tags
from incparse.models.kind import Ability
from incparse.models.protocols import BaseParser
from incparse.search.beam import best_parses, search_batches
from incparse.search.following import follow
from incparse.search.same_phrases import SamePhrases
from incparse.text.tokenized import Sentence, sentence_from_tokens

_RIGHT_BEAM = 20  # of the search among trees that have the gold phrases
# Some corpora number their words: "Jane/1.1". No model could make sense of such a word.
_NUMBERED_WORD = re.compile(r"(.+)/\d+\.\d[\w.]*")


def run_parser(
    parser: BaseParser,
    name: str,
    gold: Run,
    beam: int,
    gold_tags: bool = False,
    job: Job = IN_THIS_PROCESS,
    show: Callable[[int], object] = lambda done: None,
    finished: dict[int, Case] | None = None,
) -> Run:
    """Parse the sentences of `gold`. `show` is called with the number done so far.

    Each parsed case is put in `finished`, by its index. If a call is interrupted, another call with
    the same arguments goes on from there.
    """
    if gold_tags:
        parser.require(Ability.GIVEN_TAGS)
    _refuse_numbered_words(gold.cases[0])
    beam = parser.beam_used(beam)
    cases = {} if finished is None else finished
    lengths = [len(case.words) for case in gold.cases]
    batches = [batch for batch in search_batches(lengths, beam)[::-1] if batch[0] not in cases]
    work = ([gold.cases[index].unparsed() for index in batch] for batch in batches)
    results = job.map(partial(_parse_batch, parser, beam, gold_tags), work, _batch_from_json)
    for batch, parsed in zip(batches, results, strict=True):
        cases.update(dict(zip(batch, parsed, strict=True)))
        show(len(cases))
    return replace(
        gold,
        parser=name,
        cases=[cases[index] for index in range(len(lengths))],
        model_hash=parser.card["hash"],
        beam=beam,
        gold_tags=gold_tags,
    )


def _refuse_numbered_words(case: Case) -> None:
    numbered = [match for word in case.words if (match := _NUMBERED_WORD.fullmatch(word))]
    if len(numbered) == len(case.words) > 1:
        raise InputError(
            f"{case.file}, line {case.line}: the words carry numbers, as in “{numbered[0][0]}” for "
            f"“{numbered[0][1]}”. Remove the numbers, so that the model can read the words."
        )


def _parse_batch(parser: BaseParser, beam: int, gold_tags: bool, batch: list[Case]) -> list[Case]:
    results, sentences = list(batch), {}
    for index, case in enumerate(batch):
        try:
            sentences[index] = sentence_from_tokens(case.words)
        except InputError as error:
            results[index] = replace(case, failure=str(error))
    if sentences:
        cases = [batch[index] for index in sentences]
        parsed = _parse(parser, cases, list(sentences.values()), beam, gold_tags)
        for index, case in zip(sentences, parsed, strict=True):
            results[index] = case
    return results


def _batch_from_json(batch: list[dict[str, Any]]) -> list[Case]:
    return [case_from_json(case) for case in batch]


def _parse(
    parser: BaseParser, cases: list[Case], sentences: list[Sentence], beam: int, gold_tags: bool
) -> list[Case]:
    given = {at: given_tags(case.gold_tree.tags()) for at, case in enumerate(cases) if gold_tags}
    if not parser.incremental:
        found = parser.k_best(sentences, beam, 1, given)
        return [
            replace(case, parse=str(best.tree)) for case, (best,) in zip(cases, found, strict=True)
        ]
    scorer = parser.scorer
    derivations = [steps_from_tree(case.gold_tree, scorer.universe.grammar) for case in cases]
    followed = follow(scorer, sentences, derivations, given)
    tracker = GoldTracker(scorer.universe, followed)
    found = best_parses(scorer, sentences, beam, 1, given, tracker.watch)
    errors = [tracker.first_error(number, best) for number, (best,) in enumerate(found)]
    # The gold tree itself may lose, while a tree with its phrases and other tags would win.
    losing = {at: error for at, error in enumerate(errors) if error and not error.search_error}
    if losing:
        constraints = {
            place: SamePhrases(derivations[at], cases[at].gold_tree.tags() if gold_tags else ())
            for place, at in enumerate(losing)
        }
        right = best_parses(scorer, [sentences[at] for at in losing], _RIGHT_BEAM, 1, constraints)
        for (at, error), (rival,) in zip(losing.items(), right, strict=True):
            wins = rival.log_probability > found[at][0].log_probability + TOLERANCE
            errors[at] = error._replace(search_error=wins and not rival.fallback)
    return [
        replace(
            case,
            parse=str(best.tree),
            ranks=tuple(word_rank(each.forest, each.step) for each in steps[:-1]),
            first_error=error,
        )
        for case, (best,), steps, error in zip(cases, found, followed, errors, strict=True)
    ]
