"""Go on reading with a pretrained language model, from any number of earlier points at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from incparse.jobs.workers import chunks

# The keys and values of each piece read, each [layers, 2, heads, size]. Pasts share their starts.
Past = tuple[Tensor, ...]

_PIECES_AT_ONCE = 128


def read_on(
    network: Any, pasts: Sequence[Past], pieces: Sequence[list[int]]
) -> tuple[Tensor, list[Past]]:
    """The network's states over all the new pieces, end to end, and each longer past."""
    batches = chunks(zip(pasts, pieces, strict=True), lambda pair: len(pair[1]), _PIECES_AT_ONCE)
    states, longer = zip(*(_read_batch(network, batch) for batch in batches), strict=True)
    return torch.cat(states), [past for batch in longer for past in batch]


def _read_batch(network: Any, batch: list[tuple[Past, list[int]]]) -> tuple[Tensor, list[Past]]:
    """As one sequence without padding, in which a mask lets each piece see only its own past."""
    from transformers import DynamicCache

    known = {id(piece): piece for past, _ in batch for piece in past}
    column = {key: place for place, key in enumerate(known)}
    new = [piece for _, pieces in batch for piece in pieces]
    mask = np.full((len(new), len(known) + len(new)), -np.inf, np.float32)
    positions: list[int] = []
    for past, pieces in batch:
        seen = [column[id(piece)] for piece in past]
        for _ in pieces:
            seen.append(len(known) + len(positions))
            mask[len(positions), seen] = 0
            positions.append(len(seen) - 1)
    cache = DynamicCache()
    if known:
        for layer, (keys, values) in enumerate(torch.stack(list(known.values()), dim=3)):
            cache.update(keys[None], values[None], layer)
    states = network(
        torch.tensor([new], device=network.device),
        cache=cache,
        attention_mask=torch.as_tensor(mask, device=network.device)[None, None],
        position_ids=torch.tensor([positions], device=network.device),
        use_cache=True,
    )[0][0]
    added = [part[0, :, len(known) :] for layer in cache for part in layer[:2]]
    fresh = (each.clone() for each in torch.stack(added).unflatten(0, (-1, 2)).unbind(dim=3))
    return states, [(*past, *(next(fresh) for _ in pieces)) for past, pieces in batch]
