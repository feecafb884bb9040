"""Where app.py, pages/ and assets/ are: inside the package in a wheel, beside it in a clone."""

from pathlib import Path


def home() -> Path:
    package = Path(__file__).resolve().parent
    return package if (package / "assets").is_dir() else package.parent


def shipped_models() -> dict[str, Path]:
    """Their folders by name, `default` first."""
    folders = (home() / "assets" / "models" / name for name in ("default", "large", "paper"))
    return {folder.name: folder for folder in folders if folder.is_dir()}
