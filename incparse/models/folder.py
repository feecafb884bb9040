"""Model folders: JSON and safetensors only, so opening one runs none of its content."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from incparse.errors import InputError
from incparse.grammar.universe import Universe, universe_from_json
from incparse.locations import CARD, RERANKER, UNIVERSE, shipped_folders
from incparse.models.calibration import CALIBRATION_FILES
from incparse.models.encoders.revisions import hashed_revisions
from incparse.models.kind import VOCABULARY, WEIGHTS, Kind
from incparse.models.registry import KINDS, kind_named
from incparse.models.scorer import Scorer

if TYPE_CHECKING:
    from incparse.models.network import Network

FORMAT_VERSION = 1
# These are fitted to a finished model. They are outside its hash, and are deleted with it.
_FITTED_LATER = (RERANKER, *CALIBRATION_FILES)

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
    if isinstance(network, Scorer):
        files[UNIVERSE] = compact_json(network.universe.as_json())
    write_folder(folder, network.kind, network.settings, files, record)


def write_folder(
    folder: Path, kind: str, settings: Card, files: dict[str, bytes], record: Card
) -> None:
    """Write a model's files and its card, in place of any model that the folder holds."""
    card = {
        "format_version": FORMAT_VERSION,
        "kind": kind,
        "hash": _hash([files[name] for name in kind_named(kind).files], settings),
        "settings": settings,
        **record,
    }
    _replace_model(folder, files | {CARD: (json.dumps(card, indent=1) + "\n").encode()})


def copy_model(source: Path, folder: Path) -> None:
    """Copy a model, its reranker and its calibration, in place of any that the folder holds."""
    if folder.resolve() != source.resolve():
        names = model_file_names(source)
        _replace_model(folder, {name: (source / name).read_bytes() for name in names})


def _replace_model(folder: Path, files: dict[str, bytes]) -> None:
    """Nothing in the folder changes until every new file has been written in full."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        for name, content in files.items():
            Path(staging, name).write_bytes(content)
        of_any_model = {name for kind in KINDS for name in kind_named(kind).files}
        for name in of_any_model.union(_FITTED_LATER) - files.keys():
            (folder / name).unlink(missing_ok=True)
        for name in files:
            Path(staging, name).replace(folder / name)


def read_card(folder: Path) -> Card:
    if not (folder / CARD).is_file():
        raise InputError(f"{folder} is not a model folder: it has no {CARD}")
    card: Card = read_json(folder / CARD)
    version = card.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{folder} has model format {version}; upgrade incparse to open it")
    if version != FORMAT_VERSION or str(card.get("kind")) not in KINDS or "hash" not in card:
        raise InputError(f"{folder / CARD} is damaged: it names no known format and kind")
    return card


def read_universe(folder: Path) -> Universe:
    """Read a model's universe alone, which needs neither its network nor torch."""
    try:
        return universe_from_json(read_json(folder / UNIVERSE))
    except DAMAGE as error:
        raise damaged(folder / UNIVERSE, error) from error


def kind_of(folder: Path) -> Kind:
    return kind_named(read_card(folder)["kind"])


def shipped_kinds() -> dict[str, Kind]:
    """The kind of each shipped model, by the model's name."""
    return {name: kind_of(folder) for name, folder in shipped_folders().items()}


def load_model(folder: Path, device: str = "cpu") -> Any:
    """A `Scorer` if the folder's kind has `Ability.STEPS`, and otherwise a `WholeSentenceModel`."""
    kind, card = kind_of(folder), read_card(folder)
    try:
        contents = ((folder / name).read_bytes() for name in kind.files)
        found = _hash(contents, card.get("settings", {}))
    except DAMAGE as error:
        raise damaged(folder, error) from error
    if found != card["hash"]:
        raise InputError(
            f"{folder} is damaged: its files are not those that {CARD} was written for"
        )
    return resolve_name(kind.loader)(folder, device)


def model_file_names(folder: Path) -> list[str]:
    """The files that a copy of the model needs, with its reranker and its calibration."""
    names = [CARD, *kind_of(folder).files, *_FITTED_LATER]
    return sorted(name for name in names if (folder / name).is_file())


def damaged(path: Path, error: Exception) -> InputError:
    if isinstance(error, InputError):
        return InputError(str(error))
    return InputError(f"{path} is damaged: {' '.join(str(error).split())[:200]}")


def _hash(contents: Iterable[bytes], settings: Card) -> str:
    """A model's identity: its files, and the revision of any pretrained model that it uses."""
    return sha256(b"".join([*contents, hashed_revisions(settings)])).hexdigest()[:16]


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
