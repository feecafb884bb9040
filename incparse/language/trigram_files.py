"""A trigram as one file: xz-compressed safetensors, so opening it runs none of its content."""

import json
import lzma
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import load, save

from incparse.errors import InputError
from incparse.inputs.decoding import bytes_from_xz
from incparse.jobs.files import whole_file
from incparse.language.kneser_ney import Arrays, NgramTable, table_from_arrays
from incparse.language.trigram import Spelling, Trigram
from incparse.locations import shipped_trigram_file
from incparse.models.calibration import trigram_calibration
from incparse.models.generative.forms import Casing
from incparse.models.generative.spelling import Speller

FORMAT_VERSION = 1


@cache
def shipped_trigram() -> Trigram:
    """The pruned trigram of the text that `default` was trained on."""
    return load_trigram(shipped_trigram_file())


def save_trigram(file: Path, trigram: Trigram, sources: dict[str, str]) -> None:
    """`sources` records what it was trained on."""
    card = {"format_version": FORMAT_VERSION, "sources": sources, "forms": trigram.forms}
    arrays = {
        "card": np.frombuffer(json.dumps(card, separators=(",", ":")).encode(), np.uint8),
        "habits": trigram.habits,
        "log_weights": trigram.spelling.log_weights,
    }
    for name, weights in trigram.spelling.speller.state_dict().items():
        arrays[f"speller.{name}"] = weights.half().cpu().numpy()
    for kind, tables in (("forms", trigram.form_tables), ("casing", trigram.casing_tables)):
        for number, table in enumerate(tables):
            arrays |= {f"{kind}.{number}.{name}": it for name, it in table.as_arrays().items()}
    content = save({name: _in_planes(values) for name, values in arrays.items()})
    with whole_file(file) as partial:
        partial.write_bytes(lzma.compress(content))


def load_trigram(file: Path) -> Trigram:
    try:
        stored = load(bytes_from_xz(file.read_bytes()))
        arrays = {name: _from_planes(values) for name, values in stored.items()}
        card = json.loads(arrays["card"].astype(np.uint8).tobytes())
        if card["format_version"] != FORMAT_VERSION:
            raise ValueError(f"it has format {card['format_version']}; upgrade incparse")
        speller = Speller(len(arrays["log_weights"]))
        weights = _under(arrays, "speller.")
        speller.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
        return Trigram(
            card["forms"],
            _tables(_under(arrays, "forms."), 3, len(card["forms"])),
            arrays["habits"],
            _tables(_under(arrays, "casing."), 4, len(Casing)),
            Spelling(speller.eval(), arrays["log_weights"]),
            calibration=trigram_calibration(file),
        )
    except (lzma.LZMAError, SafetensorError, LookupError, ValueError, RuntimeError) as error:
        raise InputError(f"{file} is not a trigram file, or is damaged: {error}") from error


def _tables(arrays: Arrays, count: int, outcomes: int) -> list[NgramTable]:
    return [table_from_arrays(outcomes, _under(arrays, f"{number}.")) for number in range(count)]


def _under(arrays: Arrays, prefix: str) -> Arrays:
    return {name[len(prefix) :]: it for name, it in arrays.items() if name.startswith(prefix)}


def _in_planes(values: np.ndarray) -> np.ndarray:
    """Whole numbers as [bytes, numbers]: the high bytes are mostly zero, and compress away."""
    if values.dtype.kind == "f":
        return values
    places = np.arange(0, max(1, int(values.max(initial=0)).bit_length()), 8)
    return np.asarray(values >> places[:, None]).astype(np.uint8)


def _from_planes(stored: np.ndarray) -> np.ndarray:
    if stored.dtype.kind == "f":
        return stored
    values: np.ndarray = (stored << 8 * np.arange(len(stored))[:, None]).sum(axis=0)
    return values
