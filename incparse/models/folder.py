"""Model folders: JSON and safetensors only, so opening one runs none of its content."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterable
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from incparse.errors import InputError
from incparse.grammar.universe import Universe, universe_from_json

if TYPE_CHECKING:
    from incparse.models.network import Network

FORMAT_VERSION = 1
CARD, UNIVERSE, VOCABULARY = "model.json", "universe.json", "vocabulary.json"
WEIGHTS = "weights.safetensors"

KINDS = {  # the module and class of each kind of network
    "paper": ("incparse.models.paper.network", "PaperNetwork"),
    "default": ("incparse.models.generative.network", "GenerativeNetwork"),
    "large": ("incparse.models.generative.large", "LargeNetwork"),
    "teacher": ("incparse.models.spans.network", "Teacher"),
}
PCFG = "pcfg"  # counts, not a network: see models/pcfg/store.py

# What building a model from wrong values can raise.
DAMAGE = LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError, OSError

Card = dict[str, Any]


def save_model(folder: Path, network: Network, record: Card) -> None:
    """Write the network in float16. `record` tells how it was trained and what it scored."""
    from safetensors.torch import save

    weights = {
        name: (value.half() if value.is_floating_point() else value).cpu().contiguous()
        for name, value in network.state_dict().items()
    }
    files = {WEIGHTS: save(weights), VOCABULARY: compact_json(network.vocabulary)}
    if universe := getattr(network, "universe", None):
        files[UNIVERSE] = compact_json(universe.as_json())
    write_folder(folder, network.kind, network.settings, files, record)


def write_folder(
    folder: Path, kind: str, settings: Card, files: dict[str, bytes], record: Card
) -> None:
    card = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "hash": _hash(files.values()),
        "settings": settings,
        **record,
    }
    files[CARD] = (json.dumps(card, indent=1) + "\n").encode()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        for name, content in files.items():
            Path(staging, name).write_bytes(content)
        for name in files:
            Path(staging, name).replace(folder / name)


def read_card(folder: Path) -> Card:
    if not (folder / CARD).is_file():
        raise InputError(f"{folder} is not a model folder: it has no {CARD}")
    card: Card = read_json(folder / CARD)
    version = card.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{folder} has model format {version}; upgrade incparse to open it")
    if version != FORMAT_VERSION or card.get("kind") not in (*KINDS, PCFG) or "hash" not in card:
        raise InputError(f"{folder / CARD} is damaged: it names no known format and kind")
    return card


def read_universe(folder: Path) -> Universe:
    """Without loading the network, or torch."""
    try:
        return universe_from_json(read_json(folder / UNIVERSE))
    except DAMAGE as error:
        raise damaged(folder / UNIVERSE, error) from error


def load_model(folder: Path) -> Network:
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    from incparse.models.sizes import WithinWeights

    card = read_card(folder)
    module, name = KINDS[card["kind"]]
    grammar = () if card["kind"] == "teacher" else (read_universe(folder),)
    vocabulary = read_json(folder / VOCABULARY)
    try:
        check_files(folder, [WEIGHTS, VOCABULARY, *([UNIVERSE] if grammar else [])])
        build = getattr(import_module(module), name)
        with WithinWeights(card["settings"], (folder / WEIGHTS).stat().st_size):
            network: Network = build(card["settings"], vocabulary, *grammar)
        network.load_state_dict(load_file(folder / WEIGHTS))
    except (*DAMAGE, SafetensorError) as error:
        raise damaged(folder, error) from error
    return network.eval()


def check_files(folder: Path, names: Iterable[str]) -> None:
    """The names are in the order in which they were written."""
    if _hash((folder / each).read_bytes() for each in names) != read_card(folder)["hash"]:
        raise ValueError(f"its files are not those that {CARD} was written for")


def damaged(path: Path, error: Exception) -> InputError:
    if isinstance(error, InputError):
        return InputError(str(error))
    return InputError(f"{path} is damaged: {' '.join(str(error).split())[:200]}")


def _hash(contents: Iterable[bytes]) -> str:
    return sha256(b"".join(contents)).hexdigest()[:16]


def compact_json(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


def read_json(file: Path) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(file, error) from error
    if not isinstance(content, dict):
        raise InputError(f"{file} is damaged: it holds no JSON object")
    return content
