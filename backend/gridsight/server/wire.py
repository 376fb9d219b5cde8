"""Messages and frames as they cross the socket."""

import struct
from typing import Any

import numpy as np
from pydantic_core import to_json


def as_text(message: dict[str, Any]) -> str:
    return to_json(message, inf_nan_mode="null").decode()


def as_frame(frame: dict[str, Any]) -> bytes:
    """A JSON header, and then its arrays as raw bytes."""
    body = bytearray()

    def set_aside(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value.item()
        reference = {"$array": value.dtype.str[1:], "offset": len(body), "length": value.size}
        body.extend(value.tobytes())
        body.extend(bytes(-len(body) % 8))
        return reference

    header = to_json(frame, inf_nan_mode="null", fallback=set_aside)
    header += b" " * (-(4 + len(header)) % 8)
    return b"".join((struct.pack("<I", len(header)), header, body))
