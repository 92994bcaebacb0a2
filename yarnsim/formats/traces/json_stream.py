"""Large JSON, an object at a time: objects one after another, in a list, or in a list inside a known wrapping."""

import json
import re
from codecs import getincrementaldecoder
from collections.abc import Iterator
from typing import Any, Final

import msgspec

from yarnsim.formats.contents import Input
from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_RECORD_BYTES

_CHUNK_BYTES: Final = 2**20
_LOOKAHEAD: Final = 4096  # characters; more than a wrapping or a token takes
_SURROGATE: Final = re.compile(r"\\u[dD][89a-fA-F]")


class CutShort(InputError):
    """The file ends in the middle of its JSON."""


def is_json(head: bytes) -> bool:
    return head.lstrip().startswith((b"{", b"["))


def objects(source: Input, wrapping: tuple[str, ...] = ()) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line. With the wrapping ("apps", "app"), those in {"apps": {"app": [...]}}."""
    openings = "".join(rf'|\{{\s*"{key}"\s*:\s*(?:null)?' for key in wrapping)
    between = re.compile(rf"(?:[\s,\[\]}}]+{openings})*+")
    text, decoder, depth = _Text(source), json.JSONDecoder(), 0
    while True:
        if text.left() < _LOOKAHEAD and not text.is_whole:
            text.add(_CHUNK_BYTES)
        gap = between.match(text.held, text.position)
        assert gap is not None
        if gap[0].strip(", \t\r\n"):
            depth += sum(map(gap[0].count, "[{")) - sum(map(gap[0].count, "]}"))
        text.move_to(gap.end())
        if text.left() < _LOOKAHEAD and not text.is_whole:
            continue
        if not text.left():
            break
        line = text.line
        record = _next_value(text, decoder)
        if not isinstance(record, dict):
            raise InputError("not valid JSON: expected an object, between { and }", Location(source.name, line))
        yield line, record
    if depth > 0:
        raise CutShort("the file is cut short", Location(source.name, text.line))


def typed[T](record: object, model: type[T]) -> T:
    """Numbers may be written as strings. Raises ValueError, naming the key."""
    return msgspec.convert(record, model, strict=False)


class _Text:
    """A window on the file, which counts the lines that it leaves behind."""

    def __init__(self, source: Input) -> None:
        self.source = source
        self.held = ""
        self.position = 0
        self.line = 1
        self.is_whole = False  # nothing is left beyond what is held
        self._decoder = getincrementaldecoder("utf-8-sig")("replace")

    def left(self) -> int:
        return len(self.held) - self.position

    def add(self, size: int) -> None:
        chunk = self.source.stream.read(size)
        self.is_whole = not chunk
        self.held, self.position = self.held[self.position :] + self._decoder.decode(chunk, self.is_whole), 0

    def move_to(self, position: int) -> None:
        self.line += self.held.count("\n", self.position, position)
        self.position = position


def _next_value(text: _Text, decoder: json.JSONDecoder) -> object:
    while True:
        try:
            value, end = decoder.raw_decode(text.held, text.position)
        except json.JSONDecodeError as error:
            ran_out = error.msg.startswith("Unterminated string")
            if not text.is_whole and (ran_out or len(text.held) - error.pos < _LOOKAHEAD):
                if text.left() >= MAX_RECORD_BYTES:
                    cause = f"one record is larger than {MAX_RECORD_BYTES // 2**20} MiB"
                    raise InputError(cause, Location(text.source.name, text.line)) from None
                text.add(min(max(3 * text.left(), _CHUNK_BYTES), MAX_RECORD_BYTES - text.left()))
                continue
            text.move_to(error.pos)
            location = Location(text.source.name, text.line)
            if ran_out or re.fullmatch(r"[\w.+\\-]*\s*", text.held[error.pos :]):
                raise CutShort("the file is cut short", location) from None
            raise InputError(f"not valid JSON: {error.msg.lower().removesuffix(' at')}", location) from None
        except RecursionError, ValueError:
            cause = "the JSON is nested too deeply, or has an endless number"
            raise InputError(cause, Location(text.source.name, text.line)) from None
        if _SURROGATE.search(text.held, text.position, end):  # one without its other half could never be written out
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        text.move_to(end)
        return value
