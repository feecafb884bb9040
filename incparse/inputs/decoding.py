"""Users' bytes as text and as JSON, and their text as what XML can hold."""

import io
import json
import lzma
import re
from typing import Any

from incparse.errors import InputError

MAX_XZ_MB = 500

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def text_from_bytes(content: bytes, file: str) -> str:
    """Every kind of line ending becomes a line feed."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text; save it as UTF-8") from error


def values_from_json(content: bytes) -> Any:
    """Raises ValueError or RecursionError."""
    values = json.loads(content)
    json.dumps(values, ensure_ascii=False).encode()  # JSON can spell half a character: "\ud800"
    return values


def bytes_from_xz(content: bytes) -> bytes:
    """Raises ValueError or LZMAError."""
    unpacker = lzma.LZMADecompressor()
    unpacked = unpacker.decompress(content, MAX_XZ_MB * 1_000_000)
    if not unpacker.eof:
        raise ValueError(f"it is cut short, or unpacks to over {MAX_XZ_MB} MB")
    return unpacked


def printable(text: str) -> str:
    """A control character would spoil a whole SVG file or workbook, escaped or not."""
    return _NOT_IN_XML.sub("\ufffd", text)
