"""SyntaxGym test suites: items whose conditions are made of regions, and predictions about them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from incparse.errors import InputError
from incparse.inputs.decoding import values_from_json
from incparse.tables.formulas import Formula
from incparse.tables.stimulus import MAX_REGION, Stimuli, Stimulus, stimulus_from_region_rows
from incparse.tables.table import Row

COLUMNS = ("suite", "item", "condition", "region_name")
MAX_REGIONS = 500_000  # in a whole suite


class Item(NamedTuple):
    number: str
    conditions: dict[str, Stimulus]  # region n is regions[n - 1]


class Suite(NamedTuple):
    name: str
    file: str
    metric: str  # how the surprisals within a region are combined
    predictions: list[Formula]
    items: list[Item]

    def stimuli(self) -> Stimuli:
        conditions = (stimulus for item in self.items for stimulus in item.conditions.values())
        return Stimuli(self.file, COLUMNS, conditions, notes=["a SyntaxGym suite"])


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    except KeyError as error:
        raise InputError(f"{place}: {error} is missing, which a SyntaxGym suite needs") from error
    except (TypeError, AttributeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{place}: not in the form of a SyntaxGym suite ({error})") from error


def read_suite(content: bytes, file: str) -> Suite:
    with _reading(file):
        data = values_from_json(content)
        if not isinstance(data, dict):
            raise ValueError("it must be one object, with a list of items")
        meta = data.get("meta", {})
        name = str(meta.get("name") or file)
        region_names = {key: str(each) for key, each in data.get("region_meta", {}).items()}
        items, predictions = list(_items(data["items"], name, region_names)), []
        if not items:
            raise InputError("the suite has no items")
        for position, prediction in enumerate(data.get("predictions", []), 1):
            with _reading(f"prediction {position}"):
                text = prediction if isinstance(prediction, str) else prediction["formula"]
                predictions.append(Formula(text))
        return Suite(name, file, str(meta.get("metric", "sum")), predictions, items)


def _items(items: Any, suite: str, region_names: dict[str, str]) -> Iterator[Item]:
    room = MAX_REGIONS
    for position, given in enumerate(items, 1):
        with _reading(f"item {position}"):
            item = Item(str(given.get("item_number", position)), {})
            for condition in given["conditions"]:
                name, contents = str(condition["condition_name"]), _contents(condition["regions"])
                if name in item.conditions:
                    raise InputError(f"the condition {name!r} appears twice")
                if (room := room - len(contents)) < 0:
                    raise InputError(f"the suite has over {MAX_REGIONS:,} regions; divide it")
                rows = (
                    Row(position, (suite, item.number, name, region_names.get(str(number), "")))
                    for number in range(1, len(contents) + 1)
                )
                regions = list(zip(contents, rows, strict=True))
                item.conditions[name] = stimulus_from_region_rows(regions)
        yield item


def _contents(regions: list[Any]) -> list[str]:
    if not all(isinstance(region["content"], str) for region in regions):
        raise InputError("a region's content must be text in quotes")
    by_number = {int(region["region_number"]): region["content"].strip() for region in regions}
    if len(by_number) != len(regions) or not 1 <= min(by_number) <= max(by_number) <= MAX_REGION:
        raise InputError(f"regions must have different numbers, from 1 to {MAX_REGION:,}")
    return [by_number.get(number, "") for number in range(1, max(by_number) + 1)]
