"""What the workflow formats have in common: tasks that wait for their parents, and read and write files."""

from collections.abc import Callable
from math import ceil
from posixpath import basename
from typing import Final, Literal

from msgspec import Struct, field

from yarnsim.formats.assuming import describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.model.errors import InputError, Location, did_you_mean
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import MAX_AMOUNT, MAX_BYTES, MAX_TIME
from yarnsim.model.places import BytesPerSecond, Network
from yarnsim.model.values import MEMORY, VCORES, Milliseconds, Record, Resources
from yarnsim.model.workload import Job, Workload

_USUAL_TASK: Final = {MEMORY: 1024, VCORES: 1}


class WorkflowMapping(Record, frozen=True, kw_only=True):
    planner: Literal["heft", "pegasus", "none"] = "heft"
    task: Resources = field(default_factory=lambda: _USUAL_TASK)  # where the file gives no memory or no cores
    runtime: Milliseconds | None = None  # where the file gives none
    am: Resources | None = None
    bandwidth: BytesPerSecond = Network().bandwidth


class Task(Struct, kw_only=True):
    name: str
    seconds: float | None
    cores: float | None
    megabytes: float | None
    parents: list[str]
    reads: set[str]
    writes: dict[str, float]  # bytes, by file


def as_trace(source: Input, title: str, tasks: list[Task], locate: Callable[[int], Location]) -> Trace:
    """`locate` says where the task at a position was written."""
    mapping = read_mapping(source.assume, WorkflowMapping)
    if not tasks:
        raise InputError("the workflow has no tasks", Location(source.name))
    by_name: dict[str, Task] = {}
    stages = []
    position = 0
    try:
        # Runtimes first: where they are wrong, the sizes that were derived from them are only a symptom.
        durations = []
        for position, task in enumerate(tasks):  # noqa: B007 (the position is for the message)
            if not task.name or by_name.setdefault(task.name, task) is not task:
                raise ValueError("is defined twice" if task.name else "needs a name")
            durations.append(_duration(task, mapping))
        for position, task in enumerate(tasks):
            stages.append(_stage(task, durations[position], by_name, mapping))
    except ValueError as error:
        raise InputError(f"task {tasks[position].name!r} {error}", locate(position)) from None
    name = title or basename(source.name).partition(".")[0] or "workflow"
    planner = None if mapping.planner == "none" else mapping.planner
    try:
        job = Job(name=name, queue=None, am=mapping.am, planner=planner, stages=tuple(stages))
    except ValueError as error:
        raise InputError(str(error), Location(source.name)) from None
    assumed = describe_mapping("a workflow does not say how YARN would run it", mapping)
    # Hadoop's one container per heartbeat would take longer to fill a node than many of these tasks run.
    settings = {"containers_per_heartbeat": "unlimited"}
    return Trace(
        workload=Workload(jobs=(job,), network=Network(bandwidth=mapping.bandwidth)),
        lines={},
        settings=settings,
        assumptions=(assumed,),
    )


def _duration(task: Task, mapping: WorkflowMapping) -> int:
    if task.seconds is not None:
        return round(_checked("runtime", task.seconds, MAX_TIME // 1000) * 1000)
    if mapping.runtime is None:
        raise ValueError("has no runtime; --assume runtime=1m gives one to all such tasks")
    return mapping.runtime


def _stage(task: Task, duration: int, by_name: dict[str, Task], mapping: WorkflowMapping) -> Stage:
    for file, size in task.writes.items():
        if not 0 <= size <= MAX_BYTES:
            _checked(f"size for the file {file!r}", size, MAX_BYTES)
    resources = _USUAL_TASK | mapping.task
    if task.cores:
        resources[VCORES] = ceil(_checked("number of cores", task.cores, MAX_AMOUNT))
    if task.megabytes:
        resources[MEMORY] = ceil(_checked("amount of memory", task.megabytes, MAX_AMOUNT))
    receives = {}
    for name in task.parents:
        if name not in by_name:
            raise ValueError(f"waits for {name!r}, which is not in the workflow{did_you_mean(name, by_name)}")
        written = by_name[name].writes
        if shared := written.keys() & task.reads:
            receives[name] = min(sum([round(written[file]) for file in shared]), MAX_BYTES)
    after = tuple(dict.fromkeys(task.parents))
    return Stage(name=task.name, resources=resources, duration=duration, after=after, receives=receives)


def _checked(what: str, number: float, most: int) -> float:
    if not 0 <= number <= most:
        raise ValueError(f"has {'a negative' if number < 0 else 'an impossible'} {what}: {number:.15g}")
    return number
