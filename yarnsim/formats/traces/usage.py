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
_MOST_SHARED: Final = 2**19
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


class Rebuilder:
    """Adds apps to a collector as jobs. They share equal parts, without which a million would not fit in 1 GB."""

    def __init__(self, jobs: Collector, mapping: UsageMapping) -> None:
        self._jobs = jobs
        self._mapping = mapping
        self._step = ceil(mapping.increment / 2**20)
        self._times: dict[int, int] = {}
        self._side_waves: dict[tuple[int, int, int], tuple[Stage, Stage]] = {}

    def describe(self) -> tuple[str, str]:
        return (
            "each app holds its mean memory and vcores while it ran, which keeps its resource-seconds",
            describe_mapping("the sizes and durations of containers are not recorded", self._mapping),
        )

    def add(self, app: AppUsage) -> None:
        jobs = self._jobs
        launched = app.launched if app.launched and app.submitted <= app.launched < app.ended else None
        span = app.ended - (launched or app.submitted)
        if app.submitted < 0 or span <= 0:
            jobs.tally("skipped an app that does not end after its start")
            return
        if app.memory_seconds <= 0:
            jobs.tally("skipped an app that never held a container")
            return
        if app.vcore_seconds < 0:
            raise ValueError("the vcore-seconds are negative")
        if app.is_running:
            jobs.tally("took an app that was still running to end when it was recorded")
        am, span, shares = self._divide(app, span)
        has_waves = app.kind.upper() in _WITH_SHORT_TASKS
        waves = min(ceil(span / self._mapping.task_duration), _MOST_WAVES) if has_waves else 1
        jobs.add(
            Job(
                name=app.name,
                submit=app.submitted,
                queue=intern(app.queue or "default"),
                placed=True,
                user=intern(app.user or "user"),
                am=None if app.is_unmanaged else am,
                stages=self._stages(shares, span, waves) or (Stage(count=0, resources=am, duration=0, delay=span),),
                recorded=Recorded(
                    wait=launched and self._shared(launched - app.submitted), completion=app.ended - app.submitted
                ),
            )
        )

    def _divide(self, app: AppUsage, span: int) -> tuple[dict[str, int], int, list[_Share]]:
        """The AM, for how long it runs, and the shares of the tasks."""
        memory = app.memory_seconds * 1000
        vcores = app.vcore_seconds * 1000 or memory / self._step  # Hadoop rounds down for each container
        shares = self._mix(memory, vcores)
        (smaller, smaller_time), (_, larger_time) = shares
        if app.is_unmanaged:
            return smaller, span, shares
        if smaller_time < span and smaller_time + larger_time >= _AM_AND_A_TASK * span:
            return smaller, span, self._mix(memory - smaller[MEMORY] * span, vcores - smaller[VCORES] * span)
        (am, am_time), other = shares if smaller_time >= min(span, larger_time) else reversed(shares)
        # An app that used less than its AM would have is taken to have waited for the rest of the time.
        span = max(min(span, round(am_time)), 1)
        return am, span, [(am, am_time - span), other]

    def _mix(self, memory: float, vcores: float) -> list[_Share]:
        """Two sizes, the smaller first, that make up these amounts x milliseconds."""
        step, size = self._step, self._jobs.size
        steps = memory / step
        total, spread = min(steps, vcores), max(steps, vcores)
        multiple = int(spread / total)
        of_larger = spread - multiple * total
        smaller, larger = (size(step * n, 1) if steps > vcores else size(step, n) for n in (multiple, multiple + 1))
        return [(smaller, total - of_larger), (larger, of_larger)]

    def _stages(self, shares: list[_Share], span: int, waves: int) -> tuple[Stage, ...]:
        """A chain of waves for each share. The first lasts for the whole span, as the AM did."""
        stages: list[Stage] = []
        for size, time in shares:
            if time >= waves:
                count = ceil(time / span * _NEARLY)
                duration = round(time / count / waves)
                if stages:
                    first, later = self._side_chain(size, count, duration)
                    stages += [first, *[later] * (waves - 1)]
                else:
                    delay = self._shared(max(span // waves - duration, 0))
                    stages += [Stage(count=count, resources=size, duration=self._shared(duration), delay=delay)] * waves
        return tuple(stages)

    def _side_chain(self, size: dict[str, int], count: int, duration: int) -> tuple[Stage, Stage]:
        """Its first wave and its later ones. The duration is rounded by up to 0.1%, so that many are equal."""
        grain = 1 << max(duration.bit_length() - 10, 0)
        duration = round(duration / grain) * grain
        if (key := (id(size), count, duration)) not in self._side_waves:
            if len(self._side_waves) == _MOST_SHARED:
                self._side_waves.clear()
            later = Stage(count=count, resources=size, duration=self._shared(duration))
            self._side_waves[key] = replace(later, after=()), later
        return self._side_waves[key]

    def _shared(self, time: int) -> int:
        return self._times.setdefault(time, time) if time < _MOST_SHARED else time
