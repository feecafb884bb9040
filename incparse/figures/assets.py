"""The scripts and styles in assets/player/. They are joined as they are, with no build step."""

from functools import cache

from incparse.locations import home


@cache
def asset_text(*names: str) -> str:
    folder = home() / "assets" / "player"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
