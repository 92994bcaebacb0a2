"""Spark's event logs: of one app, or of several appended to each other."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Final

from msgspec import Struct, field

from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.json_stream import CutShort, is_json, objects, typed
from yarnsim.formats.traces.spark_settings import Profile, SparkSettings
from yarnsim.model.errors import InputError
from yarnsim.model.jobs import Recorded, Stage
from yarnsim.model.workload import Job

_ASSUMED: Final = (
    "executors are sized by the app's settings and Spark's defaults, and every attempt of a task runs as long as it did"
)


def _titled(name: str) -> str:
    return name.replace("_", " ").title().replace("Id", "ID")


class _StageInfo(Struct, rename=_titled):
    stage_id: int
    parent_ids: list[int] = []
    submission_time: int | None = None


class _TaskInfo(Struct, rename=_titled):
    launch_time: int
    finish_time: int


class _ExecutorInfo(Struct, rename=_titled):
    total_cores: int = 0
    profile: int = field(default=0, name="Resource Profile Id")


class _Event(Struct, rename=_titled):
    """The fields that are read, of whichever kinds of event."""

    timestamp: int = 0
    app_id: str = ""
    app_name: str = ""
    user: str = ""
    stage_id: int = 0
    stage_info: _StageInfo | None = None
    task_info: _TaskInfo | None = None
    executor_info: _ExecutorInfo | None = None
    spark_properties: dict[str, str] = {}


class _StageRun(Struct):
    info: _StageInfo | None = None
    durations: list[int] = []
    began: int = 2**62
    ended: int = 0


def recognises(head: bytes) -> bool:
    return is_json(head) and b'"SparkListener' in head and b'"Event"' in head


def read(source: Input) -> Trace:
    if source.assume:
        raise InputError("--assume: a Spark event log leaves nothing to assume")
    with Collector(source) as jobs:
        app = _App(jobs)
        try:
            for record in jobs.following(objects(source)):
                kind = str(record.get("Event")).removeprefix("SparkListener")
                if app.start and kind in ("LogStart", "ApplicationStart"):
                    app.add_as_job()
                    app = _App(jobs)
                app.hear(kind, record)
        except CutShort:
            jobs.tally("skipped the event after this one, which is cut short")
        app.add_as_job()
    return jobs.trace(_ASSUMED, from_first_job=True)


class _App:
    def __init__(self, jobs: Collector) -> None:
        self.jobs = jobs
        self.line = jobs.line
        self.start: _Event | None = None
        self.end: int | None = None
        self.properties: dict[str, str] = {}
        self.profiles: dict[int, Profile] = {}
        self.stages: dict[int, _StageRun] = defaultdict(_StageRun)
        self.executors: Counter[tuple[int, int]] = Counter()  # by profile and cores
        self.live_executors = self.most_executors = 0

    def hear(self, kind: str, record: dict[str, Any]) -> None:
        match kind:
            case "ApplicationStart":
                self.start, self.line = typed(record, _Event), self.jobs.line
            case "ApplicationEnd":
                self.end = typed(record, _Event).timestamp
            case "EnvironmentUpdate":
                self.properties |= typed(record, _Event).spark_properties
            case "ResourceProfileAdded":
                profile = typed(record, Profile)
                self.profiles[profile.id] = profile
            case "ExecutorAdded" if executor := typed(record, _Event).executor_info:
                self.executors[executor.profile, executor.total_cores] += 1
                self.live_executors += 1
                self.most_executors = max(self.most_executors, self.live_executors)
            case "ExecutorRemoved":
                self.live_executors -= 1
            case "StageSubmitted" if info := typed(record, _Event).stage_info:
                run = self.stages[info.stage_id]
                run.info, run.began = info, min(run.began, info.submission_time or run.began)
            case "TaskEnd":
                self._task_ended(typed(record, _Event))

    def _task_ended(self, event: _Event) -> None:
        task = event.task_info
        if task is None or task.finish_time < task.launch_time:
            self.jobs.tally("skipped a task with no end")
            return
        run = self.stages[event.stage_id]
        run.durations.append(task.finish_time - task.launch_time)
        run.began, run.ended = min(run.began, task.launch_time), max(run.ended, task.finish_time)

    def add_as_job(self) -> None:
        jobs, start = self.jobs, self.start
        jobs.line = self.line
        if start is None:
            jobs.tally("skipped events without a SparkListenerApplicationStart; of a rolled log, append all the files")
            return
        if self.end is None:
            jobs.tally("took an app that was still running to end with its last task")
        if len({profile for profile, _ in self.executors}) > 1:
            jobs.tally("gave all executors of an app with several resource profiles the commonest size")
        profile, cores = max(self.executors, key=self.executors.__getitem__, default=(0, 0))
        settings = SparkSettings(self.properties, self.profiles.get(profile), cores)
        stages = tuple(self._stages(start.timestamp, settings))
        if not stages:
            jobs.tally("skipped an app that has neither tasks nor an end")
            return
        job = Job(
            name=start.app_id or start.app_name or "spark",
            submit=start.timestamp,
            queue=self.properties.get("spark.yarn.queue") or "default",
            placed=True,
            user=start.user or "user",
            am=jobs.size(**settings.am()),
            spark=settings.allocation(jobs.size(**settings.executor()), self.most_executors),
            stages=stages,
            recorded=Recorded(completion=max(self.end - start.timestamp, 0)) if self.end else None,
        )
        jobs.add(job)

    def _stages(self, start: int, settings: SparkSettings) -> Iterator[Stage]:
        """A stage waits for its parents and for the last stage that ended before it, and then as long as it did."""
        runs = {f"stage {number}": run for number, run in self.stages.items() if run.durations}
        by_end = sorted(runs, key=lambda name: runs[name].ended)
        size, listed = settings.task(), set[str]()
        for name, run in sorted(runs.items(), key=lambda item: (item[1].began, item[1].ended)):
            parents = [f"stage {number}" for number in run.info.parent_ids] if run.info else []
            over = bisect_right(by_end, run.began, key=lambda name: runs[name].ended)
            after = tuple(each for each in dict.fromkeys(parents + by_end[max(over - 1, 0) : over]) if each in listed)
            delay = max(run.began - max((runs[each].ended for each in after), default=start), 0)
            durations = tuple(run.durations)
            yield Stage(name=name, count=len(durations), resources=size, duration=durations, after=after, delay=delay)
            listed.add(name)
        last = runs[by_end[-1]].ended if runs else start
        if self.end is not None and self.end > last:
            yield Stage(
                name="end", count=0, resources=size, duration=0, after=tuple(by_end[-1:]), delay=self.end - last
            )
