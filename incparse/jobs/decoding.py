"""Users' bytes as text and as JSON, and their text as what XML can hold."""

import io
import json
import re
from typing import Any

from incparse.errors import InputError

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


def printable(text: str) -> str:
    """A control character would spoil a whole SVG file or workbook, escaped or not."""
    return _NOT_IN_XML.sub("\ufffd", text)
