"""Scripts as JSON Lines: a step on each line."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any, Final, get_args

import msgspec

from yarnsim.formats.contents import Input, Script
from yarnsim.formats.source import read_at_most
from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_FILE_BYTES
from yarnsim.model.placement import Rule
from yarnsim.model.queues import Config
from yarnsim.model.steps import AnyStep, Reload, Step
lazy from yarnsim.formats.yaml_reader import read_yaml


class WrittenReload(Step, frozen=True, kw_only=True, tag="reload"):
    """A Reload that may still name its file."""

    queues: str | Config | None
    problem: str = ""
    placement: tuple[Rule, ...] | None = ()


WrittenStep: Final[Any] = reduce(or_, (WrittenReload if kind is Reload else kind for kind in get_args(AnyStep)))

_COMMENT: Final = (b"#", b"//")
_HADOOP_MEMORY: Final = b'"memory-mb"'  # valid as it stands, but it has to be renamed


def recognises(head: bytes) -> bool:
    first = next((line for _, line in _numbered(head[:8192])), b"")
    return first.startswith(b"{") and b'"op"' in head and b'"steps"' not in head[: head.index(b'"op"')]


def read(source: Input) -> Script:
    content = read_at_most(source.stream, source.name, MAX_FILE_BYTES).removeprefix(BOM_UTF8)
    decoder = msgspec.json.Decoder(WrittenStep)
    try:
        if _HADOOP_MEMORY in content:
            raise ValueError
        steps = decoder.decode_lines(content)
    except ValueError, RecursionError:
        steps = [_read_line(decoder, line, Location(source.name, number)) for number, line in _numbered(content)]

    numbers: list[int] = []

    def line_of(position: int) -> int | None:
        if not numbers:
            numbers.extend(number for number, _ in _numbered(content))
        return numbers[position] if len(numbers) == len(steps) else None

    return Script(steps=steps, line_of=line_of)


def parse_step(fields: dict[str, Any]) -> Step:
    """One step, with values as a script may write them: {"op": "add_node", "resources": "64 GiB, 16 vcores", ...}."""
    try:
        step = _read_leniently(msgspec.json.encode(fields), "")
    except InputError as error:
        raise InputError(error.cause) from None
    if isinstance(step, WrittenReload):
        raise InputError("a reload needs its queue file, so it can only be read as part of a script")
    return step


def _numbered(content: bytes) -> Iterable[tuple[int, bytes]]:
    lines = enumerate(map(bytes.strip, content.splitlines()), start=1)
    return ((number, line) for number, line in lines if line and not line.startswith(_COMMENT))


def _read_line(decoder: msgspec.json.Decoder[Step], line: bytes, location: Location) -> Step:
    try:
        if _HADOOP_MEMORY not in line:
            return decoder.decode(line)
    except ValueError, RecursionError:
        pass
    try:
        return _read_leniently(line, location.file)
    except InputError as error:
        raise InputError(error.cause.replace("not valid YAML", "not valid JSON"), location) from None


def _read_leniently(line: bytes, name: str) -> Step:
    """JSON is YAML, whose reader takes units and quoted numbers, and can say what is wrong."""
    step: Step = read_yaml(line, name, WrittenStep, bare_milliseconds=True).value
    return step
