"""Calibrate the breakdown warning, and measure how often it fires.

    python benchmarks/breakdown.py TREEBANK [--model M] [--beams 1 5 50] [--sample N] [--write]

A right parse has exactly the treebank's phrases. With --write, the model's limits in
assets/breakdown.json are first set to the lowest at which loose verbs, and other words, each
fire in at most 1.25% of the right parses at every beam. Use a dev set for that.
"""

import argparse
import json
import math
import sys
from pathlib import Path

import incparse
from incparse.classroom.lessons import read_lessons
from incparse.jobs.workers import limit_threads
from incparse.measures.breakdown import LIMITS_FILE, Limits, first_over, strain_limits, strains
from incparse.measures.trail import trail_of
from incparse.search.widths import NARROW, WIDE
from incparse.text.tokenized import sentence_from_tokens
from incparse.trees.treebank import read_treebank

SHARE_EACH, TARGET = 0.0125, 0.03
BATCH = 50


def strains_by_rightness(parser, trees, beam):
    found = {True: [], False: []}
    for first in range(0, len(trees), BATCH):
        batch = trees[first : first + BATCH]
        timelines = parser.timelines([sentence_from_tokens(tree.words()) for tree in batch], beam)
        for tree, timeline in zip(batch, timelines, strict=True):
            right = sorted(tree.spans()) == sorted(timeline.best.root.spans())
            found[right].append(strains(timeline))
    return found


def lowest_limit(sentences, loose_verb):
    peaks = sorted(
        max((each.bits for each in sentence if each.loose_verb == loose_verb), default=0)
        for sentence in sentences
    )
    return math.ceil(10 * min(peaks[-1 - int(SHARE_EACH * len(peaks))], 99)) / 10


def firing(sentences, limits):
    return sum(first_over(each, limits) is not None for each in sentences) / max(1, len(sentences))


def report_lessons(parser, limits):
    examples = [each for lesson in read_lessons()[0].values() for each in lesson.examples.values()]
    for beam, lost in ((1, True), (WIDE, False)):
        timelines = parser.timelines([example.sentence for example in examples], beam)
        found = [
            strains(timeline)
            for example, timeline in zip(examples, timelines, strict=True)
            if (trail_of(example.intended, timeline, parser.scorer).lost is not None) == lost
        ]
        print(
            f"lessons, intended reading {'lost' if lost else 'kept'} by a beam of {beam}: "
            f"fires on {firing(found, limits):.0%} of {len(found)}"
        )


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank", type=Path)
    options.add_argument("--model", default="default")
    options.add_argument("--beams", type=int, nargs="+", default=[1, NARROW, WIDE])
    options.add_argument("--sample", type=int, help="about this many sentences, evenly spaced")
    options.add_argument("--write", action="store_true")
    arguments = options.parse_args()
    limit_threads()
    parser, trees = incparse.load(arguments.model), read_treebank([arguments.treebank]).trees
    trees = trees[:: max(1, len(trees) // (arguments.sample or len(trees)))]
    runs = {beam: strains_by_rightness(parser, trees, beam) for beam in arguments.beams}

    limits = strain_limits(parser.card["kind"])
    if arguments.write:
        limits = Limits(
            *(max(lowest_limit(run[True], verb) for run in runs.values()) for verb in (True, False))
        )
        stored = json.loads(LIMITS_FILE.read_bytes()) | {parser.card["kind"]: limits._asdict()}
        LIMITS_FILE.write_text(json.dumps(stored, indent=1) + "\n")
    print(f"{arguments.model}: {limits}")
    for beam, run in runs.items():
        print(
            f"beam {beam}: fires on {firing(run[True], limits):.1%} of {len(run[True])} right "
            f"parses, and {firing(run[False], limits):.1%} of {len(run[False])} others"
        )
    report_lessons(parser, limits)
    sys.exit(any(firing(run[True], limits) >= TARGET for run in runs.values()))


if __name__ == "__main__":
    main()
