"""Where app.py, pages/ and assets/ are: inside the package in a wheel, beside it in a clone."""

from pathlib import Path

CARD, UNIVERSE, RERANKER = "model.json", "universe.json", "reranker.json.xz"  # in a model's folder
RERANKED = "+rerank"  # after a model's name, it asks for the reranker


def home() -> Path:
    package = Path(__file__).resolve().parent
    return package if (package / "assets").is_dir() else package.parent


def shipped_trigram_file() -> Path:
    return home() / "assets" / "trigram.safetensors.xz"


def shipped_folders() -> dict[str, Path]:
    """The folder of each shipped model, by name, with `default` first."""
    folders = [card.parent for card in (home() / "assets" / "models").glob(f"*/{CARD}")]
    folders.sort(key=lambda folder: (folder.name != "default", folder.name))
    return {folder.name: folder for folder in folders}


def shipped_models() -> dict[str, Path]:
    """The shipped models that have a universe of connection paths: the incremental ones."""
    return {name: path for name, path in shipped_folders().items() if (path / UNIVERSE).is_file()}


def shipped_parsers() -> dict[str, Path]:
    """Every shipped model, and also "NAME+rerank" for each one that has a reranker."""
    folders = shipped_folders()
    return folders | {
        name + RERANKED: folder for name, folder in folders.items() if (folder / RERANKER).is_file()
    }
