"""Where app.py, pages/ and assets/ are: inside the package in a wheel, beside it in a clone."""

from pathlib import Path

RERANKER = "reranker.json.xz"  # in a model's folder
RERANKED = "+rerank"  # after a model's name


def home() -> Path:
    package = Path(__file__).resolve().parent
    return package if (package / "assets").is_dir() else package.parent


def shipped_models() -> dict[str, Path]:
    """The incremental models' folders by name, `default` first."""
    folders = (home() / "assets" / "models" / name for name in ("default", "large", "paper"))
    return {folder.name: folder for folder in folders if folder.is_dir()}


def shipped_folders() -> dict[str, Path]:
    """Those, and `pcfg`."""
    pcfg = home() / "assets" / "models" / "pcfg"
    return shipped_models() | ({"pcfg": pcfg} if pcfg.is_dir() else {})


def shipped_parsers() -> dict[str, Path]:
    """Those, and each that has a reranker once more under its reranked name."""
    folders = shipped_folders()
    return folders | {
        name + RERANKED: folder for name, folder in folders.items() if (folder / RERANKER).is_file()
    }
