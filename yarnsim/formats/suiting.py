"""A cluster and queues that suit a workload, for a run that was given none."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush
from math import ceil
from operator import attrgetter
from typing import Any, Final

from yarnsim.model.jobs import Stage
from yarnsim.model.limits import MAX_AMOUNT, MAX_NODES, MAX_QUEUE_DEPTH
from yarnsim.model.queues import ROOT, Config, Defaults, QueueSpec
from yarnsim.model.settings import DEFAULT_MIN_ALLOCATION, Settings
from yarnsim.model.values import MEMORY, VCORES
from yarnsim.model.workload import Job, NodeGroup

USUAL_NODE: Final = {MEMORY: 65_536, VCORES: 16}
TARGET_LOAD: Final = 0.7

_LEAST_NODES: Final = 4
_TASKS_PER_NODE: Final = 4  # of those that ask for the most of a type that the usual node lacks
_AMS_PER_QUEUE: Final = 4  # half of a queue's share may go to AMs, and in a deep tree some shares are small


def suitable_node(jobs: Sequence[Job], usual: dict[str, int]) -> dict[str, int]:
    """The usual node, grown to hold the largest task beside the largest AM."""
    task = largest(stage.resources for job in jobs for stage in job.stages)
    task = largest([task, *(job.spark.executor for job in jobs if job.spark)])
    am = largest(job.am for job in jobs if job.am)
    size = dict(usual)
    for kind in task | am:
        needed = task.get(kind, 0) * (1 if kind in usual else _TASKS_PER_NODE) + am.get(kind, 0)
        if kind == MEMORY:
            needed = ceil(needed / 1024) * 1024 + 1024  # each of the two may be rounded up
        size[kind] = min(max(needed, usual.get(kind, 0)), MAX_AMOUNT)
    return size


def suitable_count(jobs: Sequence[Job], node: dict[str, int]) -> tuple[int, str]:
    """As many nodes as the jobs keep TARGET_LOAD busy, with room for each queue's AMs; and which load decided."""
    work: Counter[str] = Counter()
    first, last = min((job.submit for job in jobs), default=0), 0
    running: list[tuple[int, float]] = []  # a heap of recorded jobs: when each ends, and how many nodes it fills
    in_use = peak = 0.0
    for job in sorted(jobs, key=attrgetter("submit")):
        recorded = job.recorded.completion if job.recorded else None
        length = recorded or sum(map(_longest_task, job.stages))
        last = max(last, job.submit + length)
        own = _work(job, length)
        for kind, amount in own.items():
            work[kind] += amount
        if recorded:
            while running and running[0][0] <= job.submit:
                in_use -= heappop(running)[1]
            filled = max([own.get(kind, 0) / amount for kind, amount in node.items() if amount]) / recorded
            heappush(running, (job.submit + recorded, filled))
            in_use += filled
            peak = max(peak, in_use / TARGET_LOAD)
    queues = len({job.queue for job in jobs})
    am = largest(job.am for job in jobs if job.am)
    mean = max(
        max(work[kind] / max(last - first, 1) / TARGET_LOAD, am.get(kind, 0) * queues * _AMS_PER_QUEUE) / amount
        for kind, amount in node.items()
        if amount
    )
    return min(max(ceil(max(mean, peak)), _LEAST_NODES), MAX_NODES), "recorded peak" if peak > mean else "mean load"


def _work(job: Job, length: int) -> dict[str, int]:
    """Amount x milliseconds. Executors that are not given back count for the whole job."""
    work = {kind: amount * length for kind, amount in (job.am or {}).items()}
    held = [(job.spark.executor, job.spark.initial_executors() * length)] if job.spark else []
    for stage in job.stages if job.spark is None or job.spark.dynamic else ():
        time = stage.count * stage.duration if isinstance(stage.duration, int) else sum(stage.duration)
        held.append((stage.resources, time))
    for size, time in held:
        for kind, amount in (DEFAULT_MIN_ALLOCATION | size).items():
            work[kind] = work.get(kind, 0) + amount * time
    return work


def suitable_config(jobs: Sequence[Job], cluster: Sequence[NodeGroup], wanted: Mapping[str, Any]) -> Config:
    """The queues that the jobs name, with equal weights under drf, and containers as large as a node."""
    tree: dict[str, Any] = {}
    for name in dict.fromkeys(job.queue or "default" for job in jobs):
        parts = name.removeprefix(f"{ROOT}.").split(".")
        if name != ROOT and len(parts) <= MAX_QUEUE_DEPTH and all(part and part == part.strip() for part in parts):
            branch = tree
            for part in parts:
                branch = branch.setdefault(part, {})
    most = largest([DEFAULT_MIN_ALLOCATION, *(group.resources for group in cluster)])
    settings = Settings(
        max_allocation={kind: most[kind] for kind in (MEMORY, VCORES)}, user_as_default_queue=False, **wanted
    )
    return Config(scheduler=settings, defaults=Defaults(policy="drf"), root=_queue(tree))


def largest(sizes: Iterable[dict[str, int]]) -> dict[str, int]:
    most: dict[str, int] = {}
    for size in {id(size): size for size in sizes}.values():  # many jobs share one object
        for kind, amount in size.items():
            if amount > most.get(kind, -1):
                most[kind] = amount
    return most


def _longest_task(stage: Stage) -> int:
    return stage.delay + (stage.duration if isinstance(stage.duration, int) else max(stage.duration, default=0))


def _queue(children: dict[str, Any]) -> QueueSpec:
    return QueueSpec(queues={name: _queue(below) for name, below in children.items()})
