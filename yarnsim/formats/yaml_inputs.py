"""Our own YAML files: a script, a workload, and a cluster."""

import re
from typing import Any, Final

from msgspec import defstruct
from yaml import Node, SequenceNode

from yarnsim.formats.contents import Input, Script, Trace
from yarnsim.formats.queue_file import Path, part_of
from yarnsim.formats.script import WrittenReload, WrittenStep
from yarnsim.formats.source import LoadedConfig, read_at_most
from yarnsim.formats.yaml_nodes import compose, keys_of
from yarnsim.formats.yaml_reader import read_node
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.limits import MAX_NODES, MAX_RESOURCE_TYPES, MAX_YAML_BYTES
from yarnsim.model.places import Labels
from yarnsim.model.queues import Config
from yarnsim.model.scenario import TOO_MANY_NODES, TOO_MANY_TYPES
from yarnsim.model.values import Name, Record
from yarnsim.model.workload import NodeGroup, Workload

_Steps: Final[Any] = tuple[WrittenStep, ...]
ScriptFile: Final[Any] = defstruct(
    "ScriptFile",
    [("steps", _Steps), ("queues", Name | Config | None, None), ("seed", int, 0)],
    bases=(Record,),
    frozen=True,
)


class WorkloadFile(Workload, frozen=True, kw_only=True):
    queues: Name | Config | None = None


def recognises(head: bytes) -> bool:
    """Whether some line begins with a key, an item or a bracket."""
    return re.search(rb"(?:^|[\r\n])[ \t]*(?:[\w\"']+[ \t]*:(?:\s|$)|- |[\[{])", head) is not None


def read(source: Input) -> Script | Trace:
    root = compose(read_at_most(source.stream, source.name, MAX_YAML_BYTES), source.name)
    keys = keys_of(root)
    if isinstance(root, SequenceNode) or keys & {"steps", "step"}:
        return _read_script(root, source.name)
    if keys & {"root", "defaults", "scheduler"} and not keys & {"jobs", "generators"}:
        raise InputError("this is a queue file, which has no jobs: pass it with --queues", Location(source.name))
    return _read_workload(root, source.name)


def read_cluster(content: bytes, name: str) -> Workload:
    """A list of node groups, or a workload whose cluster and network are meant."""
    root = compose(content, name)
    if isinstance(root, SequenceNode) or keys_of(root) & {"resources", "count"}:
        groups = read_node(root, name, tuple[NodeGroup, ...])
        described, lines = Workload(cluster=groups.value), {("cluster", *path): n for path, n in groups.lines.items()}
    else:
        document = read_node(root, name, WorkloadFile)
        described, lines = document.value, document.lines
    _check_nodes(described, lines, name)
    if not described.cluster:
        raise InputError("the cluster has no nodes", Location(name))
    return described


def describes_cluster(content: bytes, name: str) -> bool:
    """As opposed to queues."""
    root = compose(content, name)
    return isinstance(root, SequenceNode) or bool(keys_of(root) & {"resources", "count", "cluster"})


def _check_nodes(workload: Workload, lines: dict[Path, int], name: str) -> None:
    """A scenario has the same limits, but no longer knows which line brought a node."""
    groups = {("cluster", str(index)): group for index, group in enumerate(workload.cluster)}
    groups |= {("events", str(index)): event.add for index, event in enumerate(workload.events) if event.add}
    count, kinds = 0, set[str]()
    for path, group in groups.items():
        count += group.count
        kinds.update(group.resources)
        if count > MAX_NODES or len(kinds) > MAX_RESOURCE_TYPES:
            raise InputError(TOO_MANY_NODES if count > MAX_NODES else TOO_MANY_TYPES, Location(name, lines[path]))


def _queues(written: str | Config | None, lines: dict[Path, int], name: str) -> str | LoadedConfig | None:
    return part_of(written, lines, name, ("queues",)) if isinstance(written, Config) else written


def _read_script(root: Node, name: str) -> Script:
    is_list = isinstance(root, SequenceNode)
    document = read_node(root, name, _Steps if is_list else ScriptFile, bare_milliseconds=True)
    steps, under = (document.value, ()) if is_list else (document.value.steps, ("steps",))
    lines = document.lines
    by_step: dict[str, dict[Path, int]] = {}
    for path, line in lines.items():
        if path[len(under) + 1 : len(under) + 2] == ("queues",):
            by_step.setdefault(path[len(under)], {})[path[len(under) + 1 :]] = line
    return Script(
        steps=list(steps),
        line_of=lambda position: lines[*under, str(position)],
        queues=None if is_list else _queues(document.value.queues, lines, name),
        seed=0 if is_list else document.value.seed,
        inline_queues={
            position: part_of(step.queues, by_step[str(position)], name, ("queues",))
            for position, step in enumerate(steps)
            if isinstance(step, WrittenReload) and isinstance(step.queues, Config)
        },
    )


def _read_workload(root: Node, name: str) -> Trace:
    document = read_node(root, name, WorkloadFile)
    workload = document.value
    if not (workload.jobs or workload.generators):
        raise InputError("a workload needs `jobs` or `generators`, and a script needs `steps`", Location(name))
    _check_nodes(workload, document.lines, name)
    lines: dict[str, int] = {}
    names = {"jobs": [job.name for job in workload.jobs], "generators": [each.name for each in workload.generators]}
    for section, labels in names.items():
        for index, label in enumerate(labels):
            line = document.lines[section, str(index)]
            if label in lines:
                raise InputError(f"the name {label!r} is also used on line {lines[label]}", Location(name, line))
            lines[label] = line
    return Trace(
        workload=workload,
        lines=lines,
        other_lines={path: line for path, line in document.lines.items() if len(path) <= 2},
        queues=_queues(workload.queues, document.lines, name),
        notes=_lone_labels(workload, document.lines, name),
    )


def _lone_labels(workload: Workload, lines: dict[Path, int], name: str) -> tuple[Note, ...]:
    notes = []
    for path in [path for path in lines if path[-1] == "affinity"]:
        found: Any = workload
        for key in path:
            found = found[int(key)] if isinstance(found, tuple) else getattr(found, key, None)
        if isinstance(found, Labels) and (slip := found.slip()):
            notes.append(Note(f"affinity: {slip}", Location(name, lines[path])))
    return tuple(notes)
