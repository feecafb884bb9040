"""A `pcfg` folder: its vocabulary as JSON and its counts as safetensors, both xz-compressed."""

import json
import lzma
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from incparse.inputs.decoding import bytes_from_xz
from incparse.locations import shipped_folders
from incparse.models.folder import DAMAGE, Card, compact_json, damaged, write_folder
from incparse.models.pcfg.choices import Choice, Symbols
from incparse.models.pcfg.kind import COUNTS, VOCABULARY
from incparse.models.pcfg.lexicon import TagCounts
from incparse.models.pcfg.parser import Pcfg
from incparse.models.pcfg.smoothing import DISTRIBUTIONS, Tallies, Tally

NAME = "pcfg"  # of the kind, and of the shipped model


def save_pcfg(
    folder: Path,
    symbols: Symbols,
    tallies: Tallies,
    tag_counts: TagCounts,
    settings: Card,
    record: Card,
) -> None:
    """The rows are sorted, so each field compresses best as its change from the row above."""
    arrays = {}
    for name, (choices, counts) in tallies.items():
        arrays[f"{name}.counts"] = _narrowed(counts)
        for column in DISTRIBUTIONS[name].columns:
            values = _narrowed(choices[:, column])
            changes = np.diff(values, prepend=np.zeros(1, values.dtype))
            arrays[f"{name}.{Choice._fields[column]}"] = changes
    vocabulary = {
        "phrases": symbols.phrases,
        "tags": symbols.tags,
        "forms": symbols.forms,
        "heads": symbols.heads,
        "tag_counts": dict(sorted(tag_counts.items())),
    }
    files = {
        VOCABULARY: lzma.compress(compact_json(vocabulary)),
        COUNTS: lzma.compress(save(arrays)),
    }
    write_folder(folder, NAME, settings, files, record)


def load_pcfg(folder: Path, device: str = "cpu") -> Pcfg:
    """A chart is always filled on the processor, so the device is not used."""
    return shipped_pcfg() if folder == shipped_folders().get(NAME) else _read_pcfg(folder)


@cache
def shipped_pcfg() -> Pcfg:
    """It is loaded once, as it also gives other models' rerankers a second opinion."""
    return _read_pcfg(shipped_folders()[NAME])


def _read_pcfg(folder: Path) -> Pcfg:
    try:
        vocabulary = json.loads(bytes_from_xz((folder / VOCABULARY).read_bytes()))
        arrays = load(bytes_from_xz((folder / COUNTS).read_bytes()))
        symbols = Symbols(*(vocabulary[key] for key in ("phrases", "tags", "forms", "heads")))
        tallies = {name: _tally(name, arrays) for name in DISTRIBUTIONS}
        return Pcfg(symbols, tallies, vocabulary["tag_counts"])
    except (*DAMAGE, lzma.LZMAError, SafetensorError) as error:
        raise damaged(folder, error) from error


def _narrowed(values: np.ndarray) -> np.ndarray:
    return values.astype(np.min_scalar_type(values.max(initial=0)))


def _tally(name: str, arrays: dict[str, np.ndarray]) -> Tally:
    counts = arrays[f"{name}.counts"]
    choices = np.zeros((len(counts), len(Choice._fields)), np.uint16)
    for column in DISTRIBUTIONS[name].columns:
        changes = arrays[f"{name}.{Choice._fields[column]}"]
        choices[:, column] = np.cumsum(changes, dtype=changes.dtype)
    return Tally(choices, counts)
