"""How the kinds `default` and `large` are trained, afresh or from a trained model."""

import math
from typing import cast

from incparse.models.generative import large, network
from incparse.models.generative.large_objective import LargeObjective
from incparse.models.generative.network import GenerativeNetwork
from incparse.models.generative.objective import TRAINING, GenerativeObjective, new_network
from incparse.models.settings import SettingRules
from incparse.models.trainers import NetworkTrainer, Setup

_ADAPTING_RATE = 1e-3  # lower than a new network's learning rate
_ADJUSTABLE = ("batch_words", "learning_rate", "word_loss")


def _network(setup: Setup) -> GenerativeNetwork:
    if setup.start is None:
        return new_network(setup.data, setup.changes)
    setup.start.settings |= {"learning_rate": _ADAPTING_RATE} | setup.changes
    return cast(GenerativeNetwork, setup.start)


DEFAULT = NetworkTrainer(
    SettingRules(
        network.SETTINGS | TRAINING,
        ranges={"dropout": (0, 1), "word_dropout": (0, 1), "word_loss": (0, math.inf)},
    ),
    lambda setup: GenerativeObjective(_network(setup), setup.data, setup.seed),
    epochs=10,
    starts_from=["default"],
    adjustable=_ADJUSTABLE,
)
LARGE = NetworkTrainer(
    DEFAULT.settings
    | SettingRules(
        large.SETTINGS,
        ranges={"tuned_layers": (0, math.inf)},
        unused_when={"tuning_rank": {"tuned_layers": 0}},
    ),
    lambda setup: LargeObjective(_network(setup), setup.data, setup.seed, setup.device),
    epochs=4,
    starts_from=["default", "large"],
    adjustable=_ADJUSTABLE,
)
