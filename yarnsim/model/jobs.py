"""The work inside an app."""

from typing import Annotated

from msgspec import Meta

from yarnsim.model.limits import MAX_TASKS
from yarnsim.model.values import Bytes, Int32, Milliseconds, Name, Record, Resources


class Stage(Record, frozen=True, kw_only=True):
    """A group of like tasks. A job's stages form a DAG, by default the chain in which they are listed."""

    name: Name | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_TASKS)] = 1
    resources: Resources
    duration: Milliseconds | tuple[Milliseconds, ...]  # one for all tasks, or one each
    priority: Int32 = 1  # smaller goes first
    after: tuple[Name, ...] | None = None  # None: the stage listed before this one
    receives: dict[Name, Bytes] = {}  # what each task reads from earlier stages, which it therefore waits for
    duration_on: dict[Name, Milliseconds] = {}  # by node or node class, in place of `duration` / the node's speed
    runs_on: tuple[Name, ...] = ()  # the only nodes or node classes that can run it; empty: all

    def __post_init__(self) -> None:
        if isinstance(self.duration, tuple) and len(self.duration) != self.count:
            raise ValueError(f"{len(self.duration)} durations are listed for a count of {self.count}")


def predecessors(stages: tuple[Stage, ...]) -> list[list[int]]:
    """For each stage, the positions of those that it waits for."""
    positions = {stage.name: position for position, stage in enumerate(stages)}
    return [
        list(range(max(position - 1, 0), position))
        if stage.after is None and not stage.receives
        else [positions[name] for name in _awaited(stage)]
        for position, stage in enumerate(stages)
    ]


def _awaited(stage: Stage) -> dict[str, object]:
    return dict.fromkeys((*(stage.after or ()), *stage.receives))


def check_stages(stages: tuple[Stage, ...]) -> None:
    for stage in stages:
        if stage.name is not None or stage.after is not None or stage.receives:
            return _check_names(stages)
    return None


def _check_names(stages: tuple[Stage, ...]) -> None:
    names = [stage.name for stage in stages if stage.name is not None]
    known = set(names)
    if len(known) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"two stages are named {twice!r}")
    wanted = [name for stage in stages for name in _awaited(stage)]
    for name in wanted:
        if name not in known:
            raise ValueError(f"no stage is named {name!r}")
    if wanted:
        _check_acyclic(stages)


def _check_acyclic(stages: tuple[Stage, ...]) -> None:
    from graphlib import CycleError, TopologicalSorter

    try:
        TopologicalSorter(dict(enumerate(predecessors(stages)))).prepare()
    except CycleError as error:
        cycle = " -> ".join(stages[position].name or f"stage {position + 1}" for position in error.args[1])
        raise ValueError(f"the stages form a cycle: {cycle}") from None
