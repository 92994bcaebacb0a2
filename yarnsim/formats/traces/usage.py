"""Rebuilds a job from what the ResourceManager remembers of an app: its times, and its resource-seconds.

No size of container has exactly the app's ratio of memory to vcores, so the two legal sizes around it are mixed.
"""

from math import ceil
from sys import intern
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from yarnsim.formats.assuming import ByteSize, describe_mapping
from yarnsim.formats.traces.collecting import Collector
from yarnsim.model.jobs import Recorded, Stage
from yarnsim.model.values import MEMORY, VCORES, Interval, Record
from yarnsim.model.workload import Job

_Share = tuple[dict[str, int], float]  # a size, and for how many container-milliseconds it is held

_AM_AND_A_TASK: Final = 1.25  # mean containers; with fewer, what an AM leaves could have any size
_WITH_SHORT_TASKS: Final = ("MAPREDUCE", "TEZ")
_MOST_WAVES: Final = 100
_NEARLY: Final = 0.999  # a mean of 3.001 containers is 3 of them


class UsageMapping(Record, frozen=True, kw_only=True):
    increment: ByteSize = 2**30  # containers are multiples of it
    task_duration: Interval = 120_000  # the longest, in MapReduce and Tez


class AppUsage(Struct, kw_only=True):
    """Times are milliseconds on one clock."""

    name: str
    user: str
    queue: str
    kind: str = ""
    submitted: int
    launched: int | None  # its AM
    ended: int
    is_running: bool = False  # then `ended` is only when it was last seen
    is_unmanaged: bool = False
    memory_seconds: float
    vcore_seconds: float


def describe_rebuilding(mapping: UsageMapping) -> tuple[str, str]:
    return (
        "each app holds its mean memory and vcores while it ran, which keeps its resource-seconds",
        describe_mapping("the sizes and durations of containers are not recorded", mapping),
    )


def add_app(jobs: Collector, app: AppUsage, mapping: UsageMapping) -> None:
    launched = app.launched if app.launched and app.submitted <= app.launched < app.ended else None
    span = app.ended - (launched or app.submitted)
    if app.submitted < 0 or span <= 0:
        jobs.tally("skipped an app that does not end after its start")
        return
    if app.memory_seconds <= 0:
        jobs.tally("skipped an app that never held a container")
        return
    if app.is_running:
        jobs.tally("took an app that was still running to end when it was recorded")
    am, span, shares = _divide(jobs, app, span, ceil(mapping.increment / 2**20))
    waves = min(ceil(span / mapping.task_duration), _MOST_WAVES) if app.kind.upper() in _WITH_SHORT_TASKS else 1
    stages: list[Stage] = []
    for size, time in shares:
        if time >= waves:
            stages += _chain(jobs, size, time, span, waves, is_first=not stages)
    jobs.add(
        Job(
            name=app.name,
            submit=app.submitted,
            queue=intern(app.queue or "default"),
            placed=True,
            user=intern(app.user or "user"),
            am=None if app.is_unmanaged else am,
            stages=tuple(stages) or (Stage(count=0, resources=am, duration=0, delay=span),),
            recorded=Recorded(
                wait=launched and jobs.time(launched - app.submitted),
                completion=app.ended - app.submitted,
            ),
        )
    )


def _divide(jobs: Collector, app: AppUsage, span: int, step: int) -> tuple[dict[str, int], int, list[_Share]]:
    """The AM, for how long it runs, and the shares of the tasks."""
    memory = app.memory_seconds * 1000
    vcores = app.vcore_seconds * 1000 or memory / step  # Hadoop rounds down for each container
    shares = _mix(jobs, memory, vcores, step)
    (smaller, smaller_time), (_, larger_time) = shares
    if app.is_unmanaged:
        return smaller, span, shares
    if smaller_time < span and smaller_time + larger_time >= _AM_AND_A_TASK * span:
        return smaller, span, _mix(jobs, memory - smaller[MEMORY] * span, vcores - smaller[VCORES] * span, step)
    (am, am_time), other = shares if smaller_time >= min(span, larger_time) else reversed(shares)
    # An app that used less than its AM would have is taken to have waited for the rest of the time.
    span = max(min(span, round(am_time)), 1)
    return am, span, [(am, am_time - span), other]


def _mix(jobs: Collector, memory: float, vcores: float, step: int) -> list[_Share]:
    """Two sizes, the smaller first, that make up these amounts x milliseconds."""
    steps = memory / step
    total, spread = min(steps, vcores), max(steps, vcores)
    multiple = int(spread / total)
    of_larger = spread - multiple * total
    sizes = [
        jobs.size(step * each, 1) if steps > vcores else jobs.size(step, each) for each in (multiple, multiple + 1)
    ]
    return list(zip(sizes, (total - of_larger, of_larger), strict=True))


def _chain(jobs: Collector, size: dict[str, int], time: float, span: int, waves: int, *, is_first: bool) -> list[Stage]:
    """Waves of containers that take `time` in all. The first chain lasts for the whole span, as the AM did."""
    count = ceil(time / span * _NEARLY)
    duration = round(time / count / waves)
    delay = max(span // waves - duration, 0) if is_first else 0
    wave = Stage(count=count, resources=size, duration=jobs.time(duration), delay=jobs.time(delay))
    return [wave] * waves if is_first else [replace(wave, after=()), *[wave] * (waves - 1)]
