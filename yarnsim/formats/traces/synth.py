"""SLS's SYNTH files, which describe jobs by distributions. They mean what they mean to its SynthJob."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Annotated, Any, Final, Literal

from msgspec import Meta, Struct

from yarnsim.formats.assuming import read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import is_json, objects, typed
from yarnsim.formats.traces.sls_runner import Containers, SlsMapping, as_stages
from yarnsim.model.draws import Choice, Uniform, chances, draw, pick
from yarnsim.model.limits import MAX_DRAWS, MAX_JOBS
from yarnsim.model.scenario import TOO_MANY_DRAWS
from yarnsim.model.values import Interval
from yarnsim.model.workload import Job, NodeCount, NodeGroup

_LEAST_MEMORY: Final = 1024


class SynthMapping(SlsMapping, frozen=True, kw_only=True):
    task_time_unit: Interval = 1  # SLS takes the times of tasks as milliseconds, and those of jobs as seconds


class _Sample(Struct):
    val: float | None = None
    std: float | None = None
    dist: Literal["LOGNORM", "NORM"] = "LOGNORM"
    discrete: tuple[float, ...] = ()
    weights: tuple[float, ...] = ()

    def draw(self, count: int, *key: object) -> list[int]:
        drawn = chances(key, count)
        if self.val is None:
            values = _weighted(self.discrete, self.weights or (1.0,) * len(self.discrete), "`discrete`").at(drawn)
        elif not self.std or (self.val <= 0 and self.dist == "LOGNORM"):
            values = [self.val] * count
        elif self.dist == "NORM":
            values = list(map(NormalDist(self.val, abs(self.std)).inv_cdf, drawn))
        else:  # with this mean and deviation
            variance = math.log1p((self.std / self.val) ** 2)
            logarithm = NormalDist(math.log(self.val) - variance / 2, math.sqrt(variance) or 1e-12)
            values = [math.exp(logarithm.inv_cdf(chance)) for chance in drawn]
        return [max(math.floor(value + 0.5), 0) for value in values]


class _Tasks(Struct):
    type: str
    count: _Sample
    time: _Sample
    max_memory: _Sample
    max_vcores: _Sample


class _JobClass(Struct):
    tasks: list[_Tasks]
    class_name: str = "job"
    user_name: str = "default"
    class_weight: float = 0
    type: str = "mapreduce"
    duration: _Sample | None = None

    def least_tasks(self) -> int:
        """Close enough to refuse a runaway file before its jobs are drawn."""
        return sum(min(tasks.count.draw(100)) for tasks in self.tasks)


class _Period(Struct):
    time: int
    weight: float = 0


class _Workload(Struct):
    job_classes: list[dict[str, Any]]
    time_distribution: list[_Period]
    queue_name: str = "default"
    workload_weight: float = 0


class _File(Struct):
    num_nodes: NodeCount
    num_jobs: Annotated[int, Meta(ge=1, le=MAX_JOBS)]
    workloads: list[_Workload]
    nodes_per_rack: int = 1
    rand_seed: int = 0


def recognises(head: bytes) -> bool:
    return is_json(head) and b'"job_classes"' in head


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, SynthMapping)
    with Collector(source) as jobs:
        files = [typed(record, _File) for record in jobs.following(objects(source))]
        if len(files) != 1:
            raise ValueError("a SYNTH file is one JSON object")
        [file] = files
        maker = _Maker(jobs, mapping, (source.seed, file.rand_seed))
        patterns = [_Pattern.of(workload) for workload in file.workloads]
        workloads = _weighted(patterns, [each.workload_weight for each in file.workloads], "workload_weight")
        if file.num_jobs * min(kind.least_tasks() for each in workloads.of for kind in each.classes.of) > MAX_DRAWS:
            raise ValueError(TOO_MANY_DRAWS)
        for number in range(file.num_jobs):
            maker.add(pick(workloads, *maker.seeds, "workload", number), number)
    racks = max(file.num_nodes // max(file.nodes_per_rack, 1), 1)
    return jobs.trace(
        "jobs follow SYNTH's distributions, but are not the ones that SLS would draw, and make no reservations",
        mapping.describe(),
        cluster=(NodeGroup(count=file.num_nodes, racks=racks, resources=mapping.node),),
        node_size=mapping.node,
    )


class _Pattern(Struct):
    queue: str
    classes: Choice[_JobClass]
    seconds: Choice[Uniform[int]]  # of submission

    @classmethod
    def of(cls, workload: _Workload) -> _Pattern:
        classes = [typed(_in_newer_form(each), _JobClass) for each in workload.job_classes]
        starts = [period.time for period in workload.time_distribution]
        ends = starts[1:] + starts[-1:]
        periods = [Uniform(min=start, max=max(end - 1, start)) for start, end in zip(starts, ends, strict=True)]
        return cls(
            workload.queue_name,
            _weighted(classes, [each.class_weight for each in classes], "class_weight"),
            _weighted(periods, [period.weight for period in workload.time_distribution], "time_distribution"),
        )


class _Maker:
    def __init__(self, jobs: Collector, mapping: SynthMapping, seeds: tuple[int, int]) -> None:
        self.seeds = seeds
        self._jobs = jobs
        self._mapping = mapping
        self._draws = 0

    def add(self, pattern: _Pattern, number: int) -> None:
        key = (*self.seeds, number)
        kind = pick(pattern.classes, *key, "class")
        containers = [each for index, tasks in enumerate(kind.tasks) for each in self._containers(tasks, (*key, index))]
        lifetime = kind.duration.draw(1, *key, "duration")[0] * 1000 if kind.duration else 0
        if stages := as_stages(self._jobs, kind.type, containers, lifetime):
            job = Job(
                name=f"{kind.class_name}_{number:06}",
                submit=draw(pick(pattern.seconds, *key, "period"), *key, "second") * 1000,
                queue=pattern.queue or "default",
                placed=True,
                user=kind.user_name or "default",
                am=self._mapping.am,
                am_heartbeat=self._mapping.am_heartbeat,
                stages=stages,
            )
            self._jobs.add(job)
        else:
            self._jobs.tally("skipped a job for which no tasks were drawn")

    def _containers(self, tasks: _Tasks, key: tuple[int, ...]) -> list[Containers]:
        [count] = tasks.count.draw(1, *key, "count")
        self._draws += count
        if self._draws > MAX_DRAWS:
            raise ValueError(TOO_MANY_DRAWS)
        [memory], [vcores] = tasks.max_memory.draw(1, *key, "memory"), tasks.max_vcores.draw(1, *key, "vcores")
        size, unit = self._jobs.size(max(memory, _LEAST_MEMORY), max(vcores, 1)), self._mapping.task_time_unit
        return [Containers(tasks.type, size, time * unit) for time in tasks.time.draw(count, *key, "time")]


def _in_newer_form(written: dict[str, Any]) -> dict[str, Any]:
    if "tasks" in written:
        return written

    def sample(stem: str) -> dict[str, object]:
        return {"val": written.get(f"{stem}_avg", 0), "std": written.get(f"{stem}_stddev")}

    tasks = [
        {"type": kind, "count": sample(f"{kind[0]}tasks"), "time": sample(f"{kind[0]}time")}
        | {key: sample(f"{kind}_{key}") for key in ("max_memory", "max_vcores")}
        for kind in ("map", "reduce")
    ]
    return written | {"type": "mapreduce", "tasks": tasks}


def _weighted[T](values: Sequence[T], weights: Sequence[float], where: str) -> Choice[T]:
    if len(values) != len(weights) or not any(weight > 0 for weight in weights):
        raise ValueError(f"{where}: each choice needs a weight, and some weight must be above 0")
    if not math.isfinite(sum(map(abs, weights))):
        raise ValueError(f"{where}: a weight is too large, or is not a number")
    kept = [position for position, weight in enumerate(weights) if weight > 0]
    return Choice(of=tuple(values[each] for each in kept), weights=tuple(weights[each] for each in kept))
