"""Score the applications on their test sets. The Applications page shows these scores."""

import json
from collections.abc import Iterable, Iterator

from incparse.applications.calibration.scores import BASELINE_SCORES
from incparse.applications.registry import TASKS
from incparse.models.calibration import APPLICATION_SCORES
from recipes.applications.systems import CHANNEL_ALONE, TRIGRAM, shipped_system, task_module
from recipes.applications.trials import Measurement
from recipes.build import Build, write_file
from recipes.data import Data

FILES = {  # under assets/
    "default": f"models/default/{APPLICATION_SCORES}",
    "large": f"models/large/{APPLICATION_SCORES}",
    TRIGRAM: f"trigram.{APPLICATION_SCORES}",
    CHANNEL_ALONE: f"applications/{BASELINE_SCORES}",
}


def application_scores(build: Build) -> None:
    """The applications' test scores, with the installed models and calibrations."""
    files = {name: build.target(f"assets/{file}") for name, file in FILES.items()}
    for name, file in files.items():
        rows = (
            json.dumps(
                benchmark._asdict()
                | {"system": system, "score": score.value, "interval": score.interval}
            )
            for benchmark, system, score in measure(name, TASKS, build.data)
        )
        write_file(file, "[\n" + ",\n".join(rows) + "\n]\n")


def measure(name: str, tasks: Iterable[str], data: Data) -> Iterator[Measurement]:
    """`name` is a model or a baseline. The baselines that need no model go with the channel."""
    system = shipped_system(name)
    for module in map(task_module, tasks):
        yield from module.measure(system, data)
        if name == CHANNEL_ALONE and hasattr(module, "other_baselines"):
            yield from module.other_baselines(data)
