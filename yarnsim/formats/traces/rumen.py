"""Rumen's traces of MapReduce job history: jobs one after another, with every attempt of every task."""

from collections.abc import Iterator
from sys import intern
from typing import Any

from msgspec import Struct, field

from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import is_json, typed
from yarnsim.formats.traces.sls_runner import SlsMapping, read_records
from yarnsim.model.frameworks import MapReduce
from yarnsim.model.jobs import Recorded, Stage
from yarnsim.model.values import MEMORY, VCORES, Fraction
from yarnsim.model.workload import Job


class RumenMapping(SlsMapping, frozen=True, kw_only=True):
    job_properties: bool = True  # false: sizes and slow start are ignored, as by SLS


class _Attempt(Struct, rename="camel"):
    start_time: int = -1
    finish_time: int = -1
    host_name: str | None = None
    result: str | None = None


class _Task(Struct):
    attempts: list[_Attempt] = []


class _Job(Struct, rename="camel"):
    id: str = field(name="jobID")
    submit_time: int = -1
    finish_time: int = -1
    user: str | None = None
    queue: str | None = None
    map_tasks: list[_Task] = []
    reduce_tasks: list[_Task] = []
    job_properties: dict[str, Any] | None = None


def recognises(head: bytes) -> bool:
    return is_json(head) and (b'"mapTasks"' in head or b'"jobProperties"' in head)


def read(source: Input) -> Trace:
    return read_records(source, RumenMapping, _add_record, from_first_job=True)


def _add_record(jobs: Collector, record: dict[str, Any], mapping: RumenMapping) -> list[str]:
    written = typed(record, _Job)
    _add_job(jobs, written, mapping)
    tasks = written.map_tasks + written.reduce_tasks
    return [attempt.host_name for task in tasks for attempt in task.attempts if attempt.host_name]


def _add_job(jobs: Collector, written: _Job, mapping: RumenMapping) -> None:
    maps, reduces = list(_runs(jobs, written.map_tasks)), list(_runs(jobs, written.reduce_tasks))
    if written.submit_time < 0 or not (maps or reduces):
        jobs.tally("skipped a job with no submit time or no tasks")
        return
    properties = (written.job_properties if mapping.job_properties else None) or {}
    slow_start = typed(properties.get("mapreduce.job.reduce.slowstart.completedmaps", 1), Fraction)
    # A reduce that starts early spends that time waiting for maps, and the master brings that about again.
    maps_done = max((run.finish_time for run in maps), default=0) if slow_start < 1 else 0
    stages = []
    for kind, runs, earliest, priority in (("map", maps, 0, 20), ("reduce", reduces, maps_done, 10)):
        if runs:
            keys = f"mapreduce.{kind}.memory.mb", f"mapreduce.{kind}.cpu.vcores"
            size = _size(jobs, properties, keys, mapping.container)
            durations = tuple(max(run.finish_time - max(run.start_time, earliest), 0) for run in runs)
            stages.append(Stage(name=kind, count=len(runs), resources=size, duration=durations, priority=priority))
    am_keys = "yarn.app.mapreduce.am.resource.mb", "yarn.app.mapreduce.am.resource.cpu-vcores"
    length = written.finish_time - written.submit_time
    jobs.add(
        Job(
            name=written.id,
            submit=written.submit_time,
            queue=intern(written.queue or "default"),
            placed=True,
            user=intern(written.user or "default"),
            am=_size(jobs, properties, am_keys, mapping.am),
            am_heartbeat=mapping.am_heartbeat,
            mapreduce=MapReduce(block_size=0, slow_start=slow_start, shuffle=0) if maps_done and reduces else None,
            stages=tuple(stages),
            recorded=Recorded(completion=length) if length > 0 else None,
        )
    )


def _runs(jobs: Collector, tasks: list[_Task]) -> Iterator[_Attempt]:
    """Of each task, the attempt that succeeded, or else the last."""
    for task in tasks:
        timed = [attempt for attempt in task.attempts if 0 < attempt.start_time <= attempt.finish_time]
        if not timed:
            jobs.tally("skipped a task that never ran")
            continue
        for _ in task.attempts[1:]:
            jobs.tally("skipped a task's further attempt")
        yield next((attempt for attempt in reversed(timed) if attempt.result == "SUCCESS"), timed[-1])


def _size(jobs: Collector, properties: dict[str, Any], keys: tuple[str, str], usual: dict[str, int]) -> dict[str, int]:
    """Hadoop 3 writes -1 for a size that it derives from the heap."""
    given = {kind: str(properties.get(key)).strip() for kind, key in zip((MEMORY, VCORES), keys, strict=True)}
    return jobs.size(**{kind: int(text) if text.isdecimal() else usual.get(kind, 0) for kind, text in given.items()})
