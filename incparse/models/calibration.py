"""A model's calibration: the numbers that were tuned for it on dev data, after it was trained.

They are kept in a file of their own, outside the model's hash, so calibrating a model does not make
it another model. `python -m recipes calibrate` writes the file. No model uses another's.
"""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from incparse.errors import InputError
from incparse.locations import CARD, shipped_folders, shipped_trigram_file

CALIBRATION = "calibration.json"
APPLICATION_SCORES = "application_scores.json"  # the test scores that go with a calibration
CALIBRATION_FILES = (CALIBRATION, APPLICATION_SCORES)  # true only of the weights beside them
FORMAT_VERSION = 1


class Thresholds(NamedTuple):
    """The strain, in bits, above which a word is a breakdown. See `measures/breakdown.py`.

    With these defaults only a fallback step is a breakdown, which is true of every model.
    """

    loose_verb: float = math.inf
    other: float = math.inf


class Weights(NamedTuple):
    """How an application scores a candidate S.

        channel score + language · log P(S) + bonus · units + rarity · the rarity of its words

    The last two terms offset a language model's preference for few words and for common words.
    With these defaults the score is the plain noisy channel, log P(observed | S) + log P(S).
    """

    language: float = 1.0
    bonus: float = 0.0
    rarity: float = 0.0


@dataclass(frozen=True)
class Calibration:
    """`Calibration()` is that of a model for which nothing has been tuned."""

    breakdown: Thresholds = field(default_factory=Thresholds)
    weights: dict[str, Weights] = field(default_factory=dict)  # by application

    def as_json(self) -> dict[str, Any]:
        thresholds = self.breakdown._asdict().items()
        return {
            "format_version": FORMAT_VERSION,
            "breakdown": {name: bits for name, bits in thresholds if math.isfinite(bits)},
            "weights": {task: weights._asdict() for task, weights in self.weights.items()},
        }


def read_calibration(file: Path) -> Calibration:
    if not file.exists():
        return Calibration()
    try:
        content = json.loads(file.read_bytes())
        if content["format_version"] != FORMAT_VERSION:
            raise ValueError(f"its format_version is not {FORMAT_VERSION}")
        return Calibration(
            Thresholds(**_numbers(content["breakdown"])),
            {task: Weights(**_numbers(values)) for task, values in content["weights"].items()},
        )
    except KeyError as error:
        raise InputError(f"{file} is damaged: it has no {error}") from error
    except (OSError, ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{file} is damaged: {error}") from error


def model_calibration(folder: Path, model_hash: str) -> Calibration:
    """The calibration of the model in `folder`, whose card has that hash.

    A copy of a shipped model needs no file: it is the same model, so it has the same calibration.
    """
    if not (folder / CALIBRATION).exists():
        for shipped in shipped_folders().values():
            if json.loads((shipped / CARD).read_bytes())["hash"] == model_hash:
                return read_calibration(shipped / CALIBRATION)
    return read_calibration(folder / CALIBRATION)


def trigram_calibration(file: Path) -> Calibration:
    """The calibration of the trigram in `file`. A copy of the shipped trigram needs none."""
    shipped = shipped_trigram_file()
    if not beside_trigram(file).exists() and file.read_bytes() == shipped.read_bytes():
        file = shipped
    return read_calibration(beside_trigram(file))


def beside_trigram(file: Path, name: str = CALIBRATION) -> Path:
    """A trigram has no folder, so mine.safetensors.xz has mine.calibration.json beside it."""
    return file.with_name(f"{file.name.removesuffix('.safetensors.xz')}.{name}")


def _numbers(values: dict[str, Any]) -> dict[str, float]:
    for name, value in values.items():
        if type(value) not in (int, float) or not math.isfinite(value):
            raise ValueError(f"{name} is not a finite number")
    return values
