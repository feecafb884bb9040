"""Read the new pieces of many texts in one pass, reusing the keys and values of earlier pieces.

The new pieces are packed into one sequence without padding. A mask lets each of them attend to
its own past only. This is right only for a model that obeys such a mask and takes positions from
`position_ids`. BLOOM, for one, does neither.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch

from incparse.batching import chunks
from incparse.models.encoders.pieces import Past, Piece

# The tests compare each of these with the library's own forward pass.
ARCHITECTURES = frozenset(["gpt2", "gpt_neox", "llama", "phi", "gemma2", "opt"])
PIECES_AT_ONCE = 96


def read(network: Any, pasts: Iterable[Past]) -> list[Piece]:
    """Read every piece of `pasts` that is still unread, and return those pieces."""
    unread = {
        piece: past[:end] for past in pasts for end, piece in enumerate(past, 1) if piece.unread
    }
    for batch in chunks(unread.values(), lambda _: 1, PIECES_AT_ONCE):
        _read_last_pieces(network, batch)
    return list(unread)


def _read_last_pieces(network: Any, pasts: Sequence[Past]) -> None:
    from transformers import DynamicCache

    new = [past[-1] for past in pasts]
    cached = list(dict.fromkeys(piece for past in pasts for piece in past if not piece.unread))
    column = {piece: place for place, piece in enumerate(cached + new)}
    mask = np.full((len(new), len(column)), -np.inf, np.float32)
    for row, past in zip(mask, pasts, strict=True):
        row[[column[piece] for piece in past]] = 0

    cache = DynamicCache()
    if cached:
        by_layer = torch.stack([piece.keys_and_values for piece in cached]).permute(1, 2, 3, 0, 4)
        for layer, (keys, values) in enumerate(by_layer):  # each is [heads, pieces, size]
            cache.update(keys[None], values[None], layer)
    hidden = network(
        torch.tensor([[piece.number for piece in new]], device=network.device),
        cache=cache,
        attention_mask=torch.as_tensor(mask, device=network.device)[None, None],
        position_ids=torch.tensor([[piece.position for piece in new]], device=network.device),
        use_cache=True,
    )[0][0]

    added = [part[0, :, len(cached) :] for layer in cache for part in layer[:2]]
    by_piece = torch.stack(added).unflatten(0, (-1, 2)).movedim(3, 0)
    for piece, keys_and_values, output in zip(new, by_piece, hidden, strict=True):
        # Copies, because a view would keep the whole batch in memory.
        piece.keys_and_values, piece.hidden = keys_and_values.clone(), output.clone()
        piece.unread = False
