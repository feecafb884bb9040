"""The weights with which a task combines its channel and a language model."""

from pathlib import Path

from incparse.locations import home
from incparse.models.calibration import Calibration, Weights, read_calibration

CHANNEL_ALONE_CALIBRATION = "channel_alone.calibration.json"


def application_assets() -> Path:
    """The folder of the channels' files, which belong to no language model."""
    return home() / "assets" / "applications"


def calibration_of(model: object) -> Calibration:
    """Of a parser, of another language model, or of the channel alone if `model` is None."""
    if model is None:
        return read_calibration(application_assets() / CHANNEL_ALONE_CALIBRATION)
    return getattr(model, "calibration", Calibration())


def weights_for(task: str, model: object) -> Weights:
    """The weights tuned for this model, or those of the plain noisy channel if there are none."""
    return calibration_of(model).weights.get(task, Weights())
