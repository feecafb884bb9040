"""What a lesson says about the parser. Every statement is computed from the live model."""

from __future__ import annotations

from collections.abc import Iterator

from incparse.classroom.lessons import Example
from incparse.figures.captions import (
    contrast_of_trees,
    describe_role,
    describe_word,
    new_nodes,
    percentage,
)
from incparse.figures.verdicts import describe_fault, describe_survival
from incparse.grammar.steps import Grammar, Step, extend, steps_from_tree
from incparse.measures.breakdown import breakdown
from incparse.measures.principles import principles_for, without_guesses
from incparse.measures.readings import leading_tree
from incparse.measures.roles import Roles
from incparse.measures.trail import Trail
from incparse.models.calibration import Thresholds
from incparse.models.scorer import Scorer
from incparse.search.following import options
from incparse.search.timeline import Timeline
from incparse.trees.tree import Tree


def describe_outcome(timeline: Timeline, trail: Trail, widest: Trail) -> str:
    """Say whether the parser ends with the intended reading, and if not, whose fault that is."""
    final = trail.standings[-1]
    contrast = contrast_of_trees(leading_tree(timeline), final.root)
    if contrast is None:
        return f"The parser ends with the intended reading, at {percentage(final.probability)}."
    fault = describe_fault(trail, widest, "intended")
    if trail.unknown_label and not final.alive:
        return f"{describe_survival(trail, timeline.words, 'intended')} {fault}"
    sentences = [
        f"The parser ends with another reading, in which {contrast.first}.",
        f"In the intended one, {contrast.second}.",
    ]
    if final.alive or trail.lost not in (trail.no_path, trail.no_tag):
        sentences.append(describe_survival(trail, timeline.words, "intended"))
    if final.alive:
        sentences.append(f"It ends at rank {final.rank}, with {percentage(final.probability)}.")
    return " ".join([*sentences, fault])


def describe_history(timeline: Timeline, trail: Trail, thresholds: Thresholds) -> Iterator[str]:
    """Say where the intended reading is behind and recovers, and where parsing breaks down."""
    words, standings = timeline.words, trail.standings[: trail.lost]
    if behind := [position for position, each in enumerate(standings) if each.rank > 1]:
        lowest = min(range(len(standings)), key=lambda position: standings[position].probability)
        yield (
            f"The intended reading first falls behind at {describe_word(words, behind[0])}. "
            f"{'It' if trail.lost is None else 'While the beam keeps it, it'} is least probable at "
            f"{describe_word(words, lowest)}: rank {standings[lowest].rank}, with "
            f"{percentage(standings[lowest].probability)}."
        )
        if trail.won:
            yield f"It leads from {describe_word(words, behind[-1] + 1)} on."
    elif trail.won:
        yield "The intended reading leads at every word."
    if (broken := breakdown(timeline, thresholds)) is not None:
        yield f"The parser breaks down at {describe_word(words, broken)}: it has no good analysis."


def compare_principles(scorer: Scorer, example: Example, trail: Trail) -> Iterator[str]:
    """Say how the network and each principle attach the ambiguous word to the intended tree."""
    if not (choice := example.choice):
        return
    steps, word = [each.step for each in trail.standings], example.sentence.words[choice]
    before, intended = trail.standings[choice - 1].root, trail.standings[choice].root
    offered = options(scorer, example.sentence, steps[:choice])
    if not offered:
        return

    def described(tree: Tree, step: Step, is_intended: bool) -> str:
        role = describe_role(Roles(tree), choice)
        return f"{role}, adding {new_nodes(step.path)}{' (as intended)' if is_intended else ''}"

    likeliest = offered[0]
    step, probability = likeliest.forest.candidates(1)[0]
    favourite = described(extend(before, step, word), step, step == steps[choice])
    yield (
        f"The network: {favourite}. It gives the tag "
        f"{likeliest.tag} {percentage(likeliest.probability)}, and this candidate "
        f"{percentage(probability)} among those with that tag."
    )
    found = principles_for(before, word, steps[choice], example.other_tags)
    if not found:
        yield "The textbook grammar of Minimal Attachment and Late Closure lacks this construction."
        return
    as_intended = without_guesses(intended), steps[choice].path.descent
    minimal, late = (
        described(tree, step, (tree, step.path.descent) == as_intended)
        for step, tree in (found.minimal_attachment, found.late_closure)
    )
    if len(found.attachments) == 1:
        tags = " or ".join(dict.fromkeys([steps[choice].path.foot, *example.other_tags]))
        yield (
            f"Minimal Attachment and Late Closure have nothing to decide. For the tag {tags}, "
            f"their textbook grammar allows only this: {minimal}."
        )
    elif [each.cost for each in found.attachments].count(found.minimal_attachment.cost) > 1:
        yield f"Minimal Attachment has a tie, which Late Closure breaks: {minimal}."
        if late != minimal:
            yield f"Late Closure alone: {late}."
    elif minimal == late:
        yield f"Minimal Attachment and Late Closure agree: {minimal}."
    else:
        yield f"Minimal Attachment: {minimal}."
        yield f"Late Closure: {late}."
    outer = any(each.step.depth and each.step.path.wrap for each in found.attachments)
    if scorer.universe.grammar is Grammar.EAGER and (
        outer or without_guesses(intended) != intended
    ):
        yield (
            "The principles add an outer phrase only when a word needs it. This model's eager "
            "grammar must guess it at the phrase's first word, so it has other candidates."
        )


def compare_surprisal(
    timeline: Timeline, position: int, control: Timeline, control_position: int
) -> str:
    """Compare the surprisal of the critical word in a sentence and in its control."""
    moment, other = timeline.steps[position], control.steps[control_position]
    word = describe_word(timeline.words, position)
    if moment.surprisal is None or other.surprisal is None:
        return f"The parser gives {word} no surprisal to compare with the control's."
    ours, theirs = moment.surprisal, other.surprisal
    gap = f"{abs(ours - theirs):.1f}"
    adds_up = gap == f"{abs(round(ours, 1) - round(theirs, 1)):.1f}"
    difference = f"{gap} bits {'more' if ours > theirs else 'less'} here"
    difference += "" if adds_up else ", before rounding"
    return (
        f"The surprisal of {word} is {ours:.1f} bits here. In the control, that of "
        f"{describe_word(control.words, control_position)} is {theirs:.1f}. That is "
        f"{'about the same' if gap == '0.0' else difference}."
    )


def longest_path(tree: Tree, grammar: Grammar) -> str:
    """Say which words add the most nodes to the tree."""
    paths = [step.path for step in steps_from_tree(tree, grammar)[:-1]]
    sizes = [len(path.wrap) + len(path.descent) + 1 for path in paths]
    longest = [at for at, size in enumerate(sizes) if size == max(sizes)]
    word = " and at ".join(describe_word(tree.words(), at) for at in longest)
    return (
        f"Under the {grammar} grammar, the intended tree's longest connection path is at {word}: "
        f"{max(sizes)} new nodes, counting the foot."
    )


def waiting_subjects(tree: Tree) -> str:
    """Say how many clauses at most have begun their subject, but not yet their verb phrase."""
    words = tree.words()
    waiting = [0] * len(words)
    read = 0

    def start_of(node: Tree, starts: list[int]) -> int:
        nonlocal read
        labels = [child.label for child in node.children]
        if node.label == "S" and "VP" in labels and "NP" in labels[: labels.index("VP")]:
            for position in range(starts[labels.index("NP")], starts[labels.index("VP")]):
                waiting[position] += 1
        read += node.is_tag
        return starts[0] if starts else read - 1

    tree.fold(start_of)
    return (
        f"In the intended tree, the most subjects that wait for a verb at once is {max(waiting)}."
    )
