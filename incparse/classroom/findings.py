"""What a lesson says about the parser. Every statement is computed from the live model."""

from __future__ import annotations

from collections.abc import Iterator

from incparse.classroom.lessons import Example
from incparse.figures.captions import (
    contrast_of_trees,
    describe_step,
    describe_word,
    percentage,
    quoted,
)
from incparse.figures.script import verdict
from incparse.grammar.steps import Grammar, Step, steps_from_tree
from incparse.measures.breakdown import breakdown
from incparse.measures.principles import principled_steps
from incparse.measures.readings import readings_over_time
from incparse.measures.trail import Trail
from incparse.models.calibration import Thresholds
from incparse.models.scorer import Scorer
from incparse.search.following import options
from incparse.search.timeline import Timeline
from incparse.trees.tree import Tree


def outcome(timeline: Timeline, trail: Trail) -> tuple[bool, str]:
    """Whether the parser ends with the intended reading, and if not, why."""
    final, leader = trail.standings[-1], readings_over_time(timeline)[-1][0]
    contrast = contrast_of_trees(timeline.end.beam[leader.places[0]].root, final.root)
    if contrast is None:
        return (
            True,
            f"The parser ends with the intended reading, at {percentage(final.probability)}.",
        )
    wrong = f"The parser ends with another reading: {contrast.first}, where in the intended one"
    if trail.lost is None:
        why = (
            f"The beam keeps the intended reading to the end, but the model ranks it "
            f"{final.rank}, at {percentage(final.probability)}."
        )
    else:
        why = verdict(trail, timeline, "intended") + (
            " Had it been kept, it would have won."
            if final.rank == 1
            else " Even if it had been kept, the model would prefer the other reading."
        )
    return False, f"{wrong} {contrast.second}. {why}"


def describe_history(timeline: Timeline, trail: Trail, thresholds: Thresholds) -> Iterator[str]:
    """Say where the intended reading falls behind and recovers, and where parsing breaks down."""
    words, standings = timeline.words, trail.standings
    if behind := [position for position, each in enumerate(standings) if each.rank > 1]:
        lowest = min(behind, key=lambda position: standings[position].probability)
        yield (
            f"The intended reading falls behind at {describe_word(words, behind[0])}. It is lowest "
            f"at {describe_word(words, lowest)}: rank {standings[lowest].rank}, with "
            f"{percentage(standings[lowest].probability)}."
        )
        if behind[-1] < len(words) and trail.lost is None:
            yield f"It leads from {describe_word(words, behind[-1] + 1)} on."
    elif trail.lost is None:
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
    if moment.surprisal is None or other.surprisal is None:
        return f"This model gives {quoted(moment.word)} no surprisal to compare with the control's."
    extra = moment.surprisal - other.surprisal
    return (
        f"{quoted(moment.word)} has a surprisal of {moment.surprisal:.1f} bits here, and "
        f"{quoted(other.word)} {other.surprisal:.1f} in the control: {abs(extra):.1f} bits "
        f"{'more' if extra >= 0 else 'less'} here."
    )


def longest_path(tree: Tree, grammar: Grammar) -> str:
    """Say which word adds the most nodes to the tree."""
    paths = [step.path for step in steps_from_tree(tree, grammar)[:-1]]
    sizes = [len(path.wrap) + len(path.descent) + 1 for path in paths]
    word = quoted(tree.words()[sizes.index(max(sizes))])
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
