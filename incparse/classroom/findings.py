"""What a lesson says about the parser. Every statement is computed from the live model."""

from __future__ import annotations

from collections.abc import Iterator

from incparse.classroom.lessons import Example
from incparse.figures.captions import (
    contrast_of_trees,
    describe_step,
    describe_word,
    percentage,
)
from incparse.figures.verdicts import describe_fault, describe_survival
from incparse.grammar.steps import Grammar, Step, steps_from_tree
from incparse.measures.breakdown import breakdown
from incparse.measures.principles import principled_steps
from incparse.measures.readings import leading_tree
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
    sentences = [
        f"The parser ends with another reading, in which {contrast.first}.",
        f"In the intended one, {contrast.second}.",
        describe_survival(trail, timeline.words, "intended"),
    ]
    if final.alive:
        sentences.append(f"It ends at rank {final.rank}, with {percentage(final.probability)}.")
    return " ".join([*sentences, describe_fault(trail, widest, "intended")])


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
    """Say which step the network and each parsing principle choose at the ambiguous word."""
    if not (choice := example.choice):
        return
    steps, before = [each.step for each in trail.standings], trail.standings[choice - 1].root
    offered = options(scorer, example.sentence, steps[:choice])
    if not offered:
        return
    best = max(
        offered, key=lambda each: each.probability * each.forest.candidates(1)[0].probability
    )
    favourite = best.forest.candidates(1)[0]
    minimal, late = principled_steps(best.forest)

    def named(step: Step) -> str:
        return describe_step(before, step) + " (as intended)" * (step == steps[choice])

    yield (
        f"At {describe_word(example.sentence.words, choice)}, given the intended tree so far, the "
        f"network picks {named(favourite.step)}, with "
        f"{percentage(best.probability * favourite.probability)}."
    )
    if minimal == late:
        yield f"For that tag, Minimal Attachment and Late Closure both pick {named(minimal)}."
    else:
        yield f"For that tag, Minimal Attachment picks {named(minimal)}."
        yield f"Late Closure picks {named(late)}."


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
    """Say which word adds the most nodes to the tree."""
    paths = [step.path for step in steps_from_tree(tree, grammar)[:-1]]
    sizes = [len(path.wrap) + len(path.descent) + 1 for path in paths]
    word = describe_word(tree.words(), sizes.index(max(sizes)))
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
