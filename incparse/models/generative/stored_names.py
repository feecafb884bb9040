"""Model folders of format 1 store some weights under other names than the code uses."""

from collections.abc import Iterable
from typing import Any

from torch import nn

# How a name starts in the code, and in a folder. The first pair that fits is used.
_NAMES = [
    ("clues", "reader.clues"),
    ("adapters.", "additions."),
    ("encoder.pretrained_", "hint_"),
    ("encoder.projection.", "reader.hint."),
    ("encoder.", "reader."),
]


def use_stored_names(network: nn.Module) -> None:
    """Make `state_dict` give the stored names, and `load_state_dict` take them."""
    network.register_state_dict_post_hook(_to_stored)
    network.register_load_state_dict_pre_hook(_from_stored)


def _to_stored(network: nn.Module, weights: dict[str, Any], *_: Any) -> None:
    _rename(weights, _NAMES)


def _from_stored(network: nn.Module, weights: dict[str, Any], *_: Any) -> None:
    _rename(weights, [(stored, in_code) for in_code, stored in _NAMES])


def _rename(weights: dict[str, Any], pairs: Iterable[tuple[str, str]]) -> None:
    for old, new in pairs:
        for name in [name for name in weights if name.startswith(old)]:
            weights[new + name.removeprefix(old)] = weights.pop(name)
