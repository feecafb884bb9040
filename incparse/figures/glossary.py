"""What each tag, label and term means, from assets/glossary.toml."""

import tomllib
from functools import cache

from incparse.locations import home


@cache
def glossary() -> dict[str, list[str]]:
    """For each entry: its name, what it means (may be empty), and an example."""
    sections = tomllib.loads((home() / "assets" / "glossary.toml").read_text(encoding="utf-8"))
    return {key: entry for section in sections.values() for key, entry in section.items()}


def explanation(key: str) -> str:
    """One line of plain text; empty for a label that the glossary lacks."""
    if key not in glossary():
        return ""
    name, meaning, example = glossary()[key]
    return " ".join(filter(None, [f"{name[0].upper()}{name[1:]}.", meaning, f"Example: {example}"]))


def name_with_article(label: str) -> str:
    """The label in English, such as "a noun phrase" for NP."""
    if label not in glossary():
        return f"a {label}"
    name = glossary()[label][0]
    return f"{'an' if name[0] in 'aeio' or name.startswith('un') else 'a'} {name}"
