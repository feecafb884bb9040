"""A function packed with the files that it needs, for a machine that has none of our paths."""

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
    """Unpickles as a Path: that of the folder itself, or, out of a parcel, that of a copy."""

    path: Path
    files: Sequence[str]

    def __reduce__(self) -> tuple[Any, ...]:
        return Path, (str(self.path),)


class _Packer(pickle.Pickler):
    def persistent_id(self, thing: Any) -> Any:
        if isinstance(thing, NeededFolder):
            return thing.path.name, {name: (thing.path / name).read_bytes() for name in thing.files}
        return None


def pack(thing: object) -> bytes:
    parcel = io.BytesIO()
    packer = _Packer(parcel)
    packer.fast = True  # no references to earlier objects, so equal things give equal bytes
    packer.dump(thing)
    return parcel.getvalue()


def unpack(parcel: bytes, scratch: Path) -> Any:
    """Only for a parcel from the job's own client. Its folders are written under `scratch`."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, needed: tuple[str, dict[str, bytes]]) -> Path:
            folder = Path(mkdtemp(dir=scratch), needed[0])
            folder.mkdir()
            for name, content in needed[1].items():
                (folder / name).write_bytes(content)
            return folder

    return Unpacker(io.BytesIO(parcel)).load()


def fingerprint(thing: object) -> str:
    """It changes with any argument bound to a function, and with any byte of a needed file."""
    return sha256(pack(thing)).hexdigest()[:32]
