"""A workload as JSON Lines, for one that is too large for YAML: all but its jobs, and then a job on each line."""

import re
from collections.abc import Iterator
from sys import intern

import msgspec
from msgspec.structs import force_setattr, replace

from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.source import LoadedConfig
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import objects
from yarnsim.model.queues import Config
from yarnsim.model.values import Record
from yarnsim.model.workload import Job, Workload

_Sizes = dict[tuple[tuple[str, int], ...], dict[str, int]]


class _Heading(Record, frozen=True, kw_only=True):
    workload: Workload
    queues: Config | None = None


def recognises(head: bytes) -> bool:
    return re.match(rb'\s*\{\s*"workload"\s*:', head) is not None


def read(source: Input) -> Trace:
    with Collector(source) as jobs:
        records = jobs.following(objects(source))
        heading = msgspec.convert(next(records, {}), _Heading)
        if heading.workload.jobs or heading.workload.generators:
            raise ValueError("jobs follow on lines of their own, and generators need YAML")
        sizes: _Sizes = {}
        for record in records:
            jobs.add(_sharing(msgspec.convert(record, Job), sizes))
    trace = jobs.trace()
    workload = replace(heading.workload, jobs=trace.workload.jobs)
    return replace(trace, workload=workload, queues=heading.queues and LoadedConfig(heading.queues))


def _sharing(job: Job, sizes: _Sizes) -> Job:
    """Makes equal sizes and names one object, as the other readers do. That is half of a job's memory."""
    for holder, field in ((job, "am"), *((stage, "resources") for stage in job.stages)):
        if size := getattr(holder, field):
            force_setattr(holder, field, sizes.setdefault(tuple(size.items()), size))
    force_setattr(job, "queue", job.queue and intern(job.queue))
    force_setattr(job, "user", intern(job.user))
    return job


def write_workload_lines(workload: Workload, queues: Config | None) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    yield encoder.encode_lines([_Heading(workload=replace(workload, jobs=()), queues=queues)])
    yield from (encoder.encode_lines([job]) for job in workload.jobs)
