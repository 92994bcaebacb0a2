"""The JSON of Hadoop's Scheduler Load Simulator: jobs one after another, each with its containers.

Keys and defaults are those of its AMDefinitionSLS and TaskContainerDefinition.
"""

from collections.abc import Callable
from sys import intern
from typing import Any

from msgspec import Struct, field

from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import is_json, typed
from yarnsim.formats.traces.sls_runner import Containers, SlsMapping, as_stages, read_records
from yarnsim.model.jobs import Recorded
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.model.workload import Job, NodeCount


def _dotted(prefix: str) -> Callable[[str], str]:
    return lambda name: prefix + name.replace("_", ".")


class _Task(Struct, rename=_dotted("container.")):
    count: int = field(default=1, name="count")
    host: str | None = None
    type: str = "map"
    start_ms: int = -1
    end_ms: int = -1
    duration_ms: int = -1
    older_duration_ms: int = field(default=-1, name="duration.ms")
    request_delay: int = 0
    execution_type: str = "GUARANTEED"


class _Job(Struct, rename=_dotted("job.")):
    tasks: list[dict[str, Any]] = []
    id: str | int | None = None
    user: str | None = None
    queue_name: str | None = None
    start_ms: int = 0
    end_ms: int = 0
    count: int = 1
    label_expression: str = ""
    master: str = field(default="", name="yarn.sls.am.type")
    documented_master: str = field(default="mapreduce", name="am.type")


class _Nodes(Struct, rename=_dotted("num.")):
    nodes: NodeCount
    racks: int = 1


def recognises(head: bytes) -> bool:
    return is_json(head) and (b'"job.tasks"' in head or b'"num.nodes"' in head)


def read(source: Input) -> Trace:
    return read_records(source, SlsMapping, _add_record)


def _add_record(jobs: Collector, record: dict[str, Any], mapping: SlsMapping) -> set[str]:
    hosts: set[str] = set()
    if "num.nodes" in record:
        nodes = typed(record, _Nodes)
        racks = min(max(nodes.racks, 1), nodes.nodes)
        hosts.update(f"/rack{number % racks}/node{number}" for number in range(nodes.nodes))
    if "num.nodes" not in record or "job.tasks" in record:
        _add_job(jobs, record, hosts, mapping)
    return hosts


def _add_job(jobs: Collector, record: dict[str, Any], hosts: set[str], mapping: SlsMapping) -> None:
    written = typed(record, _Job)
    containers = []
    for entry in written.tasks:
        task = typed(entry, _Task)
        if task.host:
            hosts.add(task.host)
        if (duration := _duration(task)) < 0:
            jobs.tally("skipped a task with no duration")
            continue
        if task.execution_type != "GUARANTEED":
            jobs.tally("ran an opportunistic container as a guaranteed one")
        size = _size(jobs, entry, "container.", mapping.container, mapping)
        containers.append(Containers(task.type, size, duration, max(task.count, 1), max(task.request_delay, 0)))
    length = written.end_ms - written.start_ms
    stages = as_stages(jobs, written.master or written.documented_master, containers, length)
    if not stages:
        jobs.tally("skipped a job with no tasks")
        return
    if written.label_expression:
        jobs.tally("ignored a job's node labels")
    jobs.make_room(written.count, written.count * sum(stage.count for stage in stages))
    for _ in range(max(written.count, 1)):
        jobs.add(
            Job(
                name=str(len(jobs) if written.id in (None, "") or written.count > 1 else written.id),
                submit=written.start_ms,
                queue=intern(written.queue_name or "default"),
                placed=True,
                user=intern(written.user or "default"),
                am=_size(jobs, record, "am.", mapping.am, mapping),
                am_heartbeat=mapping.am_heartbeat,
                stages=stages,
                recorded=Recorded(completion=length) if length > 0 else None,
            )
        )


def _duration(task: _Task) -> int:
    spanned = task.end_ms - task.start_ms if min(task.start_ms, task.end_ms) >= 0 else -1
    return next((each for each in (task.duration_ms, task.older_duration_ms) if each != -1), spanned)


def _size(
    jobs: Collector, record: dict[str, Any], prefix: str, usual: dict[str, int], mapping: SlsMapping
) -> dict[str, int]:
    """SLS looks for the types that its nodes have."""
    size = {MEMORY: 0, VCORES: 0} | usual
    for kind in mapping.node:
        if (key := prefix + ("memory-mb" if kind == MEMORY else kind)) in record:
            size[kind] = typed(record[key], int)
    return jobs.size(**size)
