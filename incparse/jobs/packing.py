"""Pickle a function together with the files that it needs, for a worker on another machine."""

import io
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import Any


@dataclass(frozen=True)
class NeededFolder:
    """A folder whose `files` go with it when it is packed.

    After `pack` and `unpack` it is the Path of a copy. After ordinary pickling it is its own Path.
    """

    path: Path
    files: Sequence[str]

    def __reduce__(self) -> tuple[Any, ...]:
        return Path, (str(self.path),)


class _Packer(pickle.Pickler):
    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, NeededFolder):
            return value.path.name, {name: (value.path / name).read_bytes() for name in value.files}
        return None


def pack(value: object) -> bytes:
    """Like pickle.dumps, but with the content of each NeededFolder."""
    packed = io.BytesIO()
    packer = _Packer(packed)
    packer.fast = True  # no references to earlier objects, so equal values give equal bytes
    packer.dump(value)
    return packed.getvalue()


def unpack(packed: bytes, scratch: Path) -> Any:
    """Folders are written under `scratch`. This runs code, so the sender must be trusted."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, needed: tuple[str, dict[str, bytes]]) -> Path:
            folder_name, files = needed
            folder = Path(mkdtemp(dir=scratch), folder_name)
            folder.mkdir()
            for name, content in files.items():
                (folder / name).write_bytes(content)
            return folder

    return Unpacker(io.BytesIO(packed)).load()


def fingerprint(value: object) -> str:
    """A hash that covers a function's bound arguments, and every byte of its needed files."""
    return sha256(pack(value)).hexdigest()[:32]
