"""The options of a run, as keyword arguments."""

import os
from collections.abc import Mapping
from typing import TypedDict

from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.units import parse_duration
from yarnsim.model.errors import InputError

FileName = str | os.PathLike[str]


class ClusterOptions(TypedDict, total=False):
    site: FileName | None
    cluster: FileName | None
    nodes: int | None
    node_size: str | None


class Options(ClusterOptions, total=False):
    queues: FileName | None
    tradeoff: float | None
    seed: int | None
    form: str | None  # --from
    assume: Mapping[str, object]
    window: str | None
    scale: float | None
    map_queue: Mapping[str, str]
    map_user: Mapping[str, str]
    groups: FileName | None


def run_options(options: Mapping[str, object]) -> RunOptions:
    plain = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in options.items()}
    return RunOptions(**plain)  # type: ignore[arg-type]


def milliseconds(time: str | int) -> int:
    """Of a time such as "90s". A number already is in milliseconds."""
    if not isinstance(time, str) and time < 0:
        raise InputError(f"a time is not negative, as {time} is")
    try:
        return parse_duration(time) if isinstance(time, str) else time
    except ValueError as error:
        raise InputError(str(error)) from None
