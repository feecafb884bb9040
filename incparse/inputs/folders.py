"""The input files in a folder."""

from pathlib import Path, PurePath


def files_under(folder: Path, endings: tuple[str, ...]) -> list[Path]:
    """The files with these endings, at any depth and in order of name, except hidden ones."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.name.lower().endswith(endings)
        and not is_hidden(file.relative_to(folder))
        and not file.is_dir()
    )


def is_hidden(path: PurePath) -> bool:
    """True for hidden files and all in hidden folders, such as the copies of macOS and Jupyter."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
