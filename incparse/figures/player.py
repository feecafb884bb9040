"""The player as one HTML file that needs no server, and Timelines that draw themselves."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from incparse.errors import InputError
from incparse.figures.assets import asset_text
from incparse.figures.figure import Figure, step_figure, strip_figure, tree_figure
from incparse.figures.glossary import glossary
from incparse.figures.script import Detail, script_of
from incparse.jobs.files import whole_file
from incparse.models.calibration import Thresholds
from incparse.search.timeline import Timeline

if TYPE_CHECKING:
    from incparse.measures.trail import Trail

# The player's scripts. Each uses only those before it.
_PARTS = (
    "dom trees layout folding stage words readings candidates chart bands curves pane frame player"
)
_MOST_DETAILED = 8_000  # tokens times beam width, up to which every tree's candidates are saved


def player_javascript(*more: str) -> str:
    parts = [f"{name}.js" for name in (*_PARTS.split(), *more)]
    return f"const GLOSSARY = {json.dumps(glossary())};\n{asset_text(*parts)}"


def player_css() -> str:
    return asset_text("colours.css", "player.css", "stage.css", "panels.css")


def player_html(timeline: Timeline, thresholds: Thresholds, trail: Trail | None = None) -> str:
    detail = Detail(every_tree=len(timeline.steps) * timeline.width <= _MOST_DETAILED)
    data = json.dumps({"scripts": [script_of(timeline, thresholds, trail, detail)], "start": 1})
    escaped = data.replace("<", "\\u003c")  # so that "</script>" in a sentence stays text
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{escape(" ".join(timeline.words[:2]))} … · incparse</title>
<style>body {{ margin: 0; }} body > .player {{ padding: 12px 20px; }}
{player_css()}</style></head>
<body><script type="module">
{player_javascript()}
new Player(document.body).load({escaped});
</script></body></html>"""


@dataclass(frozen=True, eq=False, repr=False)
class IllustratedTimeline(Timeline):
    """A Timeline that makes its own figures, and plays in a notebook."""

    thresholds: Thresholds  # the model's thresholds for flagging a breakdown

    def figure(self, word: int | None = None) -> Figure:
        """The best full parse, or the best tree after token number `word`, from 1."""
        if word is None:
            return tree_figure(self.best.root)
        if not 1 <= word <= len(self.steps):
            raise InputError(f"There is no word {word}: the sentence has {len(self.steps)}.")
        best = self.steps[word - 1].beam[0]
        return step_figure(best.root, best.step)

    def strip(self) -> Figure:
        """Every step of the best full parse."""
        return strip_figure([each.step for each in self.lineage()], self.words)

    def save_html(self, file: str | os.PathLike[str]) -> None:
        with whole_file(Path(file)) as partial:
            partial.write_text(player_html(self, self.thresholds), encoding="utf-8")

    def _repr_html_(self) -> str:
        page = escape(player_html(self, self.thresholds))
        return f'<iframe srcdoc="{page}" style="width:100%;height:680px;border:0"></iframe>'


def illustrated(timeline: Timeline, thresholds: Thresholds) -> IllustratedTimeline:
    return IllustratedTimeline(**vars(timeline), thresholds=thresholds)
