"""Check every statement about every lesson sentence, for each model and beams 1 to 50.

    python -m benchmarks.statements [MODEL...]

The checks are those of tests/classroom/statements.py, of which the tests run a sample.
"""

import sys
import traceback

import incparse
from incparse.classroom.lessons import read_lessons
from incparse.locations import shipped_models
from incparse.measures.trail import JUDGING_WIDTH, trail_of
from tests.classroom.statements import check_example

BEAMS = range(1, 51)


def main(models: list[str]) -> int:
    lessons = read_lessons()[0].values()
    examples = [each for lesson in lessons for each in lesson.examples.values() if each.intended]
    sentences, failures = [example.sentence for example in examples], 0
    for model in models:
        parser, checked = incparse.load(model), 0
        wide = [parser.timelines([sentence], JUDGING_WIDTH)[0] for sentence in sentences]
        widest = [
            trail_of(example.intended, timeline, parser.scorer)
            for example, timeline in zip(examples, wide, strict=True)
            if example.intended
        ]
        for beam in BEAMS:
            timelines = parser.timelines(sentences, beam)
            for example, *searches in zip(examples, timelines, wide, widest, strict=True):
                try:
                    checked += check_example(parser, example, *searches)
                except Exception:
                    failures += 1
                    print(f"{model}, beam {beam}: {example.sentence.text}", file=sys.stderr)
                    traceback.print_exc(limit=-2)
        print(f"{model}: {len(examples)} sentences, {checked:,} true statements", flush=True)
    print(f"{failures} views had a false statement")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(shipped_models())))
