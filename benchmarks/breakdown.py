"""How often the breakdown warning fires, with the model's own thresholds.

    python benchmarks/breakdown.py TREEBANK [--model M] [--beams 1 5 50] [--sample N]

A right parse has exactly the treebank's phrases. The status is 1 if the warning fires on 3% of the
right parses at some beam.
"""

import argparse
import sys
from pathlib import Path

import incparse
from incparse.classroom.lessons import read_lessons
from incparse.jobs.workers import limit_threads
from incparse.measures.breakdown import first_over, strains
from incparse.measures.trail import trail_of
from incparse.search.widths import WIDE
from incparse.trees.treebank import read_treebank
from recipes.breakdown import BEAMS, parsed_strains

TOO_OFTEN = 0.03


def firing_rate(parser, sentences):
    fired = [first_over(each, parser.calibration.breakdown) is not None for each in sentences]
    return sum(fired) / max(1, len(fired))


def report_lessons(parser):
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
            f"fires on {firing_rate(parser, found):.0%} of {len(found)}"
        )


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank", type=Path)
    options.add_argument("--model", default="default")
    options.add_argument("--beams", type=int, nargs="+", default=BEAMS)
    options.add_argument("--sample", type=int, help="about this many sentences, evenly spaced")
    arguments = options.parse_args()
    limit_threads()
    parser, trees = incparse.load(arguments.model), read_treebank([arguments.treebank]).trees
    trees = trees[:: max(1, len(trees) // (arguments.sample or len(trees)))]
    print(f"{arguments.model}: {parser.calibration.breakdown}")
    rates = []
    for beam in arguments.beams:
        parsed = list(parsed_strains(parser, trees, beam))
        right = [found for is_right, found in parsed if is_right]
        wrong = [found for is_right, found in parsed if not is_right]
        rates.append(firing_rate(parser, right))
        print(
            f"beam {beam}: fires on {rates[-1]:.1%} of {len(right)} right parses, and "
            f"{firing_rate(parser, wrong):.1%} of {len(wrong)} others"
        )
    report_lessons(parser)
    sys.exit(max(rates) >= TOO_OFTEN)


if __name__ == "__main__":
    main()
