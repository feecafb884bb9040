"""What `parse` and `apply` give for each input, and what they tell the user about it."""

import sys
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from incparse.cli.console import progress, say


class Answer(NamedTuple):
    line: int  # where the input starts
    output: Any  # text, or the bytes of a figure
    refusal: str = ""  # why the input could not be used


@dataclass
class Reporter:
    """Passes answers on, and tells the user of progress and of refused inputs."""

    source: str
    activity: str  # for the progress bar
    done: int = 0
    refused: int = 0

    def answers(self, batches: Iterable[list[Answer]]) -> Generator[Answer, None, None]:
        with progress(self.activity) as show:
            for answers in batches:
                for answer in answers:
                    if answer.refusal:
                        say(f"incparse: {self.source}, line {answer.line}: {answer.refusal}")
                        self.refused += 1
                    yield answer
                sys.stdout.flush()
                self.done += len(answers)
                show(self.done)
