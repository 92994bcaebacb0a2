"""Elektron's workloads: a JSON list of tasks, each with a size, its watts and a number of instances."""

from math import ceil
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from yarnsim.formats.assuming import describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import is_json, objects, typed
from yarnsim.model.draws import Drawn, draw
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import MAX_AMOUNT
from yarnsim.model.values import Milliseconds, Name, Record, Resources
from yarnsim.model.workload import Job

_Amount = Annotated[float, Meta(ge=0)]


class ElektronMapping(Record, frozen=True, kw_only=True):
    duration: Milliseconds | Drawn[Milliseconds] = 60_000
    watts: bool = False  # whether they are a resource, which nodes must then have
    am: Resources | None = None


class _Task(Struct):
    cpu: _Amount
    ram: _Amount
    inst: Annotated[int, Meta(ge=0)]
    name: str = ""
    watts: _Amount = 0
    class_to_watts: dict[Name, _Amount] = {}


def recognises(head: bytes) -> bool:
    return is_json(head) and b'"inst"' in head and b'"ram"' in head


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, ElektronMapping)
    with Collector(source) as jobs:
        for number, record in enumerate(jobs.following(objects(source)), start=1):
            task = typed(record, _Task)
            if not task.inst:
                jobs.tally("skipped a task with no instances")
                continue
            name = task.name or f"task{number}"
            size = jobs.size(ceil(task.ram), ceil(task.cpu), watts=ceil(task.watts) if mapping.watts else 0)
            duration = draw(mapping.duration, source.seed, "duration", name)
            stage = Stage(count=task.inst, resources=size, duration=duration)
            if task.watts and not mapping.watts:
                by_class = {kind: _whole_watts(watts) for kind, watts in task.class_to_watts.items()}
                stage = replace(stage, watts=_whole_watts(task.watts), watts_by_class=by_class)
            jobs.add(Job(name=name, queue=None, placed=True, am=mapping.am, stages=(stage,)))
    return jobs.trace(
        describe_mapping("each of Elektron's tasks is a job, submitted at once, with no duration", mapping)
    )


def _whole_watts(watts: float) -> int:
    if watts > MAX_AMOUNT:
        raise ValueError("the amount of watts is too large")
    return ceil(watts)
