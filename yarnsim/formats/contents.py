"""What a reader is given, and what it finds in a file."""

from collections.abc import Callable, Mapping
from typing import BinaryIO

from msgspec import Struct

from yarnsim.formats.source import LoadedConfig
from yarnsim.model.errors import Note
from yarnsim.model.steps import Step
lazy from yarnsim.model.workload import Workload


class Input(Struct, frozen=True, kw_only=True):
    name: str
    stream: BinaryIO
    seed: int
    assume: Mapping[str, object]  # the user's word on what a trace leaves out


class Script(Struct, frozen=True, kw_only=True):
    steps: list[Step]  # a reload is still as it was written
    line_of: Callable[[int], int | None]  # by a step's position
    queues: str | LoadedConfig | None = None  # a file beside the script, or what the script itself holds
    inline_queues: dict[int, LoadedConfig] = {}  # of reloads, by position, which have yet to be checked
    seed: int = 0


class Trace(Struct, frozen=True, kw_only=True):
    workload: Workload
    lines: Mapping[str, int]  # by the name of a job or a generator
    other_lines: dict[tuple[str, ...], int] = {}  # of its datasets and events, by their paths
    queues: str | LoadedConfig | None = None
    node_size: dict[str, int] | None = None  # the nodes that suit it, if it has no cluster
    settings: Mapping[str, object] = {}  # the scheduler's settings that suit it, if there is no queue file
    epoch: int | None = None  # when its clock is 0, in milliseconds since 1970, if it has dates
    assumptions: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
