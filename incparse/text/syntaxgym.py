"""SyntaxGym test suites: items whose conditions are made of regions, and predictions about them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from incparse.errors import InputError
from incparse.text.formulas import Formula
from incparse.text.stimulus import Stimuli, Stimulus, stimulus_from_regions

COLUMNS = ("suite", "item", "condition", "region_name")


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
        return Stimuli(self.file, COLUMNS, conditions)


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
        data = json.loads(content)
        meta = data.get("meta", {})
        name = str(meta.get("name") or file)
        region_names = data.get("region_meta", {})
        items, predictions = [], []
        for position, item in enumerate(data["items"], 1):
            with _reading(f"item {position}"):
                items.append(_item(item, position, name, region_names))
        if not items:
            raise InputError("the suite has no items")
        for position, prediction in enumerate(data.get("predictions", []), 1):
            with _reading(f"prediction {position}"):
                text = prediction if isinstance(prediction, str) else prediction["formula"]
                predictions.append(Formula(text))
        return Suite(name, file, str(meta.get("metric", "sum")), predictions, items)


def _item(item: Any, position: int, suite: str, region_names: dict[str, str]) -> Item:
    number = str(item.get("item_number", position))
    conditions = {}
    for condition in item["conditions"]:
        name = str(condition["condition_name"])
        if name in conditions:
            raise InputError(f"the condition {name!r} appears twice")
        contents = _contents(condition["regions"])
        stimulus = stimulus_from_regions(contents, position)
        regions = [
            region._replace(cells=(suite, number, name, str(region_names.get(str(index), ""))))
            for index, region in enumerate(stimulus.regions, 1)
        ]
        words = [
            word._replace(cells=regions[stimulus.region_at(word.start)].cells)
            for word in stimulus.words
        ]
        conditions[name] = stimulus._replace(words=words, regions=regions)
    return Item(number, conditions)


def _contents(regions: list[Any]) -> list[str]:
    by_number = {int(region["region_number"]): region["content"].strip() for region in regions}
    if len(by_number) != len(regions) or not 1 <= min(by_number) <= max(by_number) <= 1000:
        raise InputError("regions must have different numbers, from 1 to 1,000")
    return [by_number.get(number, "") for number in range(1, max(by_number) + 1)]
