"""How objects are kept in binary columns: as compressed JSON."""

import hashlib
import zlib
from typing import Any

from msgspec import json


def pack(value: object) -> bytes:
    return zlib.compress(json.encode(value), level=1)


def unpack(packed: bytes, kind: Any) -> Any:
    return json.decode(zlib.decompress(packed), type=kind)


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
