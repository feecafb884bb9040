"""Turn users' bytes into text or JSON, and make their text safe for XML."""

import json
import lzma
import re
from typing import Any, NamedTuple

from ftfy import guess_bytes

from incparse.errors import InputError

MAX_XZ_MB = 500

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Decoded(NamedTuple):
    text: str  # with no byte order mark, and a line feed for every kind of line ending
    encoding: str


def decode(content: bytes, file: str, encoding: str = "") -> Decoded:
    """Without `encoding`: UTF-8, UTF-16, or what Excel's plain CSV is in Western Europe."""
    try:
        text, encoding = (content.decode(encoding), encoding) if encoding else guess_bytes(content)
    except LookupError as error:
        raise InputError(f"There is no encoding {encoding!r}. Try utf-8 or cp1252.") from error
    except ValueError as error:
        raise InputError(f"{file} is not {encoding or 'whole'} text; save it as UTF-8") from error
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, encoding.removeprefix("sloppy-").removesuffix("-variants"))


def text_from_bytes(content: bytes, file: str) -> str:
    return decode(content, file).text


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
