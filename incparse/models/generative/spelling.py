"""P(form | tag) for forms outside the vocabulary, byte by byte from the last to the first."""

import string
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from incparse.grammar.ragged import ranges
from incparse.models.generative.forms import as_bytes
from incparse.models.layers import Linear, index_on, rows_of, summed_rows, table

_EDGE = 256  # the symbol before the last byte and after the first
_SYMBOLS = 257
_CONTEXT = 4
_PLACES = 16
_WIDTH = 64
_CELLS_AT_ONCE = 2_000


class Speller(nn.Module):
    """For each tag, a distribution over all non-empty strings without capitals or spaces."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.context = table(_CONTEXT * _SYMBOLS + _PLACES, _WIDTH)
        self.tag = table(tags, _WIDTH)
        self.symbol = Linear(_WIDTH, _SYMBOLS)
        banned = torch.zeros(2, _SYMBOLS)  # for the first symbol, and for the others
        banned[:, list((string.ascii_uppercase + string.whitespace).encode())] = -torch.inf
        banned[0, _EDGE] = -torch.inf
        self.banned = nn.Buffer(banned, persistent=False)

    def forward(self, forms: Sequence[str], tags: np.ndarray) -> Tensor:
        """[forms, tags]: log probabilities. `tags` is one row for all forms, or a row for each."""
        tags = np.broadcast_to(tags, (len(forms), tags.shape[-1]))
        spelled = [as_bytes(form)[::-1] for form in forms]
        lengths = np.array([len(each) + 1 for each in spelled], int)
        form, place = ranges(np.zeros_like(lengths), lengths)
        symbols = np.frombuffer(b"".join(each + b" " for each in spelled), np.uint8).astype(int)
        symbols[np.cumsum(lengths) - 1] = _EDGE
        # Each symbol is predicted from the symbols spelled just before it, and from its place.
        previous = [
            np.where(place > back, np.roll(symbols, back + 1), _EDGE) + back * _SYMBOLS
            for back in range(_CONTEXT)
        ]
        position = _CONTEXT * _SYMBOLS + np.minimum(place, _PLACES - 1)
        context = np.stack([*previous, position], axis=1)
        total = self.tag.new_zeros(tags.shape)
        size = max(1, _CELLS_AT_ONCE // max(1, tags.shape[1]))
        for part in (slice(first, first + size) for first in range(0, len(symbols), size)):
            hidden = summed_rows(self.context, context[part])[:, None]
            hidden = hidden + self.tag[index_on(total, tags[form[part]])]
            banned = rows_of(self.banned, np.minimum(place[part], 1))[:, None]
            scores = self.symbol(hidden.relu().flatten(0, 1)).view(*hidden.shape[:2], -1)
            scores = (scores + banned).log_softmax(dim=2)
            wanted = index_on(total, symbols[part])[:, None, None].expand(-1, tags.shape[1], 1)
            chosen = scores.gather(2, wanted)[..., 0]
            total = total.index_add(0, index_on(total, form[part]), chosen)
        return total
