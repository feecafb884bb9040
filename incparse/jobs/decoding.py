"""Users' files as text, and as JSON."""

import io
import json
from typing import Any

from incparse.errors import InputError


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
