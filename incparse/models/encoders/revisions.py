"""Which commit of a pretrained model a model folder was trained with.

A folder's settings give it under a name that ends in "_revision".
"""

from collections.abc import Mapping
from typing import Any

# The commits that are meant where a folder names none, as in those of version 0.1.0.
# Never change an entry: the hashes of existing folders rely on it.
PINNED = {
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}


def hashed_revisions(settings: Mapping[str, Any]) -> bytes:
    """What the revisions add to a model's hash. A pinned one adds nothing, so a model has the
    same hash whether its folder names that revision or implies it."""
    revisions = [str(settings[name]) for name in sorted(settings) if name.endswith("_revision")]
    return "".join(each for each in revisions if each not in PINNED.values()).encode()
