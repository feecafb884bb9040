"""The input files in a folder."""

from pathlib import Path


def files_under(folder: Path, endings: tuple[str, ...]) -> list[Path]:
    """At any depth, in order, without the hidden copies that macOS and Jupyter leave."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.name.lower().endswith(endings)
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and not file.is_dir()
    )
