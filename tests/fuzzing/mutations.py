"""Changes that keep an input well formed enough to get past its first check."""

import json
import re
from contextlib import suppress

_VALUES = [
    *[None, True, 0, 1, -1, 2, 7, 1.5, 5_000, 30_000, 10**6, 10**9, 2**63, 10**400],
    *[float("nan"), float("inf"), "", " ", "1", "a b", "\0", "\ud800", "(A b)", "((A b))"],
    *["paper", "default", "teacher", [], [[]], [0], [None], {}, {"a": 1}],
]
_PIECES = [
    *'()[]|",;\t\n\r\\=&<% \0\x0b\x85\u2028\u0301\ufeff\uffff²٣😀',
    *["", "0", "-1", "1000000", "9" * 30, "9" * 5_000, "1e999", "nan", "-LRB-", "-NONE-", "X"],
    *["ROOT", "(A b)", "(A (A (A b)))", "\\u0000", "%00", "%FF", "word", "sentence", "paper"],
]
_PIECE = re.compile(rb"\w+|\W")


def mutated(data, random):
    """One JSON value is replaced, or else one word or mark. A first line may name the file."""
    name, _, rest = data.partition(b"\n")
    for head, body in ((b"", data), (name + b"\n", rest)):
        with suppress(ValueError, RecursionError):
            if random.random() < 0.8:
                return head + json.dumps(_changed(json.loads(body), random)).encode()
    pieces = _PIECE.findall(data) or [b""]
    start = random.randrange(len(pieces))
    if random.random() < 0.7:
        pieces[start : start + random.randrange(2)] = [random.choice(_PIECES).encode()]
    else:
        stretch = slice(start, start + random.randrange(1, 20))
        pieces[stretch] *= random.choice([0, 2, 10])
    return b"".join(pieces)


def _changed(value, random):
    if isinstance(value, str) and random.random() < 0.6:
        return mutated(value.encode(), random).decode(errors="replace")
    if not isinstance(value, list | dict) or not value or random.random() < 0.05:
        return random.choice(_VALUES)
    keys = list(value) if isinstance(value, dict) else range(len(value))
    [key] = random.choices(keys, [len(str(value[key])) ** 0.5 + 1 for key in keys])
    if random.random() < 0.07:
        del value[key]
    else:
        value[key] = _changed(value[key], random)
    return value
