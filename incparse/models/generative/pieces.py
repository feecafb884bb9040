"""Go on reading with a pretrained language model, from any number of earlier points at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from incparse.jobs.batching import chunks

_PIECES_AT_ONCE = 96


@dataclass(eq=False, slots=True)
class Piece:
    """A piece of a word at one place in one text. The fields after `unread` wait for `read`."""

    number: int
    position: int
    unread: bool = True
    held: Tensor = field(init=False)  # keys and values, [layers, 2, heads, size]
    state: Tensor = field(init=False)
    log_total: float = field(init=False)  # of the scores for the next piece, where they are wanted


Past = tuple[Piece, ...]  # what its last piece attends to; pasts share their pieces


def longer(past: Past, numbers: Iterable[int]) -> Past:
    first = past[-1].position + 1 if past else 0
    return (*past, *(Piece(number, place) for place, number in enumerate(numbers, first)))


def read(network: Any, pasts: Iterable[Past]) -> list[Piece]:
    """Read what is unread of each, and return those pieces."""
    unread = {
        piece: past[:end] for past in pasts for end, piece in enumerate(past, 1) if piece.unread
    }
    for batch in chunks(unread.values(), lambda _: 1, _PIECES_AT_ONCE):
        _read_last_pieces(network, batch)
    return list(unread)


def _read_last_pieces(network: Any, pasts: Sequence[Past]) -> None:
    """As one sequence without padding, in which a mask lets each piece see only its own past."""
    from transformers import DynamicCache

    new = [past[-1] for past in pasts]
    known = list(dict.fromkeys(piece for past in pasts for piece in past if not piece.unread))
    column = {piece: place for place, piece in enumerate(known + new)}
    mask = np.full((len(new), len(column)), -np.inf, np.float32)
    for row, past in zip(mask, pasts, strict=True):
        row[[column[piece] for piece in past]] = 0
    cache = DynamicCache()
    if known:
        held = torch.stack([piece.held for piece in known]).permute(1, 2, 3, 0, 4)
        for layer, (keys, values) in enumerate(held):
            cache.update(keys[None], values[None], layer)
    states = network(
        torch.tensor([[piece.number for piece in new]], device=network.device),
        cache=cache,
        attention_mask=torch.as_tensor(mask, device=network.device)[None, None],
        position_ids=torch.tensor([[piece.position for piece in new]], device=network.device),
        use_cache=True,
    )[0][0]
    added = [part[0, :, len(known) :] for layer in cache for part in layer[:2]]
    held = torch.stack(added).unflatten(0, (-1, 2)).movedim(3, 0)
    for piece, keys_and_values, state in zip(new, held, states, strict=True):
        piece.held, piece.state, piece.unread = keys_and_values.clone(), state.clone(), False
